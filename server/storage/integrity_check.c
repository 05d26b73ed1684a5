#include "storage/integrity_check.h"

#include <sys/stat.h>

#include "storage/schema.h"

/* Returns the size in bytes of the file at `path`, or 0 if it does not exist. */
static int64_t get_file_size(const char *path) {
    struct stat status;
    return stat(path, &status) ? 0 : status.st_size;
}

static gpointer run_check(gpointer path) {
    sqlite3 *database;
    int64_t is_intact = 0, page_size = 1;
    int result = sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
    if (!result)
        result = schema_query_integer(database, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)", &is_intact);
    if (!result) result = schema_query_integer(database, "PRAGMA page_size", &page_size);
    sqlite3_close(database);
    /* SQLite pads a truncated last page with zeros. A full disk can leave such a page, but the write-ahead log then
     * holds all of it. */
    if (get_file_size(path) % page_size && !get_file_size(sqlite3_filename_wal(path))) is_intact = false;
    return GINT_TO_POINTER(result || is_intact ? result : SQLITE_CORRUPT);
}

void integrity_check_start(IntegrityCheck *check, const char *path) {
    check->thread = g_thread_new("page check", run_check, (gpointer)path);
}

int integrity_check_wait(IntegrityCheck *check) {
    if (check->thread) check->result = GPOINTER_TO_INT(g_thread_join(g_steal_pointer(&check->thread)));
    return check->result;
}
