#include "base/ini_reader.h"

IniReader ini_reader_make(Slice text, IniDialect dialect) {
    GString *copy = g_string_new_len(text.data, (gssize)text.length);
    g_string_replace(copy, "\u00A0", " ", 0);
    return (IniReader){.dialect = dialect,
                       .text = copy,
                       .unread_text = {.data = copy->str, .length = copy->len},
                       .section = SLICE("")};
}

void ini_reader_clear(IniReader *reader) {
    g_string_free(reader->text, true);
    *reader = (IniReader){};
}

static bool is_comment_marker(char character) { return character == '#' || character == ';'; }

bool ini_is_blank_or_comment(Slice text, IniDialect dialect) {
    return !text.length || is_comment_marker(*text.data) ||
           (dialect == INI_DIALECT_FREE_TEXT && slice_starts_with(text, SLICE("//")));
}

static Slice strip_inline_comment(Slice line) {
    bool is_quoted = false;
    for (size_t i = 0; i + 1 < line.length; i++) {
        is_quoted ^= line.data[i] == '"';
        if (!is_quoted && g_ascii_isspace(line.data[i]) && is_comment_marker(line.data[i + 1]))
            return slice_trim(slice_from_range(line.data, line.data + i));
    }
    return line;
}

static bool is_enclosed(Slice text, char first, char last) {
    return text.length >= 2 && text.data[0] == first && text.data[text.length - 1] == last;
}

static Slice strip_delimiters(Slice text) { return slice_from_range(text.data + 1, slice_get_end(text) - 1); }

static Slice strip_quotes(Slice value) {
    return is_enclosed(value, '"', '"') || is_enclosed(value, '\'', '\'') ? strip_delimiters(value) : value;
}

/* Sets `name` and returns true if `text`, a trimmed line, is a section header. */
static bool parse_section(Slice text, IniDialect dialect, Slice *name) {
    if (dialect == INI_DIALECT_FREE_TEXT) {
        const char *bracket = memchr(text.data, ']', text.length);
        if (!bracket ||
            !ini_is_blank_or_comment(slice_trim(slice_from_range(bracket + 1, slice_get_end(text))), dialect))
            return false;
        text = slice_from_range(text.data, bracket + 1);
    }
    if (!is_enclosed(text, '[', ']')) return false;
    Slice trimmed_name = slice_trim(strip_delimiters(text));
    if (dialect == INI_DIALECT_FREE_TEXT && !trimmed_name.length) return false;
    *name = trimmed_name;
    return true;
}

/* Sets the key and value of `line` and returns true if `text`, a trimmed line, is an entry. */
static bool parse_entry(Slice text, IniDialect dialect, IniLine *line) {
    if (!memchr(text.data, '=', text.length)) return false;
    line->key = slice_trim(slice_pop_token(&text, '='));
    line->value = dialect == INI_DIALECT_SIMPLE ? strip_quotes(slice_trim(text)) : slice_trim(text);
    return dialect == INI_DIALECT_SIMPLE || line->key.length;
}

bool ini_reader_read_line(IniReader *reader, IniLine *line) {
    while (reader->unread_text.length) {
        Slice text = slice_trim(slice_pop_token(&reader->unread_text, '\n'));
        reader->line_number++;
        if (ini_is_blank_or_comment(text, reader->dialect)) continue;
        if (reader->dialect == INI_DIALECT_SIMPLE) text = strip_inline_comment(text);
        *line = (IniLine){.kind = INI_LINE_MALFORMED, .number = reader->line_number};
        if (parse_section(text, reader->dialect, &reader->section))
            line->kind = INI_LINE_SECTION;
        else if (parse_entry(text, reader->dialect, line))
            line->kind = INI_LINE_ENTRY;
        line->section = reader->section;
        return true;
    }
    return false;
}
