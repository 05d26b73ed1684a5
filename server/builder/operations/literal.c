#include "builder/operations/literal.h"

#include <inttypes.h>
#include <math.h>

#include "builder/operations/object_lookup.h"
#include "core/catalog/overrides.h"
#include "core/script/continuation/lexer.h"
#include "core/script/file.h"
#include "core/text/markup.h"
#include "core/text/sanitize.h"
#include "core/text/words.h"
#include "core/wire/wire.h"
#include "core/world/table_fields.h"

static constexpr int MAX_LITERAL_TABLE_DEPTH = 16;

/* Appends `text` as a quoted Lua string. Bytes that are not part of a printable UTF-8 character are escaped. */
static void write_string(Buffer *out, Slice text) {
    buffer_append_byte(out, '"');
    for (const char *cursor = text.data, *next; cursor < slice_get_end(text); cursor = next) {
        gunichar character = g_utf8_get_char_validated(cursor, slice_get_end(text) - cursor);
        bool is_printable = character < (gunichar)-2 && sanitize_is_printable(character);
        next = is_printable ? g_utf8_next_char(cursor) : cursor + 1;
        if (*cursor == '"' || *cursor == '\\') buffer_append_byte(out, '\\');
        if (is_printable)
            buffer_append(out, slice_from_range(cursor, next));
        else
            buffer_printf(out, *cursor == '\n' ? "\\n" : "\\x%02X", (uint8_t)*cursor);
    }
    buffer_append_byte(out, '"');
}

/* Appends `number` so that Lua reads back the same float, never an integer. Uses 15 significant digits if they
 * suffice. */
static void write_float(Buffer *out, double number) {
    if (!isfinite(number)) {
        buffer_append_string(out, isnan(number) ? "0 / 0" : number > 0 ? "math.huge" : "-math.huge");
        return;
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", number);
    if (g_ascii_strtod(digits, nullptr) != number) g_ascii_dtostr(digits, sizeof digits, number);
    buffer_printf(out, strpbrk(digits, ".e") ? "%s" : "%s.0", digits);
}

static bool is_identifier(Slice text) {
    static const char *const KEYWORDS[] = {"and",      "break",  "do",   "else", "elseif", "end",   "false", "for",
                                           "function", "goto",   "if",   "in",   "local",  "nil",   "not",   "or",
                                           "repeat",   "return", "then", "true", "until",  "while", nullptr};
    for (size_t i = 0; i < text.length; i++)
        if (!g_ascii_isalpha(text.data[i]) && text.data[i] != '_' && !(i && g_ascii_isdigit(text.data[i])))
            return false;
    return text.length && !words_is_one_of(text, KEYWORDS);
}

void literal_write_key(Buffer *out, Value key) {
    if (is_identifier(value_as_slice(key))) {
        buffer_printf(out, "%s = ", key.as.text->bytes);
        return;
    }
    buffer_append_byte(out, '[');
    literal_write_value(out, key);
    buffer_append_string(out, "] = ");
}

static void write_table(Buffer *out, const Table *table) {
    int64_t next_index = 1;
    buffer_append_byte(out, '{');
    array_each (entry, &table->entries) {
        buffer_append_string(out, entry == table->entries.items ? " " : ", ");
        if (value_equals(entry->key, value_from_integer(next_index)))
            next_index++;
        else
            literal_write_key(out, entry->key);
        literal_write_value(out, entry->value);
    }
    buffer_append_string(out, table->entries.count ? " }" : "}");
}

void literal_write_value(Buffer *out, Value value) {
    switch (value.type) {
    case VALUE_BOOLEAN: buffer_append_string(out, value.as.integer ? "true" : "false"); break;
    case VALUE_INTEGER:
        buffer_printf(out, value.as.integer == INT64_MIN ? "math.mininteger" : "%" PRId64, value.as.integer);
        break;
    case VALUE_FLOAT: write_float(out, value.as.real); break;
    case VALUE_OBJECT: buffer_printf(out, "#%" PRId64, value.as.integer); break;
    case VALUE_TEXT: write_string(out, value_as_slice(value)); break;
    case VALUE_TABLE: write_table(out, value.as.table); break;
    default: buffer_append_string(out, "nil");
    }
}

static bool is_reference_attribute(Attribute attribute) {
    return slice_equals_string(attribute.type, "room") || slice_equals_string(attribute.type, "definition");
}

Value literal_to_file_value(const World *world, Attribute attribute, Value value) {
    if (value.type == VALUE_TEXT &&
        (slice_equals_string(attribute.type, "text") || slice_equals_string(attribute.type, "label"))) {
        g_auto(Buffer) source = {};
        markup_decompile(value_as_slice(value), &source);
        return value_new_text(buffer_get_slice(&source));
    }
    if (value.type != VALUE_OBJECT) return value_copy(value);
    Object *object = world_resolve_object(world, value);
    const Object *definition = object_exists(object) ? definition_get_for_object(world, object) : nullptr;
    if (!is_reference_attribute(attribute) || !definition ||
        (definition_is_live_built(definition) && definition_is_removed(definition)))
        return NIL;
    return value_retain(object_get_property(definition, NAME_path));
}

/* Returns whether input for `attribute` is always literal text, even if it looks like a number or is quoted. */
static bool is_text_attribute(Attribute attribute) {
    return words_is_one_of(attribute.type, (const char *const[]){"text", "label", "word", "direction", nullptr}) ||
           memchr(attribute.type.data, '|', attribute.type.length);
}

/* Returns whether `text`, typed without quotes, would be parsed as that same text. */
static bool is_unambiguous_text(Slice text) {
    g_auto(Value) parsed = value_parse_literal(text);
    return text.length && slice_equals(value_as_slice(parsed), slice_trim(text)) && !strchr("{#", *text.data);
}

/* Appends the body of the function in `source`, without its indentation. A script from a file stores the source
 * lines of the whole function. */
static void write_function_body(Slice source, Buffer *out) {
    Token token;
    do token = lexer_read_token(&source);
    while (token.kind != TOKEN_END && !slice_equals_string(token.text, "function"));
    slice_pop_token(&source, ')');
    Slice body = source;
    while ((token = lexer_read_token(&source)).kind != TOKEN_END)
        if (slice_equals_string(token.text, "end")) body = slice_from_range(body.data, token.text.data);
    body = slice_skip(body, slice_starts_with(body, SLICE("\n")));
    size_t indent_length = body.length ? strspn(body.data, " \t") : 0;
    for (body = slice_trim(body); body.length;) {
        Slice line = slice_pop_token(&body, '\n');
        size_t margin_length = MIN(strspn(line.data, " \t"), MIN(indent_length, line.length));
        buffer_printf(out, "%.*s%s", SLICE_ARGS(slice_skip(line, margin_length)), body.length ? "\n" : "");
    }
}

void literal_format_property(Buffer *out, const World *world, const Object *object, Slice property, Value value) {
    Attribute attribute = attribute_get_by_property(object, property);
    g_auto(Value) file_value = literal_to_file_value(world, attribute, value);
    if (value.type == VALUE_SCRIPT && value.as.script->is_from_file) {
        write_function_body(shared_string_get_slice(value.as.script->source), out);
    } else if (value.type == VALUE_SCRIPT) {
        buffer_append(out, shared_string_get_slice(value.as.script->source));
    } else if (slice_equals_string(property, ENGINE_PREFIX "wires")) {
        tables_each (stored_wire, value_as_table(value)) {
            Wire wire = wire_from_table(stored_wire);
            wire_format(&wire, out);
            buffer_append_byte(out, '\n');
        }
    } else if (file_value.type == VALUE_TEXT) {
        bool omits_quotes = is_text_attribute(attribute) || is_unambiguous_text(value_as_slice(file_value));
        buffer_printf(out, omits_quotes ? "%s" : "\"%s\"", file_value.as.text->bytes);
    } else if (value.type != VALUE_NIL) {
        literal_write_value(out, value);
    }
}

/* Returns whether `text` consists only of literals, field names and table punctuation, so that evaluating it runs no
 * code. */
static bool is_plain_data(Slice text) {
    for (Token token; (token = lexer_read_token(&text)).kind != TOKEN_END;) {
        Slice lookahead = text;
        bool is_plain;
        if (token.kind == TOKEN_WORD)
            is_plain = slice_equals_string(token.text, "true") || slice_equals_string(token.text, "false") ||
                       slice_equals_string(lexer_read_token(&lookahead).text, "=");
        else
            is_plain = token.kind == TOKEN_STRING || token.kind == TOKEN_NUMBER ||
                       (token.text.length == 1 && strchr("{}[]=,;-", *token.text.data));
        if (!is_plain) return false;
    }
    return true;
}

Value literal_parse_table(BuilderRequest *request, Slice text) {
    g_auto(Buffer) source = {};
    g_auto(Buffer) error = {};
    buffer_printf(&source, "return %.*s", SLICE_ARGS(text));
    Value table = is_plain_data(text)
                      ? script_file_evaluate_standalone(request->game->vm, "table", buffer_get_slice(&source),
                                                        ZONE_NONE, false, &error)
                      : NIL;
    if (table.type && table_get_height(table) <= MAX_LITERAL_TABLE_DEPTH) return table;
    request_refuse(request,
                   "A table holds only numbers, true, false, \"text\" and tables, %d deep: { 1, size = \"big\" }%s%s",
                   MAX_LITERAL_TABLE_DEPTH, error.length ? "\n" : "", buffer_get_string(&error));
    value_release(table);
    return NIL;
}

/* Splits `text` at commas or, if it has none, at spaces. The items stay text if `is_word_list` is true, and are
 * otherwise parsed as values. */
static Value parse_list(Slice text, bool is_word_list) {
    Table *list = table_new();
    bool has_commas = memchr(text.data, ',', text.length);
    while (text.length) {
        Slice item = has_commas ? slice_trim(slice_pop_token(&text, ',')) : slice_pop_word(&text);
        if (item.length) table_append_item(list, is_word_list ? value_new_text(item) : value_parse_literal(item));
    }
    return value_from_table(list);
}

/* Returns the path of the definition of the object that `text` names, or NIL after refusing the request. */
static Value parse_reference(BuilderRequest *request, Slice text) {
    Object *object = lookup_find_object(request, text);
    if (!object) return NIL;
    Object *definition = definition_get_for_object(request->game->world, object);
    if (!definition && !(object->flags & OBJECT_ROOM)) definition = object->prototype;
    if (definition && definition->zone) return value_retain(object_get_property(definition, NAME_path));
    request_refuse(request, "%s has no definition that could be named.", request_format_label(request, object));
    return NIL;
}

Value literal_parse_value(BuilderRequest *request, Attribute attribute, Slice text) {
    bool is_word_list = slice_equals_string(attribute.type, "words") || slice_equals_string(attribute.type, "groups");
    if (is_text_attribute(attribute)) return value_new_text(text);
    if (is_reference_attribute(attribute)) return parse_reference(request, text);
    if (slice_starts_with(text, SLICE("{"))) return literal_parse_table(request, text);
    if (is_word_list || slice_equals_string(attribute.type, "list") || slice_equals_string(attribute.type, "times"))
        return parse_list(text, is_word_list);
    if (!slice_starts_with(text, SLICE("#")) || !slice_parse_integer(slice_skip(text, 1), &(int64_t){}))
        return value_parse_literal(text);
    request_refuse(request,
                   "An object's number would mean nothing in an export. Store its name, and let the script find it.");
    return NIL;
}
