#include "storage/schema.h"

static const struct {
    const char *name;
    const char *key_condition;
} TABLES[ROW_KIND_COUNT] = {
    [ROW_OBJECT] = {"objects", "id = ?"},
    [ROW_PROPERTY] = {"properties", "object = ? AND name = ?"},
    [ROW_TIMER] = {"timers", "id = ?"},
    [ROW_FILE] = {"files", "path = ?"},
};

/* Replaces `*statement` with one compiled from `sql`, and empties `sql`. */
static int prepare_statement(sqlite3 *database, Buffer *sql, sqlite3_stmt **statement) {
    sqlite3_finalize(*statement);
    int result = sqlite3_prepare_v2(database, buffer_get_string(sql), -1, statement, nullptr);
    sql->length = 0;
    return result;
}

/* Appends to `sql` each column name of the table of `kind`, formatted with `name_format`, and a closing parenthesis.
 * The columns are read from the file, so that the change log of an older format can be compacted before its
 * migration. */
static int append_column_list(sqlite3 *database, RowKind kind, const char *name_format, Buffer *sql) {
    g_autofree char *select_sql = g_strconcat("SELECT * FROM ", TABLES[kind].name, nullptr);
    sqlite3_stmt *select;
    int result = sqlite3_prepare_v2(database, select_sql, -1, &select, nullptr);
    for (int column = 0; column < sqlite3_column_count(select); column++) {
        char *name = sqlite3_mprintf(name_format, sqlite3_column_name(select, column));
        buffer_printf(sql, "%s%s", column ? ", " : "", name);
        sqlite3_free(name);
    }
    sqlite3_finalize(select);
    buffer_append_byte(sql, ')');
    return result;
}

int schema_prepare_statements(sqlite3 *database, RowStatements *statements) {
    g_auto(Buffer) sql = {};
    int result = SQLITE_OK;
    for (RowKind kind = 0; kind < ROW_KIND_COUNT && !result; kind++) {
        buffer_printf(&sql, "DELETE FROM %s WHERE %s", TABLES[kind].name, TABLES[kind].key_condition);
        result = prepare_statement(database, &sql, &statements->delete_by_key[kind]);
        buffer_printf(&sql, "INSERT OR REPLACE INTO %s VALUES (", TABLES[kind].name);
        if (!result) result = append_column_list(database, kind, "?", &sql);
        if (!result) result = prepare_statement(database, &sql, &statements->upsert[kind]);
    }
    return result;
}

int schema_query_integer(sqlite3 *database, const char *sql, int64_t *value) {
    sqlite3_stmt *statement;
    int result = sqlite3_prepare_v2(database, sql, -1, &statement, nullptr);
    if (result) return result;
    if (sqlite3_step(statement) == SQLITE_ROW) *value = sqlite3_column_int64(statement, 0);
    return sqlite3_finalize(statement);
}

int schema_run_statement(sqlite3_stmt *statement) {
    sqlite3_step(statement);
    return sqlite3_reset(statement);
}

static int bind_cell(sqlite3_stmt *statement, int index, const Cell *cell) {
    switch (cell->type) {
    case CELL_INTEGER: return sqlite3_bind_int64(statement, index, cell->integer);
    case CELL_REAL: return sqlite3_bind_double(statement, index, cell->real);
    case CELL_TEXT:
        return sqlite3_bind_text64(statement, index, cell->bytes.data, cell->bytes.length, SQLITE_STATIC, SQLITE_UTF8);
    default: return sqlite3_bind_blob64(statement, index, cell->bytes.data, cell->bytes.length, SQLITE_STATIC);
    }
}

int schema_write_row(const RowStatements *statements, const Row *row) {
    bool is_deletion = row->cell_count == row_get_key_cell_count(row->kind);
    sqlite3_stmt *statement = is_deletion ? statements->delete_by_key[row->kind] : statements->upsert[row->kind];
    int result = row->cell_count == sqlite3_bind_parameter_count(statement) ? SQLITE_OK : SQLITE_CORRUPT;
    for (int i = 0; i < row->cell_count && !result; i++) result = bind_cell(statement, i + 1, &row->cells[i]);
    return result ? result : schema_run_statement(statement);
}

static void finish_aggregate(sqlite3_context *) {}

/* `visit` runs as the step of an aggregate function, which takes a third less time than returning each row. */
int schema_visit_rows(sqlite3 *database, RowKind kind, RowVisitor *visit, void *context) {
    g_auto(Buffer) sql = {};
    buffer_append_string(&sql, "SELECT visit(");
    int result = append_column_list(database, kind, "\"%w\"", &sql);
    buffer_printf(&sql, " FROM %s", TABLES[kind].name);
    if (!result)
        result = sqlite3_create_function(database, "visit", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, context, nullptr,
                                         visit, finish_aggregate);
    if (!result) result = sqlite3_exec(database, buffer_get_string(&sql), nullptr, nullptr, nullptr);
    sqlite3_create_function(database, "visit", -1, SQLITE_UTF8, nullptr, nullptr, nullptr, nullptr);
    return result;
}
