#include "storage/migrations.h"

#include <assert.h>

#include "storage/schema.h"

static int create_tables(sqlite3 *database) {
    return sqlite3_exec(
        database,
        "CREATE TABLE objects (id INTEGER PRIMARY KEY, prototype INTEGER NOT NULL, location INTEGER NOT NULL,"
        " arrival INTEGER NOT NULL, zone INTEGER NOT NULL, flags INTEGER NOT NULL);"
        "CREATE TABLE properties (object INTEGER, name TEXT, value NOT NULL, payer INTEGER NOT NULL,"
        " PRIMARY KEY (object, name)) WITHOUT ROWID;"
        "CREATE TABLE timers (id INTEGER PRIMARY KEY, due INTEGER NOT NULL, zone INTEGER NOT NULL,"
        " object INTEGER NOT NULL, work BLOB NOT NULL);"
        "CREATE TABLE files (path TEXT PRIMARY KEY, text TEXT NOT NULL);"
        "CREATE TABLE changes (sequence INTEGER PRIMARY KEY, rows BLOB NOT NULL);",
        nullptr, nullptr, nullptr);
}

/* Append only: existing databases depend on the position and the effect of each migration. */
static Migration *const MIGRATIONS[] = {create_tables};

const DatabaseFormat CURRENT_DATABASE_FORMAT = {MIGRATIONS, G_N_ELEMENTS(MIGRATIONS)};

int migrations_apply(DatabaseFormat format, sqlite3 *database, int from_version) {
    assert(from_version >= 0 && from_version <= format.version);
    int result = SQLITE_OK;
    for (int version = from_version; !result && version < format.version; version++)
        result = format.migrations[version](database);
    g_autofree char *pragma_sql =
        g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d", SCHEMA_APPLICATION_ID, format.version);
    return result ? result : sqlite3_exec(database, pragma_sql, nullptr, nullptr, nullptr);
}
