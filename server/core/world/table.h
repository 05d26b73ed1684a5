/* Lookup and modification of the entries of a Table, which value.h defines. Returned values are borrowed unless a
 * comment says otherwise. No function here writes to the undo log or the change set: to modify a table that is in a
 * property, use world_set_table_entry. */
#pragma once

#include "core/world/value.h"

/* The deepest nesting of tables that a script may store. */
constexpr int MAX_TABLE_NESTING_DEPTH = 48;

/* The deepest nesting that is accepted from the database. It is greater than MAX_TABLE_NESTING_DEPTH because the engine
 * nests a script's table inside tables of its own, as in a zone's history. */
constexpr int MAX_STORED_TABLE_DEPTH = 2 * MAX_TABLE_NESTING_DEPTH;

/* A lookup key that borrows its text, so that a lookup allocates nothing. */
typedef struct {
    Value value; /* for a text key, only the type is used */
    Slice text;  /* the bytes of a text key */
} TableKey;

static inline TableKey table_key_from_value(Value value) { return (TableKey){value, value_as_slice(value)}; }
static inline TableKey table_key_from_text(Slice text) { return (TableKey){{VALUE_TEXT, {}}, text}; }

/* Three-way comparison of keys. Booleans sort first, then numbers by value, objects by id, and text by bytes. */
int table_key_compare(TableKey a, TableKey b);

/* Returns whether `key` is a boolean, a number other than NaN, an object or text. */
bool table_is_valid_key(Value key);

/* Returns a table of the `count` `entries`, which may be in any order but must have distinct keys. Takes ownership
 * of the keys, the values and the array, which must come from g_new. */
[[nodiscard]] Table *table_from_entries(TableEntry *entries, uint32_t count, int64_t length);

/* Returns the value of `key`, or NIL if it is absent or `table` is nullptr. The getters below also accept nullptr. */
Value table_get(const Table *table, TableKey key);

/* Returns the value of the text key `name`. */
static inline Value table_get_field(const Table *table, const char *name) {
    return table_get(table, table_key_from_text(slice_from_string(name)));
}

/* Returns the value of the integer key `index`. */
static inline Value table_get_item(const Table *table, int64_t index) {
    return table_get(table, table_key_from_value(value_from_integer(index)));
}

/* Each of these converts the result of table_get_item as value_as_table, value_as_slice, value_as_integer or
 * value_is_true does. */
static inline Table *table_get_item_table(const Table *list, int64_t index) {
    return value_as_table(table_get_item(list, index));
}
static inline Slice table_get_item_text(const Table *list, int64_t index) {
    return value_as_slice(table_get_item(list, index));
}
static inline int64_t table_get_item_integer(const Table *list, int64_t index) {
    return value_as_integer(table_get_item(list, index));
}
static inline bool table_is_item_true(const Table *list, int64_t index) {
    return value_is_true(table_get_item(list, index));
}

/* Returns the number of entries, or 0 if `table` is nullptr. */
static inline uint32_t table_get_count(const Table *table) { return table ? table->entries.count : 0; }

/* Returns a record: a table with the keys 0 to `count` - 1. Takes ownership of `values`, and omits those that are
 * NIL. */
[[nodiscard]] Table *table_new_record(const Value *values, uint32_t count);

/* Returns a list: a table with the keys 1 to `count`. Takes ownership of `values`, none of which may be NIL. */
[[nodiscard]] Table *table_new_list(const Value *values, uint32_t count);

/* Sets the text key `key`, or removes it if `value` is NIL. Takes ownership of `value`. */
void table_set_by_text(Table *table, Slice key, Value value);

/* Sets `key`, or removes it if `value` is NIL. Takes ownership of `value` but not of `key`. Returns the previous
 * value, which the caller owns, or NIL. */
Value table_swap_entry(Table *table, Value key, Value value);

/* Appends `value` to `list`, whose keys must be 1 to its count. Takes ownership of `value`. */
static inline void table_append_item(Table *list, Value value) {
    table_swap_entry(list, value_from_integer(table_get_count(list) + 1), value);
}

/* Returns the levels of table nesting in `value`: 0 if it is not a table, 1 for a table that contains no table. */
int table_get_height(Value value);

/* Returns the number of tables from the root down to `table`, inclusive: 1 for a root table, 0 for nullptr. */
int table_get_depth(const Table *table);

/* Returns the outermost table that contains `table`, or `table` itself if it has no parent. */
Table *table_get_root(Table *table);

/* Returns the key of `table` in its parent, which must exist. This is a linear search. */
Value table_get_key_in_parent(const Table *table);

/* Returns the table at the same key path in `root_copy` as `table` has in its own root, or nullptr if there is none. */
Table *table_find_in_copy(const Table *table, Table *root_copy);
