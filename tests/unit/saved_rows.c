#include "saved_rows.h"

#include <assert.h>

GHashTable *saved_rows_new() {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                 (GDestroyNotify)g_bytes_unref);
}

void saved_rows_apply(GHashTable *saved, Slice changes) {
    Unpacker unpacker = {.remaining = changes};
    Row row;
    Slice key;
    for (const char *start = unpacker.remaining.data; row_unpack(&unpacker, &row, &key);
         start = unpacker.remaining.data) {
        g_autoptr(GBytes) key_bytes = g_bytes_new(key.data, key.length);
        if (row.cell_count == row_get_key_cell_count(row.kind))
            g_hash_table_remove(saved, key_bytes);
        else
            g_hash_table_replace(saved, g_bytes_ref(key_bytes),
                                 g_bytes_new(start, (gsize)(unpacker.remaining.data - start)));
    }
    assert(!unpacker.is_corrupt);
}

GArray *saved_rows_get_by_kind(GHashTable *saved, RowKind kind) {
    GArray *rows = g_array_new(false, false, sizeof(Row));
    GHashTableIter iterator;
    gpointer bytes;
    for (g_hash_table_iter_init(&iterator, saved); g_hash_table_iter_next(&iterator, nullptr, &bytes);) {
        Row row;
        Unpacker unpacker = {.remaining = {g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes)}};
        if (row_unpack(&unpacker, &row, &(Slice){}) && row.kind == kind) g_array_append_val(rows, row);
    }
    return rows;
}
