#include "import/scanner.h"

#include "core/text/words.h"
#include "import/text_conversion.h"

/* The maximum length of the excerpt of an unrecognised line in a warning. */
constexpr int MAX_EXCERPT_LENGTH = 40;

constexpr int MAX_FIELD_VALUE = 999999999;

static Slice consume_line(Scanner *scanner) {
    scanner->location.line++;
    return slice_pop_token(&scanner->unread_text, '\n');
}

Slice scanner_peek_line(Scanner *scanner) {
    while (scanner->unread_text.length) {
        Slice line =
            slice_trim(slice_pop_token(&(Slice){scanner->unread_text.data, scanner->unread_text.length}, '\n'));
        if (slice_equals_string(line, "$") || slice_starts_with(line, SLICE("$~"))) break;
        if (line.length && *line.data != '*') return line;
        if (line.length) array_push(&scanner->comments, line);
        consume_line(scanner);
    }
    return SLICE("");
}

Slice scanner_read_line(Scanner *scanner) {
    Slice line = scanner_peek_line(scanner);
    if (line.length) consume_line(scanner);
    return line;
}

static bool is_record_start(Slice line) {
    return line.length > 1 && *line.data == '#' && g_ascii_isdigit(line.data[1]);
}

bool scanner_is_at_record_boundary(Scanner *scanner) {
    Slice line = scanner_peek_line(scanner);
    return !line.length || is_record_start(line);
}

bool scanner_begin_record(Scanner *scanner, int *number) {
    while (!scanner_is_at_record_boundary(scanner)) {
        Slice line = scanner_read_line(scanner);
        if (!scanner->has_failed) scanner_report_unknown_line(scanner, line);
    }
    scanner->has_failed = false;
    Slice line = scanner_read_line(scanner);
    /* Files in the oldest format end with a "#NUMBER" line that has no record. */
    if (!scanner_peek_line(scanner).length && *scanner->unread_text.data != '#') return false;
    *number = field_parse_number(slice_skip(line, 1));
    return true;
}

Slice scanner_read_string(Scanner *scanner) {
    const char *start = scanner->unread_text.data;
    while (scanner->unread_text.length && !scanner->has_failed) {
        Slice line = slice_trim(consume_line(scanner));
        if (slice_ends_with(line, SLICE("~"))) return slice_from_range(start, slice_get_end(line) - 1);
    }
    scanner->has_failed = true;
    return SLICE("");
}

LineFields fields_split(Slice line) {
    LineFields fields = {};
    for (; fields.count < MAX_LINE_FIELD_COUNT && line.length; fields.count++) {
        size_t length = 0;
        while (length < line.length && !g_ascii_isspace(line.data[length])) length++;
        fields.items[fields.count] = (Slice){line.data, length};
        line = slice_trim(slice_skip(line, length));
    }
    return fields;
}

LineFields scanner_read_fields(Scanner *scanner, int min_count) {
    LineFields fields = fields_split(
        scanner->has_failed || scanner_is_at_record_boundary(scanner) ? SLICE("") : scanner_read_line(scanner));
    scanner->has_failed |= fields.count < min_count;
    return fields;
}

static bool is_field_line(Slice line) {
    LineFields fields = fields_split(line);
    bool has_number = false;
    for (int i = 0; i < fields.count; i++) has_number |= field_is_number(fields.items[i]);
    return has_number && !slice_ends_with(line, SLICE("~"));
}

LineFields scanner_read_first_fields(Scanner *scanner, int min_count) {
    for (int skipped_count = 0;
         !scanner->has_failed && !scanner_is_at_record_boundary(scanner) && !is_field_line(scanner_peek_line(scanner));
         skipped_count++) {
        scanner_read_string(scanner);
        if (!skipped_count)
            circle_add_warning(scanner->circle, IMPORT_WARNING_UNKNOWN, scanner->location,
                               "one string too many, unless a ~ is missing above");
    }
    return scanner_read_fields(scanner, min_count);
}

void scanner_report_unknown_line(Scanner *scanner, Slice line) {
    if (scanner->location.line != scanner->line_after_unknown) {
        g_auto(Buffer) excerpt = {};
        circle_append_plain_text(scanner->circle->colour_syntax, line, &excerpt);
        circle_add_warning(scanner->circle, IMPORT_WARNING_UNKNOWN, scanner->location,
                           "an extension that begins \"%.*s\"",
                           SLICE_ARGS(words_truncate_utf8(buffer_get_slice(&excerpt), MAX_EXCERPT_LENGTH)));
    }
    scanner->line_after_unknown = scanner->location.line + 1;
}

bool field_is_number(Slice field) {
    size_t sign_length = slice_starts_with(field, SLICE("-")) || slice_starts_with(field, SLICE("+"));
    return field.length > sign_length && g_ascii_isdigit(field.data[sign_length]);
}

static int64_t parse_int64(Slice field) {
    return field_is_number(field) ? g_ascii_strtoll(field.data, nullptr, 10) : 0;
}

int field_parse_number(Slice field) {
    int64_t number = parse_int64(field);
    return (int)CLAMP(number, -MAX_FIELD_VALUE, MAX_FIELD_VALUE);
}

uint32_t field_parse_flags(Slice field) {
    uint32_t flags = (uint32_t)parse_int64(field);
    for (size_t i = 0; i < field.length; i++)
        if (g_ascii_islower(field.data[i])) flags |= 1U << (field.data[i] - 'a');
    return flags;
}
