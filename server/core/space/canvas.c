#include "core/space/canvas.h"

#include "core/text/markup.h"
#include "core/text/render.h"
#include "core/text/sanitize.h"
#include "core/text/terminal.h"

/* The character of the cell that holds the second column of a wide character. */
constexpr gunichar WIDE_CONTINUATION = 1;

Canvas canvas_new(int column_count, int row_count, PictureFormat format) {
    return (Canvas){.column_count = column_count,
                    .row_count = row_count,
                    .is_ascii = format != PICTURE_COLOUR,
                    .glyphs = g_new0(Glyph, (size_t)column_count * (size_t)row_count)};
}

int canvas_get_label_width(const char *label) {
    int width = 0;
    for (; *label; label = g_utf8_next_char(label)) width += terminal_get_character_width(g_utf8_get_char(label));
    return width;
}

void canvas_draw_label(Canvas *canvas, int column, int row, const char *label, int max_width, Rgb colour) {
    for (int end = column + max_width; *label; label = g_utf8_next_char(label)) {
        gunichar character = g_utf8_get_char(label);
        int width = terminal_get_character_width(character);
        if (column + width > end) return;
        for (int i = 0; i < width; i++)
            canvas_set_glyph(canvas, column++, row, (Glyph){i ? WIDE_CONTINUATION : character, colour});
    }
}

static void append_colour_reset(Buffer *out) {
    buffer_append_string(out, MARK_PREFIX);
    buffer_append_byte(out, MARK_FIRST_COLOUR);
}

static void append_character(Buffer *out, gunichar character) {
    constexpr size_t MAX_UTF8_BYTES = 6;
    char *destination = buffer_reserve(out, MAX_UTF8_BYTES);
    out->length += (size_t)g_unichar_to_utf8(character, destination);
}

/* Returns the number of cells in `row`, without trailing blanks. */
static int get_row_length(const Canvas *canvas, int row) {
    int length = canvas->column_count;
    while (length && canvas->glyphs[row * canvas->column_count + length - 1].character <= ' ') length--;
    return length;
}

static void append_row(const Canvas *canvas, int row, Buffer *out) {
    const Glyph *glyph = canvas->glyphs + (ptrdiff_t)row * canvas->column_count;
    const Glyph *end = glyph + get_row_length(canvas, row);
    constexpr Rgb NO_COLOUR = UINT32_MAX;
    Rgb colour = NO_COLOUR;
    for (const Glyph *row_end = glyph + canvas->column_count; glyph < end; glyph++) {
        /* Half of a wide character may have been painted over. */
        bool is_wide = terminal_get_character_width(glyph->character) == 2;
        bool is_complete = glyph + 1 < row_end && glyph[1].character == WIDE_CONTINUATION;
        if (glyph->character <= ' ' || (is_wide && !is_complete)) {
            buffer_append_byte(out, ' ');
            continue;
        }
        if (!canvas->is_ascii && glyph->colour != colour) {
            colour = glyph->colour;
            markup_append_rgb(out, colour);
        }
        append_character(out, glyph->character);
        glyph += is_wide;
    }
    if (colour != NO_COLOUR) append_colour_reset(out);
}

void canvas_append_markup(const Canvas *canvas, Buffer *out) {
    int first_row = 0, end_row = canvas->row_count;
    while (first_row < end_row && !get_row_length(canvas, first_row)) first_row++;
    while (end_row > first_row && !get_row_length(canvas, end_row - 1)) end_row--;
    for (int row = first_row; row < end_row; row++) {
        buffer_append_byte(out, '\n');
        append_row(canvas, row, out);
    }
}

char *canvas_make_label(const World *world, const Object *object, Slice text, PictureFormat format) {
    if (sanitize_get_ascii_prefix_length(text) == text.length) return slice_duplicate(text);
    g_auto(Buffer) rendered = {};
    g_auto(Buffer) sanitized = {};
    render_markup(&rendered, text, &(RenderContext){.world = world, .self = object});
    sanitize_input(&sanitized, buffer_get_slice(&rendered));
    return format == PICTURE_ASCII ? g_str_to_ascii(buffer_get_string(&sanitized), "C")
                                   : g_utf8_normalize(buffer_get_string(&sanitized), -1, G_NORMALIZE_NFC);
}

void legend_add_entry(Legend *legend, Glyph glyph, const char *description) {
    constexpr int GAP_WIDTH = 3;
    Buffer *out = legend->out;
    int width = 2 + canvas_get_label_width(description);
    bool fits_on_line = legend->column && legend->column + GAP_WIDTH + width <= legend->style.max_column_count;
    buffer_append_string(out, fits_on_line ? "   " : "\n");
    legend->column = fits_on_line ? legend->column + GAP_WIDTH + width : width;
    if (legend->style.format == PICTURE_COLOUR) markup_append_rgb(out, glyph.colour);
    append_character(out, glyph.character);
    if (legend->style.format == PICTURE_COLOUR) append_colour_reset(out);
    buffer_printf(out, " %s", description);
}
