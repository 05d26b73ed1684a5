#include "core/wire/wire.h"

#include <assert.h>
#include <inttypes.h>

#include "core/signal/hook_name.h"
#include "core/text/words.h"
#include "core/world/engine_names.h"
#include "core/world/property.h"
#include "core/world/table.h"
#include "core/world/value_pack.h"

/* The indexes of the items of a stored wire. The database holds these tables, so the values must not change. The
 * fields before FIELD_MAX_FIRE_COUNT make up the wire's key. */
typedef enum : int {
    FIELD_OUTPUT = 0,
    FIELD_TARGET = 1,
    FIELD_INPUT = 2,
    FIELD_PARAMETER = 3,
    FIELD_DELAY = 4,
    FIELD_MAX_FIRE_COUNT = 5,
    FIELD_IS_BUILTIN = 6,
    FIELD_KEY = 7,
    FIELD_COUNT
} WireField;

constexpr size_t MAX_WIRE_TARGET_BYTES = 1000;

static const struct {
    const char *spelling;
    WireTargetKind kind;
} SPECIAL_TARGETS[] = {
    {"!self", WIRE_TO_SELF}, {"!caller", WIRE_TO_SELF}, {"!activator", WIRE_TO_ACTIVATOR}, {"!player", WIRE_TO_PLAYER}};

WireTargetKind wire_get_target_kind(const Wire *wire) {
    for (size_t i = 0; *wire->target.data == '!' && i < G_N_ELEMENTS(SPECIAL_TARGETS); i++)
        if (slice_equals_ignore_case(wire->target, slice_from_string(SPECIAL_TARGETS[i].spelling)))
            return SPECIAL_TARGETS[i].kind;
    return WIRE_TO_NAMED;
}

const char *wire_validate(const Wire *wire) {
    Slice target = wire->target;
    const char *asterisk = memchr(target.data, '*', target.length);
    if (!hook_name_is_valid_word(wire->output)) return "the output must be one word, such as pull";
    if (!hook_name_is_valid_word(wire->input)) return "the input must be one word, such as open";
    if (!target.length || target.length > MAX_WIRE_TARGET_BYTES) return "the target must be a name, such as gate";
    if (*target.data == '#') return "the target must be a name or a path, and not a number";
    if (*target.data == '!' && wire_get_target_kind(wire) == WIRE_TO_NAMED)
        return "the targets that begin with ! are !self, !activator, !caller and !player";
    if (asterisk &&
        (asterisk != slice_get_end(target) - 1 || *target.data == '@' || memchr(target.data, '/', target.length)))
        return "a * can only end a plain name, as in gate_*";
    if (wire->parameter.type >= VALUE_TABLE) return "the parameter must be a number, text, true or false";
    return wire->max_fire_count < WIRE_UNLIMITED ? "times must be a whole number, or -1 for no limit" : nullptr;
}

static Value make_folded_text(Slice text) {
    g_auto(Buffer) folded = {};
    words_append_folded(&folded, text);
    return value_new_text(buffer_get_slice(&folded));
}

Value wire_to_value(const Wire *wire) {
    Value fields[FIELD_COUNT] = {
        [FIELD_OUTPUT] = make_folded_text(wire->output),
        [FIELD_TARGET] = make_folded_text(wire->target),
        [FIELD_INPUT] = make_folded_text(wire->input),
        [FIELD_PARAMETER] = value_retain(wire->parameter),
        [FIELD_DELAY] = value_from_integer(wire->delay_ms),
        [FIELD_MAX_FIRE_COUNT] = value_from_integer(wire->max_fire_count),
        [FIELD_IS_BUILTIN] = value_from_boolean(wire->is_builtin),
    };
    g_auto(Buffer) key_fields = {};
    for (int field = 0; field < FIELD_MAX_FIRE_COUNT; field++) value_pack(&key_fields, fields[field]);
    fields[FIELD_KEY] = value_from_integer((int64_t)slice_compute_digest(buffer_get_slice(&key_fields)));
    return value_from_table(table_new_record(fields, FIELD_COUNT));
}

Wire wire_from_table(const Table *stored) {
    return (Wire){.output = table_get_item_text(stored, FIELD_OUTPUT),
                  .target = table_get_item_text(stored, FIELD_TARGET),
                  .input = table_get_item_text(stored, FIELD_INPUT),
                  .parameter = table_get_item(stored, FIELD_PARAMETER),
                  .delay_ms = table_get_item_integer(stored, FIELD_DELAY),
                  .max_fire_count = table_get_item_integer(stored, FIELD_MAX_FIRE_COUNT),
                  .is_builtin = table_is_item_true(stored, FIELD_IS_BUILTIN),
                  .key = table_get_item_integer(stored, FIELD_KEY)};
}

void wire_format(const Wire *wire, Buffer *out) {
    Value parameter = wire->parameter;
    buffer_printf(out, "%s -> %s %s", wire->output.data, wire->target.data, wire->input.data);
    if (parameter.type == VALUE_TEXT) buffer_printf(out, " with \"%s\"", parameter.as.text->bytes);
    if (parameter.type == VALUE_BOOLEAN) buffer_append_string(out, parameter.as.integer ? " with true" : " with false");
    if (parameter.type == VALUE_INTEGER) buffer_printf(out, " with %" PRId64, parameter.as.integer);
    if (parameter.type == VALUE_FLOAT) buffer_printf(out, " with %.14g", parameter.as.real);
    if (wire->delay_ms) buffer_printf(out, " delay %.14gs", (double)wire->delay_ms / 1000);
    if (wire->max_fire_count != WIRE_UNLIMITED) buffer_printf(out, " times %" PRId64, wire->max_fire_count);
}

static int64_t get_fire_count(const Object *source, int64_t key) {
    const Table *fire_counts = object_get_own_table(source, ENGINE_fired);
    return value_as_integer(table_get(fire_counts, table_key_from_value(value_from_integer(key))));
}

static void set_fire_count(World *world, Object *source, int64_t key, int64_t count) {
    world_set_property_entry(world, source, ENGINE_fired, value_from_integer(key),
                             count ? value_from_integer(count) : NIL, source->zone);
}

int64_t wire_get_fire_count(const Object *source, const Wire *wire) { return get_fire_count(source, wire->key); }

/* Returns the entry of the list `wires` whose wire has `key`, or nullptr. */
static const TableEntry *find_entry_by_key(const Table *wires, int64_t key) {
    for (uint32_t i = 0; i < table_get_count(wires); i++)
        if (table_get_item_integer(value_as_table(wires->entries.items[i].value), FIELD_KEY) == key)
            return &wires->entries.items[i];
    return nullptr;
}

static bool has_output(const Table *stored, Slice output) {
    return table_get_count(stored) && slice_equals(value_as_slice(stored->entries.items[FIELD_OUTPUT].value), output);
}

/* Returns whether `source`, or a prototype of it that derives from `owner`, has its own wire with `key`. */
static bool is_replaced(const Object *source, const Object *owner, Value key) {
    for (; source != owner; source = source->prototype)
        if (find_entry_by_key(object_get_own_table(source, ENGINE_wires), value_as_integer(key))) return true;
    return false;
}

/* Appends the wires that `source` gets from `owner`, which is `source` or a prototype of it, inherited wires first. */
static void collect_wires(const Object *source, const Object *owner, Slice output, StoredWires *list) {
    if (owner->prototype) collect_wires(source, owner->prototype, output, list);
    const Table *wires = object_get_own_table(owner, ENGINE_wires);
    for (uint32_t i = 0; i < table_get_count(wires); i++) {
        Value stored = wires->entries.items[i].value;
        if (stored.type != VALUE_TABLE || (output.length && !has_output(stored.as.table, output))) continue;
        Value key = table_get_item(stored.as.table, FIELD_KEY);
        if (table_get_item_integer(stored.as.table, FIELD_MAX_FIRE_COUNT) && !is_replaced(source, owner, key))
            array_push(list, value_retain(stored).as.table);
    }
}

void wires_collect(const Object *source, Slice output, StoredWires *list) {
    collect_wires(source, source, output, list);
}

void wires_clear(StoredWires *list) {
    array_each (stored, list) value_release(value_from_table(*stored));
    array_free(list);
}

bool wires_has_output(const Object *source, Slice output) {
    for (; source; source = source->prototype) {
        const Table *wires = object_get_own_table(source, ENGINE_wires);
        for (uint32_t i = 0; i < table_get_count(wires); i++)
            if (has_output(value_as_table(wires->entries.items[i].value), output)) return true;
    }
    return false;
}

bool wire_try_count_firing(World *world, Object *source, const Wire *wire) {
    if (wire->max_fire_count == WIRE_UNLIMITED) return true;
    int64_t fire_count = wire_get_fire_count(source, wire);
    if (fire_count >= wire->max_fire_count) return false;
    set_fire_count(world, source, wire->key, fire_count + 1);
    return true;
}

bool wire_add(World *world, Object *source, Value stored) {
    assert(stored.type == VALUE_TABLE);
    Wire wire = wire_from_table(stored.as.table);
    const Table *wires = object_get_own_table(source, ENGINE_wires);
    const TableEntry *existing = find_entry_by_key(wires, wire.key);
    int64_t last_index =
        table_get_count(wires) ? value_as_integer(wires->entries.items[wires->entries.count - 1].key) : 0;
    world_set_property_entry(world, source, ENGINE_wires, existing ? existing->key : value_from_integer(last_index + 1),
                             stored, source->zone);
    return !existing;
}

void wire_reset_fire_count(World *world, Object *source, int64_t key) {
    if (get_fire_count(source, key)) set_fire_count(world, source, key, 0);
}

Value wires_merge(const Table *wires, const Table *added_wires) {
    Table *merged = wires ? table_copy(wires) : table_new();
    for (uint32_t i = 0; i < table_get_count(added_wires); i++) {
        Value stored = added_wires->entries.items[i].value;
        const TableEntry *existing = find_entry_by_key(merged, wire_from_table(stored.as.table).key);
        value_release(table_swap_entry(merged, existing ? existing->key : value_from_integer(merged->length + 1),
                                       value_copy(stored)));
    }
    return value_from_table(merged);
}
