/* English articles, plurals, conjugation and number words. */
#pragma once

#include "base/buffer.h"

/* Returns the part of `phrase` after a leading "a", "an" or "some", or all of `phrase` if it has none. */
Slice english_strip_article(Slice phrase);

/* Returns whether `phrase` starts with "a" or "an". */
bool english_is_countable(Slice phrase);

/* Returns "a" or "an", by the pronunciation of `phrase`: "an hour", "a unicorn". */
const char *english_get_indefinite_article(Slice phrase);

/* Appends `phrase` with its head noun in the plural: "red caps", "loaves of bread". */
void english_append_plural(Buffer *out, Slice phrase);

/* Appends `verb` in the present tense: "takes", "sits down". The plural form is also the one for "you". */
void english_append_verb(Buffer *out, Slice verb, bool is_plural);

/* Appends `number` as a word from 0 ("no") to 12, and otherwise in digits. */
void english_append_number(Buffer *out, int64_t number);

/* Returns the value of a lowercase word such as "3" or "three", or 0 if `word` is not a cardinal number. */
int64_t english_parse_cardinal(Slice word);

/* Returns the value of a lowercase word such as "3rd" or "third", or 0 if `word` is not an ordinal number. */
int64_t english_parse_ordinal(Slice word);

/* Returns the text that precedes item `index` in a list of `count` items: "", ", " or " and ". */
const char *english_get_list_separator(size_t index, size_t count);
