/* The game's SQLite database. A commit appends one turn's change set to the change log as a single blob, which is
 * cheap. The log is compacted into ordinary tables later, a step at a time. docs/storage.md specifies the format.
 *
 * Call store_open, then store_load once, then store_commit and the compaction functions, then store_close. One thread
 * at a time may use a Store. On failure, a function appends a message to `error`. */
#pragma once

#include "format/row.h"
#include "storage/migrations.h"

typedef struct Store Store;

/* Opens and locks the database at `path`, and creates it in `format` if it does not exist. Returns nullptr, and leaves
 * the file unmodified, if it is locked, is not a Belfry database, or has a newer format. */
[[nodiscard]] Store *store_open_with_format(const char *path, DatabaseFormat format, Buffer *error);

[[nodiscard]] static inline Store *store_open(const char *path, Buffer *error) {
    return store_open_with_format(path, CURRENT_DATABASE_FORMAT, error);
}

/* Receives the rows of a load. Either callback returns false to report that the database is corrupt. */
typedef struct {
    void *context;
    bool (*handle_row)(void *context, const Row *row); /* `row` is valid only during the call */
    bool (*handle_end)(void *context);                 /* runs after the last row */
} StoreReader;

/* Compacts the change log, migrates an older format, and passes every row to `reader` in the order of RowKind. If the
 * database is corrupt, or `reader` reports that it is, it is left unmodified. */
[[nodiscard]] bool store_load(Store *store, StoreReader reader, Buffer *error);

/* Opens the database at `path`, passes its rows to `reader`, and closes it without committing. Load errors call the
 * file `display_name`, so that a temporary copy can be reported under the name of its original. */
[[nodiscard]] bool store_inspect(const char *path, const char *display_name, StoreReader reader, Buffer *error);

/* Appends the change set `changes`, which may be empty, and returns once it is on disk. Also runs one step of the
 * compaction pass in progress, if any. A failed commit is retried a few times before it is reported. */
[[nodiscard]] bool store_commit(Store *store, Slice changes, Buffer *error);

/* Returns whether the change log has rows that have not been compacted. */
bool store_has_backlog(const Store *store);

/* Returns whether a compaction pass is in progress. */
bool store_is_compacting(const Store *store);

/* Starts a small compaction pass, unless one is in progress or there is no backlog. Commits advance it. Without this
 * call, a large pass starts once the backlog reaches a threshold. */
void store_begin_compaction(Store *store);

/* Compacts the whole change log in one transaction. */
[[nodiscard]] bool store_compact_all(Store *store, Buffer *error);

/* Closes the database and frees `store`. The next store_load compacts any remaining backlog. */
void store_close(Store *store);
