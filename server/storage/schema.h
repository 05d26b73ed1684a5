/* The SQL that reads and writes rows. Every function returns an SQLite result code. */
#pragma once

#include <sqlite3.h>

#include "format/row.h"

/* The value of PRAGMA application_id in a Belfry database: "Belf" in ASCII. */
constexpr int SCHEMA_APPLICATION_ID = 0x42656c66;

/* The prepared statements for each table, indexed by RowKind. */
typedef struct {
    sqlite3_stmt *upsert[ROW_KIND_COUNT];
    sqlite3_stmt *delete_by_key[ROW_KIND_COUNT];
} RowStatements;

/* Prepares `statements` for the current columns of `database`, and finalises any that it already holds. `statements`
 * must be zeroed before the first call. */
[[nodiscard]] int schema_prepare_statements(sqlite3 *database, RowStatements *statements);

/* Runs `sql`, and stores the first column of its first row in `value`, which is unchanged if there is no row. */
[[nodiscard]] int schema_query_integer(sqlite3 *database, const char *sql, int64_t *value);

/* Runs `statement`, which must return no rows, and resets it. */
[[nodiscard]] int schema_run_statement(sqlite3_stmt *statement);

/* Inserts or replaces `row`, or deletes it if it has only its key. Returns SQLITE_CORRUPT if it has the wrong number
 * of cells. */
[[nodiscard]] int schema_write_row(const RowStatements *statements, const Row *row);

typedef void RowVisitor(sqlite3_context *call, int cell_count, sqlite3_value **cells);

/* Calls `visit` for each row of the table of `kind`. sqlite3_user_data(call) returns `context`. */
[[nodiscard]] int schema_visit_rows(sqlite3 *database, RowKind kind, RowVisitor *visit, void *context);
