/* Runs SQLite's quick_check, which detects corruption that reading every row would miss. It takes about as long as
 * reading the rows, so it runs concurrently, on its own thread and connection. */
#pragma once

#include <glib.h>

typedef struct {
    GThread *thread; /* nullptr once it has been joined */
    int result;      /* an SQLite result code; valid once `thread` is nullptr */
} IntegrityCheck;

/* Starts the check. `path` must come from sqlite3_db_filename, of a connection that stays open until the check ends. */
void integrity_check_start(IntegrityCheck *check, const char *path);

/* Waits for the check, and returns SQLITE_OK if the file is intact. Call it at least once, to join the thread. */
[[nodiscard]] int integrity_check_wait(IntegrityCheck *check);
