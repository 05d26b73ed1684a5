#include "storage/store.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage/backup.h"
#include "storage/compaction.h"
#include "storage/integrity_check.h"
#include "storage/row_reader.h"

/* A backlog of this size starts a compaction pass. */
constexpr size_t COMPACTION_THRESHOLD_BYTES = 4 << 20;

/* The memory limits of a pass that the backlog or a load forces, and of a pass that store_begin_compaction starts. */
constexpr size_t MAX_FORCED_PASS_BYTES = 16 << 20;
constexpr size_t MAX_IDLE_PASS_BYTES = 256 << 10;

/* Each commit compacts MIN_STEP_ROW_COUNT rows, and one more for every COMMIT_BYTES_PER_STEP_ROW that it appends. Above
 * URGENT_BACKLOG_BYTES it compacts many more, which bounds the backlog. */
constexpr size_t MIN_STEP_ROW_COUNT = 128;
constexpr size_t COMMIT_BYTES_PER_STEP_ROW = 256;
constexpr size_t URGENT_BACKLOG_BYTES = 64 << 20;
constexpr size_t URGENT_COMMIT_BYTES_PER_STEP_ROW = 4;

/* The step size when the whole backlog is compacted in one transaction. */
constexpr size_t BULK_STEP_ROW_COUNT = 1 << 20;

constexpr int MAX_COMMIT_ATTEMPT_COUNT = 4;
constexpr int COMMIT_RETRY_DELAY_US = 250000;

struct Store {
    char *path;
    DatabaseFormat format; /* the format that a load migrates to */
    int file_version;      /* the format version of the file when it was opened */
    /* Holds the flock. It is closed after the database, because closing any descriptor of a file releases SQLite's
     * POSIX locks on that file. */
    int lock_descriptor;
    sqlite3 *database;
    RowStatements row_statements;
    sqlite3_stmt *begin_statement;
    sqlite3_stmt *append_statement;
    sqlite3_stmt *commit_statement;
    CompactionPass *compaction; /* the pass in progress, or nullptr */
    size_t backlog_bytes;       /* the size of the change log */
    bool is_loaded;             /* store_load has succeeded */
};

static int execute_sql(Store *store, const char *sql) {
    return sqlite3_exec(store->database, sql, nullptr, nullptr, nullptr);
}

/* Appends a message for the SQLite code `result` to `error`, and returns false. The system error comes from errno,
 * because a failed COMMIT does not set sqlite3_system_errno. */
static bool report_error(Store *store, const char *operation, int result, Buffer *error) {
    int primary_code = result & 0xff, system_error = errno;
    bool has_system_error = system_error && (primary_code == SQLITE_IOERR || primary_code == SQLITE_CANTOPEN);
    if (primary_code == SQLITE_CORRUPT || primary_code == SQLITE_NOTADB || primary_code == SQLITE_ERROR ||
        primary_code == SQLITE_MISMATCH)
        buffer_printf(error, "%s is damaged, and has been left as it is. Restore it from a backup.", store->path);
    else
        buffer_printf(error, "Cannot %s %s: %s%s%s. %s", operation, store->path, sqlite3_errstr(result),
                      has_system_error ? ": " : "", has_system_error ? g_strerror(system_error) : "",
                      primary_code == SQLITE_BUSY
                          ? "Close the program that is writing to it, and start the server again."
                          : "Check that the disk has free space, and that the file and its directory are writable.");
    return false;
}

/* A power failure during creation can leave a file with a zeroed header and a rollback journal, which SQLite then
 * uses to empty the file. */
static bool is_creation_interrupted(const Store *store, uint32_t first_word) {
    g_autofree char *journal_path = g_strconcat(store->path, "-journal", nullptr);
    return !first_word && g_file_test(journal_path, G_FILE_TEST_EXISTS);
}

/* Locks the file, and checks that it is empty or a Belfry database. The header is read directly, because SQLite may
 * write to a file merely by opening it. */
static bool lock_and_identify(Store *store, Buffer *error) {
    constexpr int APPLICATION_ID_OFFSET = 68; /* in SQLite's file header */
    store->lock_descriptor = open(store->path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (store->lock_descriptor < 0) {
        buffer_printf(error, "Cannot open %s for writing: %s. Fix that, or name another file with --db.", store->path,
                      g_strerror(errno));
        return false;
    }
    if (flock(store->lock_descriptor, LOCK_EX | LOCK_NB)) {
        buffer_printf(error, "Cannot use %s: %s. Stop that first, or name another file with --db.", store->path,
                      errno == EWOULDBLOCK ? "another server is using it" : g_strerror(errno));
        return false;
    }
    uint32_t header[APPLICATION_ID_OFFSET / 4 + 1] = {};
    struct stat status;
    if (!fstat(store->lock_descriptor, &status) && S_ISREG(status.st_mode) &&
        (pread(store->lock_descriptor, header, sizeof header, 0) == 0 ||
         GUINT32_FROM_BE(header[APPLICATION_ID_OFFSET / 4]) == SCHEMA_APPLICATION_ID ||
         is_creation_interrupted(store, header[0])))
        return true;
    buffer_printf(error, "%s is not a Belfry database, and has been left as it is. Name another file with --db.",
                  store->path);
    return false;
}

static int prepare_statements(Store *store) {
    int result = schema_prepare_statements(store->database, &store->row_statements);
    if (!result) result = sqlite3_prepare_v2(store->database, "BEGIN IMMEDIATE", -1, &store->begin_statement, nullptr);
    if (!result) result = sqlite3_prepare_v2(store->database, "COMMIT", -1, &store->commit_statement, nullptr);
    if (!result)
        result = sqlite3_prepare_v2(store->database, "INSERT INTO changes (rows) VALUES (?)", -1,
                                    &store->append_statement, nullptr);
    return result;
}

static int create_schema(Store *store) {
    int result = execute_sql(store, "BEGIN");
    if (!result) result = migrations_apply(store->format, store->database, 0);
    store->file_version = store->format.version;
    return result ? result : execute_sql(store, "COMMIT");
}

static bool open_connection(Store *store, Buffer *error) {
    /* The path is made absolute, or SQLite would interpret ":memory:" and "file:" instead of opening the locked
     * file. */
    g_autofree char *absolute_path = realpath(store->path, nullptr);
    int result = absolute_path ? sqlite3_open_v2(absolute_path, &store->database,
                                                 SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr)
                               : SQLITE_CANTOPEN;
    int64_t version = 0;
    /* Until the file has passed its integrity check, closing it must not run a checkpoint. */
    if (!result) result = sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    if (!result)
        result =
            execute_sql(store, "PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF; PRAGMA busy_timeout = 1000;");
    if (!result) result = schema_query_integer(store->database, "PRAGMA user_version", &version);
    if (version > store->format.version) {
        buffer_printf(
            error, "%s has format %d, from a newer Belfry; this one reads up to format %d. It has been left as it is.",
            store->path, (int)version, store->format.version);
        return false;
    }
    if (version < 0) result = SQLITE_CORRUPT;
    store->file_version = (int)version;
    if (!result && !version) result = create_schema(store);
    if (!result) result = prepare_statements(store);
    return !result || report_error(store, "open", result, error);
}

Store *store_open_with_format(const char *path, DatabaseFormat format, Buffer *error) {
    Store *store = g_new0(Store, 1);
    store->format = format;
    store->path = g_strdup(path);
    if (lock_and_identify(store, error) && open_connection(store, error)) return store;
    store_close(store);
    return nullptr;
}

void store_close(Store *store) {
    compaction_pass_free(store->compaction);
    for (sqlite3_stmt *statement; store->database && (statement = sqlite3_next_stmt(store->database, nullptr));)
        sqlite3_finalize(statement);
    sqlite3_close(store->database);
    if (store->lock_descriptor >= 0) close(store->lock_descriptor);
    g_free(store->path);
    g_free(store);
}

bool store_has_backlog(const Store *store) { return store->backlog_bytes; }
bool store_is_compacting(const Store *store) { return store->compaction; }

static void begin_pass(Store *store, size_t max_memory_bytes) {
    if (!store->compaction && store->backlog_bytes)
        store->compaction = compaction_pass_new(store->database, &store->row_statements, max_memory_bytes);
}

void store_begin_compaction(Store *store) { begin_pass(store, MAX_IDLE_PASS_BYTES); }

/* Advances the current pass, if there is one. If the pass finishes, adds the size of its blobs to `compacted_bytes`. */
static int run_compaction_step(Store *store, size_t row_count, size_t *compacted_bytes) {
    int result = store->compaction ? compaction_pass_step(store->compaction, row_count) : SQLITE_OK;
    if (result != SQLITE_DONE) return result;
    size_t read_bytes = compaction_pass_get_read_bytes(store->compaction);
    /* A pass that reads nothing shows that the change log is empty, which another program may have caused. */
    *compacted_bytes += read_bytes ? read_bytes : store->backlog_bytes;
    g_clear_pointer(&store->compaction, compaction_pass_free);
    return SQLITE_OK;
}

static int compact_backlog(Store *store, size_t *compacted_bytes) {
    int result = SQLITE_OK;
    while (!result && *compacted_bytes < store->backlog_bytes) {
        begin_pass(store, MAX_FORCED_PASS_BYTES);
        result = run_compaction_step(store, BULK_STEP_ROW_COUNT, compacted_bytes);
    }
    return result;
}

/* Commits and returns true if `result` is SQLITE_OK. If it is not, or the commit fails, rolls back, abandons the
 * compaction pass, and appends a message to `error`. */
static bool end_transaction(Store *store, int result, const char *operation, size_t compacted_bytes, Buffer *error) {
    if (!result) result = schema_run_statement(store->commit_statement);
    if (!result) {
        store->backlog_bytes -= MIN(compacted_bytes, store->backlog_bytes);
        return true;
    }
    report_error(store, operation, result, error);
    execute_sql(store, "ROLLBACK");
    g_clear_pointer(&store->compaction, compaction_pass_free);
    return false;
}

/* Begins a transaction, in which it checks, compacts, migrates and reads the database. The caller ends the
 * transaction. Returns an SQLite result code. */
static int read_all_rows(Store *store, StoreReader reader) {
    int64_t backlog_bytes = 0;
    size_t compacted_bytes = 0;
    int result = schema_run_statement(store->begin_statement);
    if (result) return result;
    IntegrityCheck check;
    integrity_check_start(&check, sqlite3_db_filename(store->database, "main"));
    result =
        schema_query_integer(store->database, "SELECT total(length(CAST(rows AS BLOB))) FROM changes", &backlog_bytes);
    store->backlog_bytes = (size_t)backlog_bytes;
    bool needs_migration = store->file_version < store->format.version;
    /* Nothing may be written until the file has passed its integrity check. */
    if (!result && (backlog_bytes || needs_migration)) result = integrity_check_wait(&check);
    if (!result) result = compact_backlog(store, &compacted_bytes);
    if (!result && needs_migration) {
        result = migrations_apply(store->format, store->database, store->file_version);
        if (!result) result = schema_prepare_statements(store->database, &store->row_statements);
    }
    if (!result) result = row_reader_read_all(store->database, reader.handle_row, reader.context);
    if (!result && !reader.handle_end(reader.context)) result = SQLITE_CORRUPT;
    int check_result = integrity_check_wait(&check);
    return result ? result : check_result;
}

bool store_inspect(const char *path, const char *display_name, StoreReader reader, Buffer *error) {
    Store *store = store_open(path, error);
    if (!store) return false;
    g_free(store->path);
    store->path = g_strdup(display_name);
    int result = read_all_rows(store, reader);
    if (result) report_error(store, "load", result, error);
    store_close(store);
    return !result;
}

/* Copies the database to PATH.format-N before a migration, so that the operator can return to the older Belfry. */
static bool back_up_old_format(const Store *store, Buffer *error) {
    g_autofree char *target_path = g_strdup_printf("%s.format-%d", store->path, store->file_version);
    g_autofree char *temporary_path = backup_write_temporary(store->path, target_path, error);
    if (!temporary_path) return false;
    unlink(target_path);
    if (backup_commit(temporary_path, target_path, error)) return true;
    backup_discard(temporary_path);
    return false;
}

bool store_load(Store *store, StoreReader reader, Buffer *error) {
    assert(!store->is_loaded);
    if (store->file_version < store->format.version && !back_up_old_format(store, error)) return false;
    int result = read_all_rows(store, reader);
    if (!end_transaction(store, result, "load", store->backlog_bytes, error)) return false;
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
    /* Switching to WAL mode writes to a file that is in another mode, such as a backup, so it must follow the
     * checks. */
    result = execute_sql(store, "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216;");
    /* The game is in memory and the kernel caches the file, so SQLite needs to cache only the pages of one commit. */
    if (!result) result = execute_sql(store, "PRAGMA cache_size = 32; PRAGMA shrink_memory;");
    store->is_loaded = !result;
    return !result || report_error(store, "open", result, error);
}

static bool try_commit(Store *store, Slice changes, Buffer *error) {
    size_t compacted_bytes = 0;
    int result = schema_run_statement(store->begin_statement);
    bool is_urgent = store->backlog_bytes > URGENT_BACKLOG_BYTES;
    size_t bytes_per_row = is_urgent ? URGENT_COMMIT_BYTES_PER_STEP_ROW : COMMIT_BYTES_PER_STEP_ROW;
    if (!result)
        result = run_compaction_step(store, MIN_STEP_ROW_COUNT + changes.length / bytes_per_row, &compacted_bytes);
    if (!result && changes.length)
        result = sqlite3_bind_blob64(store->append_statement, 1, changes.data, changes.length, SQLITE_STATIC);
    if (!result && changes.length) result = schema_run_statement(store->append_statement);
    return end_transaction(store, result, "write to", compacted_bytes, error);
}

bool store_commit(Store *store, Slice changes, Buffer *error) {
    assert(store->is_loaded);
    size_t error_length = error->length;
    for (int attempt = 1; !try_commit(store, changes, error); attempt++) {
        if (attempt == MAX_COMMIT_ATTEMPT_COUNT) return false;
        error->length = error_length;
        g_usleep(COMMIT_RETRY_DELAY_US);
    }
    store->backlog_bytes += changes.length;
    if (store->backlog_bytes > COMPACTION_THRESHOLD_BYTES) begin_pass(store, MAX_FORCED_PASS_BYTES);
    return true;
}

bool store_compact_all(Store *store, Buffer *error) {
    assert(store->is_loaded);
    size_t compacted_bytes = 0;
    int result = schema_run_statement(store->begin_statement);
    if (!result) result = compact_backlog(store, &compacted_bytes);
    return end_transaction(store, result, "write to", compacted_bytes, error);
}
