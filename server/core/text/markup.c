#include "core/text/markup.h"

#include "base/suggest.h"

/* Stored markup contains indexes into COLOURS and FORM_NAMES, so add entries only at the end. */
static const struct {
    const char *name;
    const char *ansi;
} COLOURS[] = {
    {"/", "\33[0m"},        {"bold", "\33[1m"},  {"dim", "\33[2m"},    {"italic", "\33[3m"},  {"underline", "\33[4m"},
    {"black", "\33[30m"},   {"red", "\33[31m"},  {"green", "\33[32m"}, {"yellow", "\33[33m"}, {"blue", "\33[34m"},
    {"magenta", "\33[35m"}, {"cyan", "\33[36m"}, {"white", "\33[37m"},
};

static_assert(MARK_FIRST_COLOUR + G_N_ELEMENTS(COLOURS) <= MARK_FIRST_DIGIT);

static const char *const FORM_NAMES[FORM_COUNT] = {
    "the",   "a",  "owned", "'s",     "they", "them",    "their", "themself", "contents", "things", "players",
    "poses", "on", "under", "behind", "worn", "wielded", "exits", "heading",  "side",     "place"};

const char *markup_get_form_name(MarkupForm form) { return FORM_NAMES[form]; }

const char *markup_get_ansi_sequence(int mark) {
    size_t colour_index = (size_t)(mark - MARK_FIRST_COLOUR);
    return colour_index < G_N_ELEMENTS(COLOURS) ? COLOURS[colour_index].ansi : "";
}

static void append_mark(Buffer *out, int mark) {
    buffer_append_string(out, MARK_PREFIX);
    buffer_append_byte(out, mark);
}

void markup_append_rgb(Buffer *out, uint32_t rgb) {
    for (int digit = RGB_DIGIT_COUNT - 1; digit >= 0; digit--)
        append_mark(out, MARK_FIRST_DIGIT + (int)(rgb >> 4 * digit & 15));
}

bool markup_parse_rgb(Slice text, uint32_t *rgb) {
    *rgb = 0;
    for (int i = 0; i < RGB_DIGIT_COUNT; i++, text = slice_skip(text, MARK_BYTES)) {
        if (markup_peek_mark(text) < MARK_FIRST_DIGIT) return false;
        *rgb = *rgb << 4 | (uint32_t)(markup_peek_mark(text) - MARK_FIRST_DIGIT);
    }
    return true;
}

static bool compile_rgb(Slice tag, Buffer *out, Buffer *error) {
    g_autofree char *digits = slice_duplicate(slice_skip(tag, 1));
    guint64 rgb;
    if (tag.length != 1 + RGB_DIGIT_COUNT || !g_ascii_string_to_unsigned(digits, 16, 0, UINT32_MAX, &rgb, nullptr)) {
        buffer_printf(error, "{%.*s} is not a colour. Write six hex digits, as in {#ff8800}.", SLICE_ARGS(tag));
        return false;
    }
    markup_append_rgb(out, (uint32_t)rgb);
    return true;
}

static void append_tag(Buffer *out, int kind, Slice argument) {
    append_mark(out, MARK_OPEN);
    buffer_append_byte(out, kind);
    buffer_append(out, argument);
    append_mark(out, MARK_CLOSE);
}

static bool is_identifier(Slice word) {
    for (size_t i = 0; i < word.length; i++)
        if (!g_ascii_isalnum(word.data[i]) && word.data[i] != '_') return false;
    return word.length && !g_ascii_isdigit(word.data[0]);
}

/* Returns whether `path` is one or more identifiers separated by dots. */
static bool is_path(Slice path) {
    if (slice_ends_with(path, SLICE("."))) return false;
    while (is_identifier(slice_pop_token(&path, '.')))
        if (!path.length) return true;
    return false;
}

/* Compiles a tag of the form "path" or "path:form". */
static bool compile_field(Slice tag, Buffer *out, Buffer *error) {
    Suggestion suggestion = {.input = tag};
    Slice path = slice_pop_token(&suggestion.input, ':');
    if (!is_path(path)) {
        buffer_printf(error, "{%.*s} is not markup. Write {{ for a brace.", SLICE_ARGS(tag));
        return false;
    }
    for (int i = 0; i < FORM_COUNT; i++) {
        if (!suggestion.input.length || slice_equals_ignore_case(suggestion.input, slice_from_string(FORM_NAMES[i]))) {
            append_tag(out, TAG_FIELD + i, path);
            return true;
        }
        suggestion_add_candidate(&suggestion, slice_from_string(FORM_NAMES[i]));
    }
    buffer_printf(error, "{%.*s} has an unknown form.", SLICE_ARGS(tag));
    suggestion_append_hint(&suggestion, error);
    return false;
}

/* Compiles `tag`, the text between two braces. `open_block_count` counts the {if} and {maybe} tags with no {end}
 * yet. */
static bool compile_tag(Slice tag, int *open_block_count, Buffer *out, Buffer *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(COLOURS); i++) {
        if (!slice_equals_ignore_case(tag, slice_from_string(COLOURS[i].name))) continue;
        append_mark(out, MARK_FIRST_COLOUR + (int)i);
        return true;
    }
    if (slice_starts_with(tag, SLICE("#"))) return compile_rgb(tag, out, error);
    Slice rest = tag, keyword = slice_pop_word(&rest);
    bool is_maybe = slice_equals_string(tag, "maybe"), is_end = slice_equals_string(tag, "end");
    if (is_maybe || (slice_equals_string(keyword, "if") && is_path(rest))) {
        ++*open_block_count;
        append_tag(out, is_maybe ? TAG_MAYBE : TAG_IF, rest);
        return true;
    }
    if (is_end || slice_equals_string(tag, "else")) {
        if (*open_block_count == 0) {
            buffer_printf(error, "{%.*s} has no {if} or {maybe} before it.", SLICE_ARGS(tag));
            return false;
        }
        *open_block_count -= is_end;
        append_tag(out, is_end ? TAG_END : TAG_ELSE, SLICE(""));
        return true;
    }
    Slice verb = tag, subject = slice_pop_token(&verb, '~');
    if (is_identifier(verb) && (!subject.length || is_path(subject))) {
        append_tag(out, TAG_VERB, tag);
        return true;
    }
    return compile_field(tag, out, error);
}

bool markup_compile(Slice source, Buffer *out, Buffer *error) {
    int open_block_count = 0;
    for (const char *brace; source.length && (brace = memchr(source.data, '{', source.length));) {
        buffer_append(out, slice_pop_token(&source, '{'));
        if (slice_starts_with(source, SLICE("{"))) {
            buffer_append_byte(out, '{');
            source = slice_skip(source, 1);
        } else if (!memchr(brace, '}', source.length + 1)) {
            buffer_append_string(error, "A { is never closed. Write {{ for a brace.");
            return false;
        } else if (!compile_tag(slice_trim(slice_pop_token(&source, '}')), &open_block_count, out, error)) {
            return false;
        }
    }
    buffer_append(out, source);
    if (open_block_count) buffer_append_string(error, "An {if} or {maybe} has no {end}.");
    return !open_block_count;
}

/* Returns the first occurrence of `mark` between `cursor` and `end`, or nullptr. */
static const char *find_mark(const char *cursor, const char *end, int mark) {
    for (; end - cursor >= MARK_BYTES; cursor++) {
        cursor = memchr(cursor, MARK_PREFIX[0], (size_t)(end - cursor) - (MARK_BYTES - 1));
        if (!cursor) break;
        if (cursor[1] == MARK_PREFIX[1] && (uint8_t)cursor[2] == mark) return cursor;
    }
    return nullptr;
}

MarkupTag markup_consume_tag(Slice *rest) {
    const char *start = rest->data, *end = slice_get_end(*rest), *open = find_mark(start, end, MARK_OPEN);
    const char *close = open && end - open > MARK_BYTES ? find_mark(open + MARK_BYTES + 1, end, MARK_CLOSE) : nullptr;
    *rest = slice_from_range(close ? close + MARK_BYTES : end, end);
    if (!close) return (MarkupTag){.preceding_text = slice_from_range(start, end)};
    return (MarkupTag){.preceding_text = slice_from_range(start, open),
                       .kind = (uint8_t)open[MARK_BYTES],
                       .argument = slice_from_range(open + MARK_BYTES + 1, close)};
}

Slice markup_get_tag_role(MarkupTag tag) {
    Slice path = tag.kind == TAG_VERB ? slice_pop_token(&tag.argument, '~') : tag.argument;
    return slice_pop_token(&path, '.');
}

/* Decompiles text that contains no tags: restores colours, and escapes braces. */
static void decompile_text(Slice text, Buffer *out) {
    for (size_t length; text.length; text = slice_skip(text, length)) {
        size_t colour_index = (size_t)(markup_peek_mark(text) - MARK_FIRST_COLOUR);
        uint32_t rgb;
        length = markup_parse_rgb(text, &rgb) ? RGB_MARKS_BYTES : markup_peek_mark(text) ? MARK_BYTES : 1;
        if (length == RGB_MARKS_BYTES) buffer_printf(out, "{#%06x}", rgb);
        if (colour_index < G_N_ELEMENTS(COLOURS)) buffer_printf(out, "{%s}", COLOURS[colour_index].name);
        if (length == 1) buffer_append(out, *text.data == '{' ? SLICE("{{") : (Slice){text.data, 1});
    }
}

void markup_decompile(Slice compiled, Buffer *out) {
    while (compiled.length) {
        MarkupTag tag = markup_consume_tag(&compiled);
        int form = tag.kind - TAG_FIELD;
        decompile_text(tag.preceding_text, out);
        if (!tag.kind) continue;
        buffer_printf(out, "{%s%.*s",
                      tag.kind == TAG_IF      ? "if "
                      : tag.kind == TAG_ELSE  ? "else"
                      : tag.kind == TAG_END   ? "end"
                      : tag.kind == TAG_MAYBE ? "maybe"
                                              : "",
                      SLICE_ARGS(tag.argument));
        if (form > FORM_THE && form < FORM_COUNT) buffer_printf(out, ":%s", FORM_NAMES[form]);
        buffer_append_byte(out, '}');
    }
}
