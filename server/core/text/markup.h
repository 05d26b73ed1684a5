/* The markup compiler, and the format of compiled markup. docs/messages.md describes the language.
 *
 * Markup compiles to marks: the Unicode noncharacters U+FDD0 to U+FDEF, which sanitize_input removes from all player
 * input. A player's text can therefore be concatenated with compiled markup, and never becomes markup. Compiled
 * markup is stored, so the values of marks, forms and tag kinds must not change. */
#pragma once

#include "base/buffer.h"

/* In UTF-8, a mark is MARK_PREFIX and a third byte, from MARK_OPEN to MARK_LAST, that identifies it. */
#define MARK_PREFIX "\xEF\xB7"
constexpr int MARK_BYTES = 3;
constexpr int MARK_OPEN = 0x90;         /* starts a tag */
constexpr int MARK_CLOSE = 0x91;        /* ends a tag */
constexpr int MARK_FIRST_COLOUR = 0x92; /* {/}, which resets the colour; the named colours and styles follow */
constexpr int MARK_FIRST_DIGIT = 0xA0;  /* hex digit 0; the other 15 follow */
constexpr int MARK_LAST = 0xAF;

/* {#rrggbb} compiles to one mark for each hex digit. */
constexpr int RGB_DIGIT_COUNT = 6;
constexpr int RGB_MARKS_BYTES = RGB_DIGIT_COUNT * MARK_BYTES;

/* How a field such as {what:their} shows its object. */
typedef enum : uint8_t {
    /* Noun phrases */
    FORM_THE = 0,
    FORM_A = 1,
    FORM_OWNED = 2,
    FORM_POSSESSIVE = 3,
    /* Pronouns */
    FORM_THEY = 4,
    FORM_THEM = 5,
    FORM_THEIR = 6,
    FORM_THEMSELF = 7,
    /* Lists. FORM_ON to FORM_WIELDED select the objects whose `placement` is the name of the form. */
    FORM_CONTENTS = 8,
    FORM_THINGS = 9,
    FORM_PLAYERS = 10,
    FORM_POSES = 11,
    FORM_ON = 12,
    FORM_UNDER = 13,
    FORM_BEHIND = 14,
    FORM_WORN = 15,
    FORM_WIELDED = 16,
    FORM_EXITS = 17,
    /* An exit's direction, for a departure and for an arrival */
    FORM_HEADING = 18,
    FORM_SIDE = 19,
    /* A body's position in its room */
    FORM_PLACE = 20,
    FORM_COUNT
} MarkupForm;

static inline bool markup_form_is_noun_phrase(MarkupForm form) { return form <= FORM_POSSESSIVE; }
static inline bool markup_form_is_pronoun(MarkupForm form) { return form >= FORM_THEY && form <= FORM_THEMSELF; }
static inline bool markup_form_is_list(MarkupForm form) { return form >= FORM_CONTENTS && form <= FORM_EXITS; }

/* A compiled tag is MARK_OPEN, one TagKind byte, the tag's argument, and MARK_CLOSE. */
typedef enum : uint8_t {
    TAG_IF = '?',
    TAG_ELSE = '|',
    TAG_END = ';',
    TAG_MAYBE = '(',
    TAG_VERB = '~',
    TAG_FIELD = 'A', /* a field's kind is TAG_FIELD plus its MarkupForm */
} TagKind;

static_assert(TAG_IF < TAG_FIELD && TAG_FIELD + FORM_COUNT <= TAG_ELSE, "field kinds must not overlap other kinds");

/* Appends the compiled form of `source` to `out`. On a syntax error, appends a message to `error` and returns false;
 * `out` then holds partial output. */
[[nodiscard]] bool markup_compile(Slice source, Buffer *out, Buffer *error);

/* Appends source markup that compiles to `compiled`. */
void markup_decompile(Slice compiled, Buffer *out);

/* Returns the third byte of the mark at the start of `text`, or 0 if there is no mark there. */
static inline int markup_peek_mark(Slice text) {
    if (text.length < MARK_BYTES || memcmp(text.data, MARK_PREFIX, 2) != 0) return 0;
    int mark = (uint8_t)text.data[2];
    return mark >= MARK_OPEN && mark <= MARK_LAST ? mark : 0;
}

/* One tag of compiled markup. The slices point into that markup. */
typedef struct {
    Slice preceding_text; /* the text between the previous tag and this tag */
    int kind;             /* a TagKind, or 0 at the end of the markup; any byte if a script has cut the markup */
    Slice argument;       /* a path such as "what.owner", or "subject~verb" */
} MarkupTag;

/* Removes the next tag, and the text before it, from the front of the compiled markup `rest`. */
MarkupTag markup_consume_tag(Slice *rest);

/* Returns the role that `tag` reads, such as "what" for {what.colour}, or an empty slice if it reads none. */
Slice markup_get_tag_role(MarkupTag tag);

/* Returns the name of `form` in source markup, such as "their". */
const char *markup_get_form_name(MarkupForm form);

/* Appends the marks for the colour `rgb` (0xRRGGBB). */
void markup_append_rgb(Buffer *out, uint32_t rgb);

/* Returns whether `text` starts with the marks of a 24-bit colour, and if so sets `rgb` to that colour. */
[[nodiscard]] bool markup_parse_rgb(Slice text, uint32_t *rgb);

/* Returns the ANSI sequence for the mark of a named colour or style, or "" for any other mark. */
const char *markup_get_ansi_sequence(int mark);
