/* Splits Lua source into tokens. Any input is safe, but only valid Lua is split as Lua's compiler would split it.
 * Tokens point into the source. */
#pragma once

#include "base/slice.h"

typedef enum : uint8_t {
    TOKEN_END,
    TOKEN_WORD, /* a name or a keyword */
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_OPERATOR, /* includes `and`, `or` and `not`; `//`, `<<` and `>>` are two tokens each */
    TOKEN_PUNCTUATION,
} TokenKind;

typedef struct {
    TokenKind kind;
    Slice text;
} Token;

/* Removes the next token from `rest`, with the whitespace and comments before it, and returns that token. */
Token lexer_read_token(Slice *rest);

/* Returns the text between the quotes or brackets of `string`, which must be a complete string token. Escape
 * sequences are not decoded. */
Slice lexer_get_string_contents(Token string);

/* Returns the line number, from 1 and as Lua counts lines, of `position`, which must point into `source`. */
int lexer_get_line_number(Slice source, const char *position);

/* Returns whether `word` occurs in `source` as a whole word, even inside a string or a comment. This is faster than
 * tokenising. */
bool lexer_has_word(Slice source, Slice word);
