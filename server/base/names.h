/* String interning: a NameTable maps each distinct string to a small integer, its Name. A Name depends on the order of
 * interning, which differs between runs, so a Name is never stored and never determines an observable order. */
#pragma once

#include "base/slice.h"

typedef uint32_t Name;

/* The Name of the empty string, and the result of a failed lookup. */
constexpr int NAME_NONE = 0;

typedef struct NameTable NameTable;

/* Returns a table in which the `count` distinct strings of `known_names` have the Names 1 to `count`. */
[[nodiscard]] NameTable *name_table_new(const char *const *known_names, size_t count);
void name_table_free(NameTable *names);

/* Returns the Name of `text`, and adds a copy of `text` to `names` if it is new. Names are never removed. */
Name name_table_intern(NameTable *names, Slice text);

/* Returns the Name of `text`, or NAME_NONE if `text` has not been interned. */
Name name_table_find(const NameTable *names, Slice text);

/* Returns the number of Names, including NAME_NONE. Every valid Name is less than this. */
uint32_t name_table_get_count(const NameTable *names);

/* Returns the string of `name`, which is NUL-terminated and valid until `names` is freed. */
Slice name_table_get_string(const NameTable *names, Name name);
