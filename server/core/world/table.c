#include "core/world/table.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* A long double represents every integer and every float value exactly. */
static long double to_long_double(Value number) {
    return number.type == VALUE_FLOAT ? (long double)number.as.real : (long double)number.as.integer;
}

/* Most unequal text keys differ in their first byte, so that is compared inline. */
static inline int compare_keys(TableKey a, TableKey b) {
    if (a.value.type == VALUE_TEXT && b.value.type == VALUE_TEXT)
        return a.text.length && b.text.length && *a.text.data != *b.text.data
                   ? COMPARE((uint8_t)*a.text.data, (uint8_t)*b.text.data)
                   : slice_compare(a.text, b.text);
    if (a.value.type == b.value.type && a.value.type != VALUE_FLOAT)
        return COMPARE(a.value.as.integer, b.value.as.integer);
    if (value_is_number(a.value) && value_is_number(b.value))
        return COMPARE(to_long_double(a.value), to_long_double(b.value));
    return COMPARE(a.value.type, b.value.type);
}

int table_key_compare(TableKey a, TableKey b) { return compare_keys(a, b); }

bool table_is_valid_key(Value key) {
    return key.type > VALUE_NIL && key.type <= VALUE_TEXT && !(key.type == VALUE_FLOAT && isnan(key.as.real));
}

static int compare_entries(const void *a, const void *b) {
    return table_key_compare(table_key_from_value(((const TableEntry *)a)->key),
                             table_key_from_value(((const TableEntry *)b)->key));
}

Table *table_from_entries(TableEntry *entries, uint32_t count, int64_t length) {
    Table *table = table_adopt_entries(entries, count, length);
    array_sort(&table->entries, compare_entries);
    return table;
}

/* Returns whether `table` contains `key`, and sets `index` to its position or to its insertion point. */
static bool find_index(const Table *table, TableKey key, uint32_t *index) {
    uint32_t low = 0, high = table->entries.count;
    /* In a list or a record, the key determines the position, so the binary search probes that position first. */
    bool has_integer_keys =
        high && key.value.type == VALUE_INTEGER && table->entries.items[0].key.type == VALUE_INTEGER;
    uint64_t expected_index =
        has_integer_keys ? (uint64_t)key.value.as.integer - (uint64_t)table->entries.items[0].key.as.integer : high;
    for (uint32_t probe = expected_index < high ? (uint32_t)expected_index : high / 2; low < high;
         probe = low + (high - low) / 2) {
        int order = compare_keys(key, table_key_from_value(table->entries.items[probe].key));
        if (order == 0) {
            *index = probe;
            return true;
        }
        if (order < 0)
            high = probe;
        else
            low = probe + 1;
    }
    *index = low;
    return false;
}

Value table_get(const Table *table, TableKey key) {
    uint32_t index;
    return table && find_index(table, key, &index) ? table->entries.items[index].value : NIL;
}

/* Returns whether `table` has the integer key `index`. */
static bool has_index(const Table *table, int64_t index) {
    return table_get(table, table_key_from_value(value_from_integer(index))).type != VALUE_NIL;
}

/* Adjusts `length` to a border, as Lua defines it: 0 or a present index, such that the next index is absent. */
static void update_length(Table *table) {
    while (has_index(table, table->length + 1)) table->length++;
    while (table->length > 0 && !has_index(table, table->length))
        table->length = MIN(table->length - 1, table->entries.count);
}

Value table_swap_entry(Table *table, Value key, Value value) {
    assert(table);
    uint32_t index;
    bool is_present = find_index(table, table_key_from_value(key), &index);
    Value old_value = is_present ? table->entries.items[index].value : NIL;
    /* The unsigned difference wraps around if the table shrinks, and so does each sum. */
    size_t size_delta = table_get_entry_size(key, value) - table_get_entry_size(key, old_value);
    for (Table *ancestor = table; ancestor; ancestor = ancestor->parent) ancestor->size_bytes += size_delta;
    value_set_parent(old_value, nullptr);
    value_set_parent(value, table);
    if (is_present && value.type != VALUE_NIL) {
        table->entries.items[index].value = value;
        return old_value;
    }
    if (is_present) {
        Value old_key = table->entries.items[index].key;
        array_remove(&table->entries, index);
        value_release(old_key);
    } else if (value.type != VALUE_NIL) {
        array_insert(&table->entries, index, (TableEntry){value_retain(key), value});
    }
    if (key.type == VALUE_INTEGER) update_length(table);
    return old_value;
}

Table *table_new_record(const Value *values, uint32_t count) {
    TableEntry *entries = g_new(TableEntry, count);
    uint32_t entry_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (values[i].type != VALUE_NIL) entries[entry_count++] = (TableEntry){value_from_integer(i), values[i]};
    return table_adopt_entries(entries, entry_count, 0);
}

Table *table_new_list(const Value *values, uint32_t count) {
    TableEntry *entries = g_new(TableEntry, count);
    for (uint32_t i = 0; i < count; i++) entries[i] = (TableEntry){value_from_integer(i + 1), values[i]};
    return table_adopt_entries(entries, count, count);
}

void table_set_by_text(Table *table, Slice key, Value value) {
    Value text = value_new_text(key);
    value_release(table_swap_entry(table, text, value));
    value_release(text);
}

int table_get_height(Value value) {
    if (value.type != VALUE_TABLE) return 0;
    int max_height = 0;
    array_each (entry, &value.as.table->entries) {
        int height = table_get_height(entry->value);
        max_height = MAX(max_height, height);
    }
    return max_height + 1;
}

int table_get_depth(const Table *table) { return table ? 1 + table_get_depth(table->parent) : 0; }

Table *table_get_root(Table *table) {
    while (table->parent) table = table->parent;
    return table;
}

Value table_get_key_in_parent(const Table *table) {
    assert(table->parent);
    const TableEntry *entry = table->parent->entries.items;
    while (value_as_table(entry->value) != table) entry++;
    return entry->key;
}

Table *table_find_in_copy(const Table *table, Table *root_copy) {
    if (!table->parent) return root_copy;
    return value_as_table(
        table_get(table_find_in_copy(table->parent, root_copy), table_key_from_value(table_get_key_in_parent(table))));
}
