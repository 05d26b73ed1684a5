#include "import/text_conversion.h"

/* A line break after a shorter line is deliberate, and is not the result of hard wrapping. */
constexpr size_t MIN_WRAPPED_LINE_LENGTH = 55;

/* A line with a deeper indent is preformatted. */
constexpr int MAX_PARAGRAPH_INDENT = 4;

/* A line with this many consecutive spaces or line-drawing characters is preformatted. */
constexpr size_t MIN_DRAWING_RUN_LENGTH = 4;

#define RESET_MARKUP "{/}"

static const struct {
    const char *letters; /* the lowercase code letters of the colour */
    const char *markup;
} COLOURS[] = {{"r", "{red}"},     {"g", "{green}"},   {"y", "{yellow}"},  {"b", "{blue}"},
               {"m", "{magenta}"}, {"c", "{cyan}"},    {"w", "{white}"},   {"dk", "{dim}"},
               {"o", "{#ff8700}"}, {"p", "{#ff5faf}"}, {"a", "{#00afff}"}, {"u", "{underline}"}};

/* Returns whether `text` has the two characters `code`, followed by something other than a letter or a digit. */
static bool contains_code(Slice text, const char *code) {
    for (const char *cursor; (cursor = memmem(text.data, text.length, code, 2));) {
        text = slice_from_range(cursor + 2, slice_get_end(text));
        if (!text.length || !g_ascii_isalnum(*text.data)) return true;
    }
    return false;
}

void circle_detect_colours(ColourSyntax *syntax, Slice text) {
    syntax->has_at_codes = syntax->has_at_codes || contains_code(text, "@n");
    syntax->has_ampersand_codes = syntax->has_ampersand_codes || contains_code(text, "&n") ||
                                  contains_code(text, "&d") || contains_code(text, "&0");
}

static bool append_letter_colour(char letter, Buffer *markup) {
    for (size_t i = 0; letter && i < G_N_ELEMENTS(COLOURS); i++) {
        if (!strchr(COLOURS[i].letters, g_ascii_tolower(letter))) continue;
        if (strchr("RGYBMCW", letter)) buffer_append_string(markup, "{bold}");
        buffer_append_string(markup, COLOURS[i].markup);
        return true;
    }
    return false;
}

/* Converts a code such as "@[f520]", which selects a colour of the 6x6x6 cube. A background colour appends nothing.
 * Returns false if `code` does not have this form. */
static bool append_cube_colour(const char *code, Buffer *markup) {
    static const int LEVELS[] = {0, 95, 135, 175, 215, 255};
    if (code[1] != '[' || !code[2] || !strchr("fFbB", code[2]) || strspn(code + 3, "012345") != 3 || code[6] != ']')
        return false;
    if (g_ascii_tolower(code[2]) == 'f')
        buffer_printf(markup, "{#%02x%02x%02x}", LEVELS[code[3] - '0'], LEVELS[code[4] - '0'], LEVELS[code[5] - '0']);
    return true;
}

/* Returns the length of the colour code that starts the NUL-terminated string `code`, or 0 if there is none. Appends
 * the equivalent to `markup`, or nothing for a reset or an unsupported code. */
static size_t parse_colour_code(ColourSyntax syntax, const char *code, Buffer *markup) {
    if (*code == '@' && syntax.has_at_codes) {
        if (append_cube_colour(code, markup)) return strlen("@[f520]");
        return code[1] == 'n' || append_letter_colour(code[1], markup) ? 2 : 0;
    }
    if (*code == '&' && syntax.has_ampersand_codes)
        return (code[1] && strchr("nd0", code[1])) || append_letter_colour(code[1], markup) ? 2 : 0;
    if (*code == '\\' && code[1] == 'c' && g_ascii_isdigit(code[2]) && g_ascii_isdigit(code[3])) {
        static const char LETTERS_BY_NUMBER[] = "nrgybmcwRGYBMCW";
        size_t number = 10 * (size_t)(code[2] - '0') + (size_t)(code[3] - '0');
        if (number < strlen(LETTERS_BY_NUMBER)) append_letter_colour(LETTERS_BY_NUMBER[number], markup);
        return strlen("\\c01");
    }
    if (*code != '\033' || code[1] != '[') return 0;
    size_t parameter_length = strspn(code + 2, "0123456789;");
    return code[2 + parameter_length] == 'm' ? 3 + parameter_length : 0;
}

typedef struct {
    ColourSyntax syntax;
    bool emits_markup;    /* if false, colours are dropped and nothing is escaped */
    bool has_open_colour; /* `out` has a colour tag that still needs its reset */
    Buffer *out;
} TextConverter;

static void end_colour(TextConverter *converter) {
    if (converter->has_open_colour) buffer_append_string(converter->out, RESET_MARKUP);
    converter->has_open_colour = false;
}

static void append_character(const TextConverter *converter, gunichar character) {
    char bytes[8];
    if (g_unichar_isspace(character)) character = ' ';
    if (!g_unichar_isprint(character)) return;
    if (converter->emits_markup && (character == '"' || character == '\\')) buffer_append_byte(converter->out, '\\');
    if (converter->emits_markup && character == '{') buffer_append_byte(converter->out, '{');
    buffer_append(converter->out, (Slice){bytes, (size_t)g_unichar_to_utf8(character, bytes)});
}

static void convert_text(TextConverter *converter, Slice text) {
    g_auto(Buffer) colour = {};
    for (const char *cursor = text.data; cursor < slice_get_end(text);) {
        colour.length = 0;
        size_t length = parse_colour_code(converter->syntax, cursor, &colour);
        if (length && converter->emits_markup) {
            end_colour(converter);
            buffer_append(converter->out, buffer_get_slice(&colour));
            converter->has_open_colour = colour.length;
        } else if (!length) {
            append_character(converter, g_utf8_get_char(cursor));
            length = *cursor == '@' && cursor[1] == '@' && converter->syntax.has_at_codes
                         ? 2
                         : (size_t)(g_utf8_next_char(cursor) - cursor);
        }
        cursor += length;
    }
}

void circle_append_plain_text(ColourSyntax syntax, Slice text, Buffer *out) {
    convert_text(&(TextConverter){.syntax = syntax, .out = out}, slice_trim(text));
}

/* Returns whether `line` looks like a row of a table, a map or a sign, whose layout must be kept. */
static bool is_preformatted(Slice line) {
    Slice trimmed = slice_trim(line);
    size_t run_length = 0;
    for (size_t i = 0; i < trimmed.length && run_length < MIN_DRAWING_RUN_LENGTH; i++)
        run_length = strchr(" -_=|*#+/\\", trimmed.data[i]) ? run_length + 1 : 0;
    return run_length >= MIN_DRAWING_RUN_LENGTH || (trimmed.length && trimmed.data - line.data > MAX_PARAGRAPH_INDENT);
}

static void append_paragraphs(TextConverter *converter, Slice text, int indent) {
    Buffer *out = converter->out;
    while (text.length) {
        Slice raw_line = slice_pop_token(&text, '\n');
        Slice line = slice_trim(raw_line);
        Slice next_line = slice_pop_token(&(Slice){text.data, text.length}, '\n');
        bool is_line_preformatted = is_preformatted(raw_line);
        /* Lua's \z escape skips literal spaces, so the first one is written as an escape. */
        if (is_line_preformatted && line.data > raw_line.data)
            buffer_printf(out, "\\032%*s", (int)(line.data - raw_line.data) - 1, "");
        convert_text(converter, line);
        if (!slice_trim(text).length) break;
        bool is_hard_wrapped = line.length >= MIN_WRAPPED_LINE_LENGTH && !is_line_preformatted &&
                               !is_preformatted(next_line) && next_line.length && *next_line.data != ' ';
        buffer_printf(out, "%s\\z\n%*s", is_hard_wrapped ? " " : "\\n", indent, "");
    }
}

static void append_joined_lines(TextConverter *converter, Slice text) {
    for (text = slice_trim(text); text.length;) {
        Slice line = slice_trim(slice_pop_token(&text, '\n'));
        convert_text(converter, line);
        if (line.length && text.length) buffer_append_byte(converter->out, ' ');
    }
}

/* Ends the text with a punctuation mark, after any colour reset, because the engine recognises a complete sentence
 * by its last character. */
static void end_sentence(TextConverter *converter) {
    Buffer *out = converter->out;
    while (slice_ends_with(buffer_get_slice(out), SLICE(" ")) ||
           (!converter->has_open_colour && slice_ends_with(buffer_get_slice(out), SLICE(RESET_MARKUP)) &&
            !slice_ends_with(buffer_get_slice(out), SLICE("{" RESET_MARKUP)))) {
        bool is_space = out->data[out->length - 1] == ' ';
        out->length -= is_space ? 1 : strlen(RESET_MARKUP);
        converter->has_open_colour |= !is_space;
    }
    char last_character = out->data[out->length - 1];
    bool has_punctuation = strchr(".!?", last_character);
    out->length -= has_punctuation;
    end_colour(converter);
    buffer_append_byte(out, has_punctuation ? last_character : '.');
}

void circle_append_lua_string(ColourSyntax syntax, Slice text, TextStyle style, int indent, Buffer *out) {
    TextConverter converter = {.syntax = syntax, .emits_markup = true, .out = out};
    buffer_append_byte(out, '"');
    size_t start_offset = out->length;
    if (style == TEXT_STYLE_PARAGRAPHS)
        append_paragraphs(&converter, text, indent);
    else
        append_joined_lines(&converter, text);
    if (style == TEXT_STYLE_SENTENCE) end_sentence(&converter);
    end_colour(&converter);
    buffer_append_byte(out, '"');
    const char *contents = buffer_get_string(out) + start_offset;
    if (style == TEXT_STYLE_BRIEF &&
        (g_str_has_prefix(contents, "A ") || g_str_has_prefix(contents, "An ") || g_str_has_prefix(contents, "The ")))
        out->data[start_offset] = g_ascii_tolower(*contents);
}
