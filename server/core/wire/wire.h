/* A wire calls an input on its targets when an output of its source object fires. Wires are tables in the object
 * store, so they are saved and rolled back with all other state. An object has the wires of its prototypes, followed
 * by its own. */
#pragma once

#include "core/world/world_state.h"

/* The value of Wire.max_fire_count for a wire that can fire any number of times. */
constexpr int WIRE_UNLIMITED = -1;

/* An unpacked wire. It borrows its text and parameter, usually from the stored table, in which text is lowercase. */
typedef struct {
    Slice output;    /* such as "pull" */
    Slice target;    /* a name, a path, "prefix*", "@group", or a special target such as "!self" */
    Slice input;     /* such as "open" */
    Value parameter; /* a number, text, a boolean or NIL */
    Milliseconds delay_ms;
    int64_t max_fire_count; /* a count, or WIRE_UNLIMITED; 0 disables an inherited wire with the same key */
    bool is_builtin;        /* the wire implements a built-in kind, so builders can neither see nor remove it */
    int64_t key;            /* a digest of the fields up to `delay_ms`, which identifies the wire at any index */
} Wire;

typedef enum : uint8_t { WIRE_TO_NAMED, WIRE_TO_SELF, WIRE_TO_ACTIVATOR, WIRE_TO_PLAYER } WireTargetKind;

/* Returns nullptr if `wire` can be stored, and otherwise a static error message. */
[[nodiscard]] const char *wire_validate(const Wire *wire);

/* Returns the stored form of `wire`, an owned table. Computes the key, and ignores `wire->key`. */
[[nodiscard]] Value wire_to_value(const Wire *wire);

/* Unpacks a table that wire_to_value returned. The result borrows from `stored`. */
Wire wire_from_table(const Table *stored);

WireTargetKind wire_get_target_kind(const Wire *wire);

/* Appends `wire` to `out` in the form `pull -> gate open with 7 delay 2s times 1`. */
void wire_format(const Wire *wire, Buffer *out);

/* A list of owned references to stored wires. */
typedef Array(Table *) StoredWires;

/* Appends to `list` the inherited and own wires of `source` on `output`, or on any output if `output` is empty.
 * Omits a wire that a more derived object replaces, and a wire whose `max_fire_count` is 0. */
void wires_collect(const Object *source, Slice output, StoredWires *list);

/* Releases the wires of `list`, and empties it. */
void wires_clear(StoredWires *list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StoredWires, wires_clear)

/* Returns whether `source` or one of its prototypes has a wire on `output`, even a disabled wire. */
bool wires_has_output(const Object *source, Slice output);

/* A fast pre-check that reads only flags: returns false only if `source` has no wires, own or inherited. */
static inline bool wires_may_exist_on(const Object *source) {
    while (source && !(source->flags & OBJECT_HAS_WIRES)) source = source->prototype;
    return source != nullptr;
}

/* Returns how often `wire` has fired from `source`. Only a wire with a limit is counted. */
int64_t wire_get_fire_count(const Object *source, const Wire *wire);

/* Counts one firing of `wire` from `source`. Returns false, and counts nothing, if the wire has reached its limit. */
[[nodiscard]] bool wire_try_count_firing(World *world, Object *source, const Wire *wire);

/* Adds `stored` to the own wires of `source`, and takes ownership of it. Returns false if it replaced a wire with
 * the same key, which can differ only in `max_fire_count` and `is_builtin`. */
bool wire_add(World *world, Object *source, Value stored);

/* Sets the fire count of the wire with `key` on `source` to zero. */
void wire_reset_fire_count(World *world, Object *source, int64_t key);

/* Returns an owned list of `wires` followed by `added_wires`, in which an added wire replaces one with the same key.
 * Either argument may be nullptr. */
[[nodiscard]] Value wires_merge(const Table *wires, const Table *added_wires);
