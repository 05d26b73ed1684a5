/* Reads all rows at startup. SQLite takes longer to read them than the engine takes to build objects from them, so
 * the two run concurrently. */
#pragma once

#include <sqlite3.h>

#include "format/row.h"

/* Receives one row, which is valid only during the call. Returns false if the row is corrupt. */
typedef bool RowHandler(void *context, const Row *row);

/* Calls `handle_row` on the calling thread for every row, in the order of RowKind, while another thread uses
 * `database`. Returns an SQLite result code: SQLITE_CORRUPT if `handle_row` returned false, after which it is not
 * called again. */
[[nodiscard]] int row_reader_read_all(sqlite3 *database, RowHandler *handle_row, void *context);
