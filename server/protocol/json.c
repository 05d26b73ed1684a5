#include "protocol/json.h"

#include <inttypes.h>
#include <math.h>

#include "core/text/sanitize.h"
#include "core/text/terminal.h"
#include "core/world/table.h"

constexpr int MAX_JSON_DEPTH = MAX_TABLE_NESTING_DEPTH / 2;

json_t *json_from_text(Slice text) {
    if (text.length && sanitize_get_ascii_prefix_length(text) == text.length)
        return json_stringn_nocheck(text.data, text.length);
    g_auto(Buffer) formatted = {};
    terminal_format_text(&formatted, text, (Terminal){});
    size_t length = 0;
    for (size_t i = 0; i < formatted.length; i++)
        if (formatted.data[i] != '\r') formatted.data[length++] = formatted.data[i];
    return json_stringn_nocheck(buffer_get_slice(&formatted).data, length);
}

json_t *json_from_source(Slice source) {
    g_autofree char *valid_text = g_utf8_make_valid(source.length ? source.data : "", (gssize)source.length);
    return json_string_nocheck(valid_text);
}

/* Returns whether the keys of `table` are 1 to n. The table's length cannot decide that, because it may count holes,
 * as many as there are other keys. */
static bool is_sequence(const Table *table) {
    for (uint32_t i = 0; i < table->entries.count; i++)
        if (value_as_integer(table->entries.items[i].key) != i + 1) return false;
    return true;
}

static json_t *convert_table(const Table *table, json_t *(*convert_text)(Slice text)) {
    bool is_array = is_sequence(table);
    json_t *json = is_array ? json_array() : json_object();
    array_each (entry, &table->entries) {
        g_autoptr(json_t) key = is_array ? nullptr : json_from_value(entry->key, convert_text);
        g_autofree char *integer_key =
            json_is_integer(key) ? g_strdup_printf("%" PRId64, entry->key.as.integer) : nullptr;
        if (is_array)
            json_array_append_new(json, json_from_value(entry->value, convert_text));
        else if (integer_key || json_is_string(key))
            json_object_set_new(json, integer_key ? integer_key : json_string_value(key),
                                json_from_value(entry->value, convert_text));
    }
    return json;
}

json_t *json_from_value(Value value, json_t *(*convert_text)(Slice text)) {
    switch (value.type) {
    case VALUE_BOOLEAN: return json_boolean(value.as.integer);
    case VALUE_INTEGER:
    case VALUE_OBJECT: return json_integer(value.as.integer);
    case VALUE_FLOAT: return isfinite(value.as.real) ? json_real(value.as.real) : json_null();
    case VALUE_TEXT: return convert_text(value_as_slice(value));
    case VALUE_TABLE: return convert_table(value.as.table, convert_text);
    default: return json_null();
    }
}

Slice json_get_slice(const json_t *json) {
    return json_is_string(json) ? (Slice){json_string_value(json), json_string_length(json)} : SLICE("");
}

static Value make_sanitized_string(Slice text) {
    g_auto(Buffer) sanitized = {};
    sanitize_input(&sanitized, text);
    return value_new_text(buffer_get_slice(&sanitized));
}

/* Takes ownership of `key` and `value`. */
static void set_entry(Table *table, Value key, Value value) {
    value_release(table_swap_entry(table, key, value));
    value_release(key);
}

static Value convert_to_value(json_t *json, int depth) {
    if (json_is_string(json)) return make_sanitized_string(json_get_slice(json));
    if (json_is_integer(json)) return value_from_integer(json_integer_value(json));
    if (json_is_real(json)) return value_from_float(json_real_value(json));
    if (json_is_boolean(json)) return value_from_boolean(json_is_true(json));
    if (!json || json_is_null(json) || depth == MAX_JSON_DEPTH) return NIL;
    Table *table = table_new();
    size_t index;
    const char *key;
    json_t *item;
    json_array_foreach (json, index, item)
        set_entry(table, value_from_integer((int64_t)index + 1), convert_to_value(item, depth + 1));
    json_object_foreach (json, key, item)
        set_entry(table, make_sanitized_string(slice_from_string(key)), convert_to_value(item, depth + 1));
    return value_from_table(table);
}

Value json_to_value(const json_t *json) { return convert_to_value((json_t *)json, 0); }

static int append_dump_chunk(const char *bytes, size_t length, void *out) {
    buffer_append(out, (Slice){bytes, length});
    return 0;
}

void json_append(Buffer *out, json_t *json) {
    json_dump_callback(json, append_dump_chunk, out, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(14));
    json_decref(json);
}

void json_append_text(Buffer *out, Slice text) {
    if (sanitize_get_ascii_prefix_length(text) < text.length || memchr(text.data, '"', text.length) ||
        memchr(text.data, '\\', text.length)) {
        json_append(out, json_from_text(text));
        return;
    }
    buffer_append_byte(out, '"');
    buffer_append(out, text);
    buffer_append_byte(out, '"');
}

void json_append_integer(Buffer *out, int64_t integer) {
    char digits[20], *end = digits + sizeof digits, *start = end;
    uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    do *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (integer < 0) buffer_append_byte(out, '-');
    buffer_append(out, slice_from_range(start, end));
}
