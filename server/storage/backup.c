#include "storage/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "storage/schema.h"

constexpr int BUSY_TIMEOUT_MS = 10000;

/* Appends a message for the current errno to `error`, and returns false. */
static bool report_system_error(const char *operation, const char *path, Buffer *error) {
    buffer_printf(error, "Cannot %s %s: %s.", operation, path, g_strerror(errno));
    return false;
}

/* Opens the database at `path`, and returns an SQLite result code. Closing the last connection checkpoints and
 * deletes the write-ahead log; that is allowed only if this connection created the log, which is then empty. */
static int open_source(const char *path, sqlite3 **source) {
    g_autofree char *wal_path = g_strconcat(path, "-wal", nullptr);
    int has_wal = g_file_test(wal_path, G_FILE_TEST_EXISTS);
    int result = sqlite3_open_v2(path, source, SQLITE_OPEN_READWRITE, nullptr);
    if (!result) result = sqlite3_db_config(*source, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_wal, nullptr);
    return result ? result : sqlite3_busy_timeout(*source, BUSY_TIMEOUT_MS);
}

static bool copy_database(const char *database_path, const char *temporary_path, Buffer *error) {
    g_autofree char *path = realpath(database_path, nullptr);
    if (!path) return report_system_error("read", database_path, error);
    sqlite3 *source;
    int64_t application_id = 0;
    int result = open_source(path, &source);
    if (!result) result = schema_query_integer(source, "PRAGMA application_id", &application_id);
    if (!result && application_id != SCHEMA_APPLICATION_ID) result = SQLITE_NOTADB;
    char *vacuum_sql = sqlite3_mprintf("VACUUM INTO %Q", temporary_path);
    if (!result) result = sqlite3_exec(source, vacuum_sql, nullptr, nullptr, nullptr);
    sqlite3_free(vacuum_sql);
    if (result == SQLITE_NOTADB)
        buffer_printf(error, "%s is not a Belfry database.", database_path);
    else if (result)
        buffer_printf(error, "Cannot copy %s: %s.", database_path, sqlite3_errstr(result));
    sqlite3_close(source);
    return !result;
}

char *backup_write_temporary(const char *database_path, const char *target_path, Buffer *error) {
    g_autofree char *absolute_path = g_canonicalize_filename(target_path, nullptr);
    g_autofree char *temporary_path = g_strconcat(absolute_path, BACKUP_TEMPORARY_INFIX "XXXXXX", nullptr);
    int descriptor = g_mkstemp_full(temporary_path, O_WRONLY | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        report_system_error("write", target_path, error);
        return nullptr;
    }
    close(descriptor);
    if (copy_database(database_path, temporary_path, error)) return g_steal_pointer(&temporary_path);
    backup_discard(temporary_path);
    return nullptr;
}

static bool sync_path(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool is_synced = descriptor >= 0 && !fsync(descriptor);
    if (descriptor >= 0) close(descriptor);
    return is_synced;
}

bool backup_check_target_unused(const char *target_path, Buffer *error) {
    if (!g_file_test(target_path, G_FILE_TEST_EXISTS)) return true;
    buffer_printf(error, "%s exists already, and has been left as it is.", target_path);
    return false;
}

bool backup_commit(const char *temporary_path, const char *target_path, Buffer *error) {
    g_autofree char *directory = g_path_get_dirname(temporary_path);
    if (!backup_check_target_unused(target_path, error)) return false;
    if (sync_path(temporary_path) && !rename(temporary_path, target_path) && sync_path(directory)) return true;
    return report_system_error("write", target_path, error);
}

void backup_discard(const char *temporary_path) { unlink(temporary_path); }
