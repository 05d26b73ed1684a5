#include "core/text/terminal.h"

#include "core/text/markup.h"
#include "core/text/sanitize.h"

typedef struct {
    Buffer *out;
    int width;           /* in columns; 0 disables wrapping */
    int column;          /* columns used on the current line */
    size_t break_offset; /* offset in `out` just after the line's last space; 0 if there is none */
    int break_column;    /* `column` at `break_offset` */
    ColourDepth colour_depth;
    bool needs_colour_reset;
} LineWriter;

static void end_line(LineWriter *writer) {
    buffer_append(writer->out, SLICE("\r\n"));
    writer->column = 0;
    writer->break_offset = 0;
}

/* Replaces the line's last space with a line ending, or ends the line here if it has no space. */
static void wrap_line(LineWriter *writer) {
    Buffer *out = writer->out;
    size_t offset = writer->break_offset;
    if (!offset) {
        end_line(writer);
        return;
    }
    buffer_reserve(out, 1);
    memmove(out->data + offset + 1, out->data + offset, out->length++ - offset);
    out->data[offset - 1] = '\r';
    out->data[offset] = '\n';
    writer->column -= writer->break_column;
    writer->break_offset = 0;
}

static void append_character(LineWriter *writer, Slice bytes, int width) {
    bool is_space = bytes.data[0] == ' ';
    if (writer->width && is_space && writer->column >= writer->width) {
        end_line(writer);
        return;
    }
    while (writer->width && writer->column && writer->column + width > writer->width) wrap_line(writer);
    buffer_append(writer->out, bytes);
    writer->column += width;
    if (!is_space) return;
    writer->break_offset = writer->out->length;
    writer->break_column = writer->column;
}

/* Appends printable ASCII `text` with wrapping, copying as much at once as fits on the line. */
static void append_ascii(LineWriter *writer, Slice text) {
    while (text.length) {
        Slice fitting_text = {text.data, MIN(text.length, (size_t)MAX(writer->width - writer->column, 0))};
        const char *space = memrchr(fitting_text.data, ' ', fitting_text.length);
        if (space) {
            writer->break_offset = writer->out->length + (size_t)(space + 1 - fitting_text.data);
            writer->break_column = writer->column + (int)(space + 1 - fitting_text.data);
        }
        buffer_append(writer->out, fitting_text);
        writer->column += (int)fitting_text.length;
        text = slice_skip(text, fitting_text.length);
        if (!text.length) return;
        append_character(writer, (Slice){text.data, 1}, 1);
        text = slice_skip(text, 1);
    }
}

/* Handles the line feed, mark or character at the start of `text`. Returns the number of bytes consumed. */
static size_t append_next_token(LineWriter *writer, Slice text) {
    if (*text.data == '\n') {
        end_line(writer);
        return 1;
    }
    int mark = markup_peek_mark(text);
    if (mark) {
        uint32_t rgb;
        if (!writer->colour_depth) return MARK_BYTES;
        if (markup_parse_rgb(text, &rgb)) {
            colour_append_ansi(writer->out, rgb, writer->colour_depth);
            writer->needs_colour_reset = true;
            return RGB_MARKS_BYTES;
        }
        buffer_append_string(writer->out, markup_get_ansi_sequence(mark));
        if (mark >= MARK_FIRST_COLOUR) writer->needs_colour_reset = mark != MARK_FIRST_COLOUR;
        return MARK_BYTES;
    }
    gunichar character = text.data[0] ? g_utf8_get_char_validated(text.data, (gssize)text.length) : 0;
    if (!g_unichar_validate(character)) {
        append_character(writer, SLICE("\uFFFD"), 1);
        return 1;
    }
    Slice bytes = slice_from_range(text.data, g_utf8_next_char(text.data));
    if (character == '\t')
        append_character(writer, SLICE(" "), 1);
    else if (sanitize_is_printable(character))
        append_character(writer, bytes, terminal_get_character_width(character));
    return bytes.length;
}

void terminal_format_text(Buffer *out, Slice text, Terminal terminal) {
    LineWriter writer = {.out = out, .width = terminal.width, .colour_depth = terminal.colour_depth};
    while (text.length) {
        size_t ascii_length = sanitize_get_ascii_prefix_length(text);
        if (writer.width)
            append_ascii(&writer, (Slice){text.data, ascii_length});
        else
            buffer_append(out, (Slice){text.data, ascii_length});
        text = slice_skip(text, ascii_length);
        if (text.length) text = slice_skip(text, append_next_token(&writer, text));
    }
    if (writer.needs_colour_reset) buffer_append_string(out, markup_get_ansi_sequence(MARK_FIRST_COLOUR));
}
