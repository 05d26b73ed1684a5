/* Splits an INI file into section headers and "key = value" entries, each with its line number. Lines can be of any
 * length, and a malformed line is returned like any other, so that the caller can report every error. A no-break
 * space counts as a space, because text that is copied from a web page often has them.
 *
 * Call ini_reader_make, then ini_reader_read_line until it returns false, then ini_reader_clear. */
#pragma once

#include "base/slice.h"

/* In both dialects, a line that starts with # or ; is a comment. */
typedef enum : uint8_t {
    /* Values are simple. A # or ; also starts a comment after whitespace, except between double quotes. One pair of
     * single or double quotes around a value is removed. Section names and keys can be empty. */
    INI_DIALECT_SIMPLE,
    /* Values are free text: the rest of the line, with any quotes and comment markers. Two slashes also start a
     * comment, and a comment can directly follow a section header. A line with an empty section name or key is
     * malformed. */
    INI_DIALECT_FREE_TEXT,
} IniDialect;

typedef enum : uint8_t { INI_LINE_SECTION, INI_LINE_ENTRY, INI_LINE_MALFORMED } IniLineKind;

/* The slices are trimmed, are not NUL-terminated, and are valid until ini_reader_clear. */
typedef struct {
    IniLineKind kind;
    int number;    /* from 1 */
    Slice section; /* the name in the latest section header, this line included; empty before the first */
    Slice key;     /* of an entry: the text before the first "=" */
    Slice value;   /* of an entry: the text after the first "=" */
} IniLine;

typedef struct {
    IniDialect dialect;
    GString *text;     /* an owned copy of the input */
    Slice unread_text; /* a suffix of `text` */
    Slice section;     /* the name in the latest section header */
    int line_number;   /* of the last line read */
} IniReader;

/* Returns a reader of a copy of `text`, which must be UTF-8 with no NUL and no byte order mark, and end its lines
 * with LF. text_encoding.h has the functions that ensure this. */
[[nodiscard]] IniReader ini_reader_make(Slice text, IniDialect dialect);

void ini_reader_clear(IniReader *reader);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IniReader, ini_reader_clear)

/* Sets `line` to the next line that is neither blank nor a comment. Returns false at the end of the text. */
[[nodiscard]] bool ini_reader_read_line(IniReader *reader, IniLine *line);

/* Returns whether `text`, which must be trimmed, is empty or is a comment in `dialect`. */
bool ini_is_blank_or_comment(Slice text, IniDialect dialect);
