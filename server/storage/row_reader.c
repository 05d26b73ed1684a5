#include "storage/row_reader.h"

#include <errno.h>

#include "storage/schema.h"

constexpr int BATCH_COUNT = 8;
constexpr int ROWS_PER_BATCH = 2048;
constexpr size_t STRING_CHUNK_BYTES = 32768;

/* The unit of transfer between the two threads. A batch that is not full is the last one. */
typedef struct {
    int row_count;
    GStringChunk *strings; /* owns the text and the blobs of `rows` */
    Row rows[ROWS_PER_BATCH];
} Batch;

typedef struct {
    sqlite3 *database;
    GAsyncQueue *empty_batches;  /* to the reading thread */
    GAsyncQueue *filled_batches; /* from the reading thread */
    RowKind kind;                /* of the table that is being read */
    Batch *current_batch;        /* the batch that is being filled */
    int result;                  /* an SQLite result code */
    int system_error;            /* the reading thread's errno */
} RowReader;

static Batch *allocate_batch() {
    Batch *batch = g_new(Batch, 1);
    batch->strings = g_string_chunk_new(STRING_CHUNK_BYTES);
    return batch;
}

static void free_batch(gpointer batch) {
    g_string_chunk_free(((Batch *)batch)->strings);
    g_free(batch);
}

static void begin_batch(RowReader *reader) {
    reader->current_batch = g_async_queue_pop(reader->empty_batches);
    reader->current_batch->row_count = 0;
    g_string_chunk_clear(reader->current_batch->strings);
}

/* Writes to `cell` in place: returning a Cell and copying it costs a sixth of a large game's boot time. */
static void read_cell(sqlite3_value *value, Cell *cell, GStringChunk *strings) {
    int type = sqlite3_value_type(value);
    cell->type = type == SQLITE_INTEGER ? CELL_INTEGER
                 : type == SQLITE_FLOAT ? CELL_REAL
                 : type == SQLITE_TEXT  ? CELL_TEXT
                                        : CELL_BLOB;
    cell->integer = type == SQLITE_INTEGER ? sqlite3_value_int64(value) : 0;
    cell->real = type == SQLITE_FLOAT ? sqlite3_value_double(value) : 0;
    const char *bytes = cell->type >= CELL_TEXT ? sqlite3_value_blob(value) : nullptr;
    cell->bytes.length = bytes ? (size_t)sqlite3_value_bytes(value) : 0;
    cell->bytes.data = bytes ? g_string_chunk_insert_len(strings, bytes, (gssize)cell->bytes.length) : "";
}

static void read_row(sqlite3_context *call, int column_count, sqlite3_value **values) {
    RowReader *reader = sqlite3_user_data(call);
    Batch *batch = reader->current_batch;
    Row *row = &batch->rows[batch->row_count++];
    row->kind = reader->kind;
    row->cell_count = MIN(column_count, MAX_ROW_CELL_COUNT);
    for (int i = 0; i < row->cell_count; i++) read_cell(values[i], &row->cells[i], batch->strings);
    if (batch->row_count < ROWS_PER_BATCH) return;
    g_async_queue_push(reader->filled_batches, batch);
    begin_batch(reader);
}

static gpointer read_tables(gpointer data) {
    RowReader *reader = data;
    begin_batch(reader);
    for (; !reader->result && reader->kind < ROW_KIND_COUNT; reader->kind++)
        reader->result = schema_visit_rows(reader->database, reader->kind, read_row, reader);
    reader->system_error = errno;
    g_async_queue_push(reader->filled_batches, reader->current_batch);
    return nullptr;
}

int row_reader_read_all(sqlite3 *database, RowHandler *handle_row, void *context) {
    g_autoptr(GAsyncQueue) empty_batches = g_async_queue_new_full(free_batch), filled_batches = g_async_queue_new();
    for (int i = 0; i < BATCH_COUNT; i++) g_async_queue_push(empty_batches, allocate_batch());
    RowReader reader = {.database = database, .empty_batches = empty_batches, .filled_batches = filled_batches};
    GThread *thread = g_thread_new("scan", read_tables, &reader);
    bool is_valid = true;
    for (bool has_more = true; has_more;) {
        Batch *batch = g_async_queue_pop(filled_batches);
        for (int i = 0; is_valid && i < batch->row_count; i++) is_valid = handle_row(context, &batch->rows[i]);
        has_more = batch->row_count == ROWS_PER_BATCH;
        g_async_queue_push(empty_batches, batch);
    }
    g_thread_join(thread);
    errno = reader.system_error;
    return is_valid ? reader.result : SQLITE_CORRUPT;
}
