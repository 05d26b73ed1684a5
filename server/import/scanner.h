/* Tokenises a CircleMUD file, which consists of records that begin with "#NUMBER", lines of fields, strings that end
 * with a tilde at the end of a line, and comment lines that begin with "*". Returned slices borrow from the text. */
#pragma once

#include "import/model.h"

/* fields_split ignores the fields of a line beyond this count. */
constexpr int MAX_LINE_FIELD_COUNT = 16;

/* The read position in one file. The caller frees `comments`. */
typedef struct {
    CircleWorld *circle;     /* receives the warnings */
    Slice unread_text;       /* the remainder of the file; borrowed */
    CircleLocation location; /* of the last line consumed */
    Array(Slice) comments;   /* skipped comment lines that have not been assigned to a zone */
    bool has_failed;         /* the current record is truncated or malformed; reads then return nothing */
    int line_after_unknown;  /* the number of the line after the last unrecognised line */
} Scanner;

/* The whitespace-separated fields of one line. Items from `count` on are empty. */
typedef struct {
    Slice items[MAX_LINE_FIELD_COUNT];
    int count;
} LineFields;

/* Skips comments and blank lines, and returns the next line, trimmed, without consuming it. Returns an empty slice
 * at the end of the file, or at its "$" terminator. */
Slice scanner_peek_line(Scanner *scanner);

/* Consumes and returns the line that scanner_peek_line returns. */
Slice scanner_read_line(Scanner *scanner);

/* Returns whether the next line begins a record, or there is no next line. */
bool scanner_is_at_record_boundary(Scanner *scanner);

/* Consumes lines up to and including the next "#NUMBER", sets `number`, and clears `has_failed`. Returns false if
 * there are no more records. */
[[nodiscard]] bool scanner_begin_record(Scanner *scanner, int *number);

/* Consumes a string, and returns it without its tilde. Sets `has_failed` if the string is unterminated. */
Slice scanner_read_string(Scanner *scanner);

/* Consumes a line of the current record, and returns its fields. Sets `has_failed` if there are fewer than
 * `min_count`. */
LineFields scanner_read_fields(Scanner *scanner, int min_count);

/* Skips, with a warning, any extra strings that a variant of the format has added, and then calls
 * scanner_read_fields. */
LineFields scanner_read_first_fields(Scanner *scanner, int min_count);

/* Warns that `line`, the last line consumed, is not recognised. Consecutive unrecognised lines share one warning. */
void scanner_report_unknown_line(Scanner *scanner, Slice line);

/* Splits `line`, which must be trimmed, at whitespace. */
LineFields fields_split(Slice line);

/* Returns whether `field` starts with a decimal integer, which may have a sign. */
bool field_is_number(Slice field);

/* Returns the integer that `field` starts with, clamped to nine digits, or 0. */
int field_parse_number(Slice field);

/* Parses a bit vector that is written as a number, or as letters in which "a" is bit 0. */
uint32_t field_parse_flags(Slice field);
