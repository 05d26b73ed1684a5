/* A grid of coloured characters, for drawing pictures in a terminal. */
#pragma once

#include "core/space/spatial_properties.h"

typedef enum : uint8_t {
    PICTURE_COLOUR, /* Unicode characters, in colour */
    PICTURE_ASCII,  /* ASCII, with no colour */
    PICTURE_PROSE,  /* sentences in place of a picture */
} PictureFormat;

typedef struct {
    PictureFormat format;
    int max_column_count;
    int max_row_count;
} PictureStyle;

typedef struct {
    gunichar character; /* 0 for a blank */
    Rgb colour;
} Glyph;

typedef struct {
    int column_count;
    int row_count;
    bool is_ascii; /* only ASCII, and no colour */
    Glyph *glyphs; /* owned; in row-major order */
} Canvas;

/* Returns a blank canvas, which the caller clears. */
[[nodiscard]] Canvas canvas_new(int column_count, int row_count, PictureFormat format);

static inline void canvas_clear(Canvas *canvas) { g_free(canvas->glyphs); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Canvas, canvas_clear)

/* Does nothing if the cell is outside the canvas. */
static inline void canvas_set_glyph(Canvas *canvas, int column, int row, Glyph glyph) {
    if (column >= 0 && column < canvas->column_count && row >= 0 && row < canvas->row_count)
        canvas->glyphs[row * canvas->column_count + column] = glyph;
}

static inline gunichar canvas_choose_character(const Canvas *canvas, gunichar unicode, char ascii) {
    return canvas->is_ascii ? (gunichar)ascii : unicode;
}

/* Draws as much of the UTF-8 `label` as fits in `max_width` columns. */
void canvas_draw_label(Canvas *canvas, int column, int row, const char *label, int max_width, Rgb colour);

/* Appends each row after a line feed, as compiled markup. Omits blank rows at the top and bottom. */
void canvas_append_markup(const Canvas *canvas, Buffer *out);

/* Renders the compiled markup `text`, with `object` as {self}, to one line with no colour. The caller frees the
 * result. */
[[nodiscard]] char *canvas_make_label(const World *world, const Object *object, Slice text, PictureFormat format);

/* Returns the width of `label` in columns. */
int canvas_get_label_width(const char *label);

/* Writes the legend under a picture. */
typedef struct {
    Buffer *out;
    PictureStyle style;
    int column; /* columns used on the current line; set it to 0 to start a new line */
} Legend;

/* Appends `glyph` and its `description`, on a new line if they do not fit on the current one. */
void legend_add_entry(Legend *legend, Glyph glyph, const char *description);
