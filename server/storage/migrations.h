/* The versions of the database format, as a sequence of migrations. docs/storage.md explains how to add a version. */
#pragma once

#include <sqlite3.h>

/* Upgrades `database` by one format version, inside the caller's transaction. Returns an SQLite result code. */
typedef int Migration(sqlite3 *database);

typedef struct {
    Migration *const *migrations; /* migrations[n] upgrades version n to n + 1; version 0 is an empty file */
    int version;                  /* the number of migrations */
} DatabaseFormat;

extern const DatabaseFormat CURRENT_DATABASE_FORMAT;

/* Upgrades `database` from `from_version` to the version of `format`, inside the caller's transaction. Returns an
 * SQLite result code. */
[[nodiscard]] int migrations_apply(DatabaseFormat format, sqlite3 *database, int from_version);
