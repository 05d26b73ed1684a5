/* Converts CircleMUD text, which is hard-wrapped and has colour codes, to markup in readable Lua string literals, or
 * to plain text. Input text must be valid UTF-8 within a NUL-terminated buffer. */
#pragma once

#include "base/buffer.h"

/* The optional colour code conventions that a world uses. The codes \c01 and ANSI SGR are always recognised. */
typedef struct {
    bool has_at_codes;        /* "@r" ... "@n" */
    bool has_ampersand_codes; /* "&r" ... "&n" */
} ColourSyntax;

typedef enum : uint8_t {
    TEXT_STYLE_PARAGRAPHS, /* joins hard-wrapped lines, and keeps the other line breaks */
    TEXT_STYLE_LINE,       /* joins all lines */
    TEXT_STYLE_BRIEF,      /* joins all lines, and lowercases a leading article */
    TEXT_STYLE_SENTENCE,   /* joins all lines, and ends with a punctuation mark */
} TextStyle;

/* Enables in `syntax` each convention whose reset code occurs in `text`. In a world that never resets a colour, "@"
 * and "&" are ordinary characters. */
void circle_detect_colours(ColourSyntax *syntax, Slice text);

/* Appends `text` to `out` as a Lua string literal that holds markup. Continuation lines start with `indent` spaces. */
void circle_append_lua_string(ColourSyntax syntax, Slice text, TextStyle style, int indent, Buffer *out);

/* Appends `text` to `out` on one line, without colour codes or unprintable characters, so that it is safe in a Lua
 * comment or on a terminal. */
void circle_append_plain_text(ColourSyntax syntax, Slice text, Buffer *out);
