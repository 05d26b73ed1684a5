/* Formats rendered text for a client's terminal: the last stage of all output. */
#pragma once

#include "core/text/colour.h"

typedef struct {
    uint16_t width;  /* in columns; 0 if unknown, which disables wrapping */
    uint16_t height; /* in rows; 0 if unknown */
    ColourDepth colour_depth;
    bool uses_screen_reader; /* tables and pictures are replaced by sentences */
} Terminal;

/* Returns whether terminal_format_text gives the same output for both terminals. */
static inline bool terminal_has_same_formatting(Terminal a, Terminal b) {
    return a.width == b.width && a.colour_depth == b.colour_depth;
}

static inline bool terminal_equals(Terminal a, Terminal b) {
    return terminal_has_same_formatting(a, b) && a.height == b.height && a.uses_screen_reader == b.uses_screen_reader;
}

/* Returns the number of columns that `character` occupies: 0, 1 or 2. */
static inline int terminal_get_character_width(gunichar character) {
    return character < 0x80 ? 1 : g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

/* Appends `text` as valid UTF-8, wrapped, with CR LF line endings, and with no control sequences except those for
 * its colour marks. The colour is reset at the end. No final line ending is added. */
void terminal_format_text(Buffer *out, Slice text, Terminal terminal);
