#include "storage/compaction.h"

#include <assert.h>

#include "base/array.h"

/* A pass reads no further blob once it has read this much. */
constexpr size_t MAX_PASS_READ_BYTES = 16 << 20;

/* Reading and indexing this many bytes counts as the same work as writing one row. */
constexpr size_t READ_BYTES_PER_ROW = 1024;

/* The approximate memory of a LatestRow, with its slots in the hash table and the array. */
constexpr size_t BYTES_PER_KEY = 80;

constexpr size_t ROW_CHUNK_BYTES = 16384;

/* The last row that has been read for one key. */
typedef struct {
    Slice key; /* must be the first field, for slice_hash_key */
    Slice row; /* packed; may be followed by the remains of a longer row that it replaced */
} LatestRow;

struct CompactionPass {
    sqlite3 *database;
    const RowStatements *statements;
    GStringChunk *row_storage;
    GHashTable *rows_by_key; /* a set of LatestRows, which it owns */
    Array(LatestRow *) rows; /* in order of first occurrence, so that new rows are written to adjacent pages */
    int64_t last_sequence;   /* of the last blob that has been read */
    size_t read_bytes;
    size_t written_count; /* of `rows` */
    size_t memory_bytes;
    size_t max_memory_bytes;
    bool is_reading; /* false once the pass has started to write */
};

CompactionPass *compaction_pass_new(sqlite3 *database, const RowStatements *statements, size_t max_memory_bytes) {
    CompactionPass *pass = g_new(CompactionPass, 1);
    *pass =
        (CompactionPass){.database = database,
                         .statements = statements,
                         .row_storage = g_string_chunk_new(ROW_CHUNK_BYTES),
                         .rows_by_key = g_hash_table_new_full(slice_hash_key, slice_are_keys_equal, g_free, nullptr),
                         .last_sequence = INT64_MIN,
                         .max_memory_bytes = max_memory_bytes,
                         .is_reading = true};
    return pass;
}

void compaction_pass_free(CompactionPass *pass) {
    if (!pass) return;
    g_hash_table_destroy(pass->rows_by_key);
    array_free(&pass->rows);
    g_string_chunk_free(pass->row_storage);
    g_free(pass);
}

size_t compaction_pass_get_read_bytes(const CompactionPass *pass) { return pass->read_bytes; }

static Slice copy_row(CompactionPass *pass, Slice row) {
    pass->memory_bytes += row.length;
    return (Slice){g_string_chunk_insert_len(pass->row_storage, row.data, (gssize)row.length), row.length};
}

static void index_row(CompactionPass *pass, Slice key, Slice row) {
    LatestRow *latest = g_hash_table_lookup(pass->rows_by_key, &key);
    if (!latest) {
        latest = g_new(LatestRow, 1);
        latest->row = copy_row(pass, row);
        latest->key = (Slice){latest->row.data + (key.data - row.data), key.length};
        g_hash_table_add(pass->rows_by_key, latest);
        array_push(&pass->rows, latest);
        pass->memory_bytes += BYTES_PER_KEY;
    } else if (row.length <= latest->row.length) {
        memcpy((char *)latest->row.data, row.data, row.length); /* a packed row is self-delimiting */
    } else {
        latest->row = copy_row(pass, row);
    }
}

/* Indexes each row of one blob. Returns false if the blob is corrupt. */
static bool index_blob(CompactionPass *pass, const void *bytes, size_t length) {
    Unpacker in = {.remaining = {bytes, length}};
    pass->read_bytes += length;
    Row row;
    Slice key;
    for (const char *start = bytes; row_unpack(&in, &row, &key); start = in.remaining.data)
        index_row(pass, key, slice_from_range(start, in.remaining.data));
    return !in.is_corrupt;
}

static bool can_read_more(const CompactionPass *pass) {
    return pass->read_bytes < MAX_PASS_READ_BYTES && pass->memory_bytes < pass->max_memory_bytes;
}

/* Reads blobs until it has read at least `target_bytes`, the pass is full, or no blob remains. Returns an SQLite result
 * code. */
static int read_blobs(CompactionPass *pass, size_t target_bytes) {
    sqlite3_stmt *select;
    int result = sqlite3_prepare_v2(pass->database, "SELECT sequence, rows FROM changes WHERE sequence > ?", -1,
                                    &select, nullptr);
    if (result) return result;
    sqlite3_bind_int64(select, 1, pass->last_sequence);
    size_t read_limit = pass->read_bytes + target_bytes;
    while (pass->read_bytes < read_limit && can_read_more(pass) && (result = sqlite3_step(select)) == SQLITE_ROW) {
        pass->last_sequence = sqlite3_column_int64(select, 0);
        const void *blob = sqlite3_column_blob(select, 1);
        if (index_blob(pass, blob, (size_t)sqlite3_column_bytes(select, 1))) continue;
        result = SQLITE_CORRUPT;
        break;
    }
    sqlite3_finalize(select);
    pass->is_reading = result == SQLITE_ROW && can_read_more(pass);
    return result == SQLITE_ROW || result == SQLITE_DONE ? SQLITE_OK : result;
}

int compaction_pass_step(CompactionPass *pass, size_t row_count) {
    if (pass->is_reading) return read_blobs(pass, row_count * READ_BYTES_PER_ROW);
    for (; row_count && pass->written_count < pass->rows.count; row_count--) {
        const LatestRow *latest = pass->rows.items[pass->written_count++];
        Row row;
        bool is_valid = row_unpack(&(Unpacker){.remaining = latest->row}, &row, &(Slice){});
        assert(is_valid); /* index_blob has decoded the same bytes */
        int result = schema_write_row(pass->statements, &row);
        if (result) return result;
    }
    if (pass->written_count < pass->rows.count) return SQLITE_OK;
    g_autofree char *delete_sql =
        g_strdup_printf("DELETE FROM changes WHERE sequence <= %" G_GINT64_FORMAT, pass->last_sequence);
    int result = sqlite3_exec(pass->database, delete_sql, nullptr, nullptr, nullptr);
    return result ? result : SQLITE_DONE;
}
