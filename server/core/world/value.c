#include "core/world/value.h"

#include <math.h>

Table *table_new() {
    Table *table = g_new(Table, 1);
    *table = (Table){.reference_count = 1, .size_bytes = sizeof *table};
    return table;
}

Table *table_adopt_entries(TableEntry *entries, uint32_t count, int64_t length) {
    Table *table = table_new();
    table->entries.items = entries;
    table->entries.count = table->entries.capacity = count;
    table->length = length;
    array_each (entry, &table->entries) {
        value_set_parent(entry->value, table);
        table->size_bytes += table_get_entry_size(entry->key, entry->value);
    }
    return table;
}

Table *table_copy(const Table *table) {
    TableEntry *entries = g_new(TableEntry, table->entries.count);
    for (uint32_t i = 0; i < table->entries.count; i++)
        entries[i] = (TableEntry){value_retain(table->entries.items[i].key), value_copy(table->entries.items[i].value)};
    return table_adopt_entries(entries, table->entries.count, table->length);
}

void table_free(Table *table) {
    array_each (entry, &table->entries) {
        value_set_parent(entry->value, nullptr);
        value_release(entry->key);
        value_release(entry->value);
    }
    array_free(&table->entries);
    g_free(table);
}

void value_free(Value value) {
    if (value.type == VALUE_TABLE)
        table_free(value.as.table);
    else if (value.type == VALUE_SCRIPT)
        script_free(value.as.script);
    else
        shared_string_free(value.as.text);
}

Value value_copy(Value value) {
    return value.type == VALUE_TABLE ? value_from_table(table_copy(value.as.table)) : value_retain(value);
}

size_t value_get_size(Value value) {
    switch (value.type) {
    case VALUE_NIL: return 0;
    case VALUE_TEXT: return sizeof(Value) + sizeof(SharedString) + value.as.text->length;
    case VALUE_TABLE: return value.as.table->size_bytes;
    case VALUE_SCRIPT: {
        const Script *script = value.as.script;
        return sizeof(Script) + script->source->length + (script->closure ? script->closure->length : 0);
    }
    default: return sizeof(Value);
    }
}

static bool are_tables_equal(const Table *a, const Table *b) {
    if (a->entries.count != b->entries.count || a->length != b->length) return false;
    for (uint32_t i = 0; i < a->entries.count; i++) {
        const TableEntry *left = &a->entries.items[i], *right = &b->entries.items[i];
        if (!value_equals(left->key, right->key) || !value_equals(left->value, right->value)) return false;
    }
    return true;
}

bool value_equals(Value a, Value b) {
    if (a.type != b.type) return false;
    switch (a.type) {
    case VALUE_NIL: return true;
    case VALUE_TEXT: return slice_equals(shared_string_get_slice(a.as.text), shared_string_get_slice(b.as.text));
    case VALUE_TABLE: return are_tables_equal(a.as.table, b.as.table);
    case VALUE_SCRIPT: return a.as.script == b.as.script;
    default: return a.as.integer == b.as.integer;
    }
}

const char *value_get_type_name(ValueType type) {
    static const char *const NAMES[] = {"nil",       "true or false", "a number", "a number",
                                        "an object", "text",          "a table",  "a script"};
    return NAMES[type];
}

Value value_parse_literal(Slice literal) {
    if (literal.length > 1 && (*literal.data == '"' || *literal.data == '\'') &&
        slice_get_end(literal)[-1] == *literal.data)
        return value_new_text((Slice){literal.data + 1, literal.length - 2});
    bool is_true = slice_equals_ignore_case(literal, SLICE("true"));
    if (is_true || slice_equals_ignore_case(literal, SLICE("false"))) return value_from_boolean(is_true);
    int64_t integer;
    if (slice_parse_integer(literal, &integer)) return value_from_integer(integer);
    g_autofree char *text = slice_duplicate(literal);
    char *end;
    double real = g_ascii_strtod(text, &end);
    return end != text && !*end && isfinite(real) ? value_from_float(real) : value_new_text(literal);
}

bool value_to_duration(Value value, Milliseconds *duration) {
    return value_is_number(value) ? duration_from_seconds(value_as_real(value), duration)
                                  : value.type == VALUE_TEXT && duration_parse(value_as_slice(value), duration);
}
