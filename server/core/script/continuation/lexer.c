#include "core/script/continuation/lexer.h"

#include <assert.h>

/* Returns NUL if `offset` is past the end of `text`. */
static int get_byte(Slice text, size_t offset) { return offset < text.length ? (uint8_t)text.data[offset] : '\0'; }
static bool is_word_byte(int byte) { return g_ascii_isalnum(byte) || byte == '_'; }
static bool is_line_break(int byte) { return byte == '\n' || byte == '\r'; }

/* Returns the length of the opening `[[` or `[==[` at the start of `text`, or 0 if there is none. */
static size_t measure_long_bracket(Slice text) {
    size_t offset = 1;
    if (get_byte(text, 0) != '[') return 0;
    while (get_byte(text, offset) == '=') offset++;
    return get_byte(text, offset) == '[' ? offset + 1 : 0;
}

static size_t measure_long_string(Slice text) {
    size_t bracket_length = measure_long_bracket(text);
    for (size_t offset = bracket_length; offset < text.length;) {
        size_t start = offset++;
        if (text.data[start] != ']') continue;
        while (get_byte(text, offset) == '=') offset++;
        if (get_byte(text, offset) == ']' && offset + 1 - start == bracket_length) return offset + 1;
    }
    return text.length;
}

static size_t measure_quoted_string(Slice text) {
    size_t offset = 1;
    while (offset < text.length && text.data[offset] != text.data[0]) offset += text.data[offset] == '\\' ? 2 : 1;
    return MIN(offset + 1, text.length);
}

static size_t measure_comment(Slice text) {
    size_t offset = strlen("--");
    if (measure_long_bracket(slice_skip(text, offset))) return offset + measure_long_string(slice_skip(text, offset));
    while (offset < text.length && !is_line_break(text.data[offset])) offset++;
    return offset;
}

static size_t measure_number(Slice text) {
    int exponent_letter = get_byte(text, 1) == 'x' || get_byte(text, 1) == 'X' ? 'p' : 'e';
    size_t offset = 1;
    for (; offset < text.length; offset++) {
        int byte = get_byte(text, offset);
        bool is_sign = (byte == '+' || byte == '-') && g_ascii_tolower(text.data[offset - 1]) == exponent_letter;
        if (!is_sign && !g_ascii_isalnum(byte) && byte != '.') break;
    }
    return offset;
}

static Slice skip_whitespace_and_comments(Slice text) {
    for (;;) {
        if (g_ascii_isspace(get_byte(text, 0)) || get_byte(text, 0) == '\v')
            text = slice_skip(text, 1);
        else if (slice_starts_with(text, SLICE("--")))
            text = slice_skip(text, measure_comment(text));
        else
            return text;
    }
}

static Token scan_word(Slice text) {
    Slice word = {text.data, 1};
    while (is_word_byte(get_byte(text, word.length))) word.length++;
    bool is_operator =
        slice_equals_string(word, "and") || slice_equals_string(word, "or") || slice_equals_string(word, "not");
    return (Token){is_operator ? TOKEN_OPERATOR : TOKEN_WORD, word};
}

static Token scan_token(Slice text) {
    int first = get_byte(text, 0), second = get_byte(text, 1);
    if (!text.length) return (Token){TOKEN_END, text};
    if (g_ascii_isdigit(first == '.' ? second : first)) return (Token){TOKEN_NUMBER, {text.data, measure_number(text)}};
    if (is_word_byte(first)) return scan_word(text);
    if (first == '"' || first == '\'') return (Token){TOKEN_STRING, {text.data, measure_quoted_string(text)}};
    if (measure_long_bracket(text)) return (Token){TOKEN_STRING, {text.data, measure_long_string(text)}};
    if (slice_starts_with(text, SLICE("..."))) return (Token){TOKEN_PUNCTUATION, {text.data, 3}};
    if (slice_starts_with(text, SLICE("::"))) return (Token){TOKEN_PUNCTUATION, {text.data, 2}};
    if (slice_starts_with(text, SLICE("..")) || (second == '=' && strchr("=~<>", first)))
        return (Token){TOKEN_OPERATOR, {text.data, 2}};
    return (Token){strchr("+-*/%^#&~|<>", first) ? TOKEN_OPERATOR : TOKEN_PUNCTUATION, {text.data, 1}};
}

Token lexer_read_token(Slice *rest) {
    Token token = scan_token(skip_whitespace_and_comments(*rest));
    *rest = slice_from_range(slice_get_end(token.text), slice_get_end(*rest));
    return token;
}

Slice lexer_get_string_contents(Token string) {
    assert(string.kind == TOKEN_STRING);
    size_t delimiter_length = MAX(measure_long_bracket(string.text), 1);
    return (Slice){string.text.data + delimiter_length, string.text.length - 2 * delimiter_length};
}

int lexer_get_line_number(Slice source, const char *position) {
    assert(position >= source.data && position <= slice_get_end(source));
    int line = 1;
    for (size_t i = 0; source.data + i < position; i++) {
        if (!is_line_break(source.data[i])) continue;
        line++;
        i += is_line_break(get_byte(source, i + 1)) && source.data[i + 1] != source.data[i];
    }
    return line;
}

bool lexer_has_word(Slice source, Slice word) {
    Slice rest = source;
    for (const char *found; (found = memmem(rest.data, rest.length, word.data, word.length));) {
        rest = slice_from_range(found + word.length, slice_get_end(source));
        if ((found == source.data || !is_word_byte(found[-1])) && !is_word_byte(get_byte(rest, 0))) return true;
    }
    return false;
}
