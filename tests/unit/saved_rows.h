/* An in-memory model of the database: a GHashTable from the packed key of each row to the packed row, both as
 * GBytes. */
#pragma once

#include "format/row.h"

GHashTable *saved_rows_new();

/* Applies the change set `changes`, which must be well formed, to `saved`. */
void saved_rows_apply(GHashTable *saved, Slice changes);

/* Returns an array of the Rows of `kind`, which borrow their bytes from `saved`. The caller frees the array. */
GArray *saved_rows_get_by_kind(GHashTable *saved, RowKind kind);
