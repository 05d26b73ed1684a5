/* The values that a property can hold. Text, tables and scripts are reference-counted. A function that "takes
 * ownership" of a value consumes one reference to it; all other functions borrow their arguments. table.h has the
 * operations on the entries of a table. */
#pragma once

#include <stddef.h>

#include "base/duration.h"
#include "base/names.h"
#include "core/world/script_value.h"

/* These values are stored. Table keys sort in this order, except that integers and floats sort together by value. */
typedef enum : uint8_t {
    VALUE_NIL = 0,
    VALUE_BOOLEAN = 1,
    VALUE_INTEGER = 2,
    VALUE_FLOAT = 3,
    VALUE_OBJECT = 4,
    VALUE_TEXT = 5,
    VALUE_TABLE = 6,
    VALUE_SCRIPT = 7,
} ValueType;

typedef struct Table Table;

typedef union {
    int64_t integer; /* also a boolean (0 or 1) or an ObjectId */
    double real;
    SharedString *text;
    Table *table;
    Script *script;
    uint32_t *reference_count; /* the first field of `text`, `table` or `script` */
} ValuePayload;

typedef struct {
    ValueType type;
    ValuePayload as;
} Value;

#define NIL ((Value){.type = VALUE_NIL})

typedef struct {
    Value key;
    Value value; /* never NIL */
} TableEntry;

/* A table is stored in at most one location, a property or an entry of another table, so that a write to a nested table
 * can find the property to save. */
struct Table {
    uint32_t reference_count;
    uint32_t handle_hint;      /* set by the sandbox: the index of its latest handle table entry; may be stale */
    Table *parent;             /* the table that contains this one, or nullptr for a root table */
    const Table *copied_from;  /* the inherited table that this one is a copy of; compared, but never dereferenced */
    ObjectId owner;            /* the object whose property holds this root table, or 0 */
    Name property;             /* the name of that property */
    uint32_t patch_count;      /* the patches that this root table has since it was last saved in full; see patches.h */
    int64_t length;            /* the result of Lua's # operator */
    size_t size_bytes;         /* the result of value_get_size, including nested tables */
    Array(TableEntry) entries; /* sorted by table_key_compare, which is the order of iteration in scripts */
};

static_assert(offsetof(SharedString, reference_count) == 0 && offsetof(Table, reference_count) == 0 &&
                  offsetof(Script, reference_count) == 0,
              "ValuePayload.reference_count must alias the count of each reference-counted type");
static_assert(VALUE_OBJECT < VALUE_TEXT && VALUE_TEXT < VALUE_TABLE && VALUE_TABLE < VALUE_SCRIPT,
              "the reference-counted types must be VALUE_TEXT and those after it");

/* Constructors. Those that take a pointer take ownership of one reference; value_new_text copies `bytes`. */
static inline Value value_from_boolean(bool boolean) { return (Value){VALUE_BOOLEAN, {.integer = boolean}}; }
static inline Value value_from_integer(int64_t integer) { return (Value){VALUE_INTEGER, {.integer = integer}}; }
static inline Value value_from_float(double real) { return (Value){VALUE_FLOAT, {.real = real}}; }
static inline Value value_from_id(ObjectId id) { return (Value){VALUE_OBJECT, {.integer = (int64_t)id}}; }
static inline Value value_from_shared_string(SharedString *text) { return (Value){VALUE_TEXT, {.text = text}}; }
static inline Value value_new_text(Slice bytes) { return value_from_shared_string(shared_string_new(bytes)); }
static inline Value value_from_table(Table *table) { return (Value){VALUE_TABLE, {.table = table}}; }
static inline Value value_from_script(Script *script) { return (Value){VALUE_SCRIPT, {.script = script}}; }

/* Returns the value's truth as Lua defines it: only nil and false are false. */
static inline bool value_is_true(Value value) {
    return value.type != VALUE_NIL && (value.type != VALUE_BOOLEAN || value.as.integer);
}

static inline bool value_is_number(Value value) { return value.type == VALUE_INTEGER || value.type == VALUE_FLOAT; }

/* Each value_as_* function returns an empty slice, 0 or nullptr if `value` has another type. value_as_real also accepts
 * an integer. The results are borrowed. */
static inline Slice value_as_slice(Value value) {
    return value.type == VALUE_TEXT ? shared_string_get_slice(value.as.text) : SLICE("");
}
static inline int64_t value_as_integer(Value value) { return value.type == VALUE_INTEGER ? value.as.integer : 0; }
static inline double value_as_real(Value value) {
    return value.type == VALUE_FLOAT ? value.as.real : (double)value_as_integer(value);
}
static inline Table *value_as_table(Value value) { return value.type == VALUE_TABLE ? value.as.table : nullptr; }
static inline Script *value_as_script(Value value) { return value.type == VALUE_SCRIPT ? value.as.script : nullptr; }

/* Frees the text, table or script of `value`, whose last reference has been released. */
void value_free(Value value);

/* Adds a reference to `value` if its type is reference-counted, and returns `value`. */
static inline Value value_retain(Value value) {
    if (value.type >= VALUE_TEXT) ++*value.as.reference_count;
    return value;
}

/* Releases one reference to `value` if its type is reference-counted. */
static inline void value_release(Value value) {
    if (value.type >= VALUE_TEXT && !--*value.as.reference_count) value_free(value);
}

/* The cleanup function of g_auto(Value). */
static inline void value_clear(Value *value) { value_release(*value); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Value, value_clear)

/* Returns a value that can be stored in another location: a deep copy of a table, or a new reference to any other
 * value. The caller owns the result. */
[[nodiscard]] Value value_copy(Value value);

/* Returns the approximate memory use of `value` in bytes, which is what zone quotas count. */
size_t value_get_size(Value value);

/* Compares text and tables by content, scripts by identity, and floats by their bits. Values of different types are
 * never equal. */
bool value_equals(Value a, Value b);

/* Returns a phrase for `type` in error messages, such as "a number" or "text". */
const char *value_get_type_name(ValueType type);

/* Parses a literal that a person typed: quoted text, true, false, an integer or a finite float. Any other input becomes
 * text. The caller owns the result. */
[[nodiscard]] Value value_parse_literal(Slice literal);

/* Converts a number of seconds, or text that duration_parse accepts. Returns false for any other value. */
[[nodiscard]] bool value_to_duration(Value value, Milliseconds *duration);

/* Returns an empty table. The caller owns its one reference. */
[[nodiscard]] Table *table_new();

/* Returns a table of the `count` `entries`, in their given order, with `length` as its length. Takes ownership of the
 * keys, the values and the array, which must come from g_new. */
[[nodiscard]] Table *table_adopt_entries(TableEntry *entries, uint32_t count, int64_t length);

/* Returns a deep copy of `table`, which the caller owns. */
[[nodiscard]] Table *table_copy(const Table *table);

/* Frees `table` and releases its entries. The caller must hold the only reference. */
void table_free(Table *table);

/* If `value` is a table, records that `parent` contains it. */
static inline void value_set_parent(Value value, Table *parent) {
    if (value.type == VALUE_TABLE) value.as.table->parent = parent;
}

/* Returns the bytes that an entry adds to the size of its table: 0 if `value` is NIL. */
static inline size_t table_get_entry_size(Value key, Value value) {
    return value.type == VALUE_NIL ? 0 : value_get_size(key) + value_get_size(value);
}
