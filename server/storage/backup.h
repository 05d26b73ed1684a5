/* Copying a database, which a running server may be writing to. A backup is written to a temporary file, and then
 * either committed under its final name or discarded. On failure, a function appends a message to `error`. */
#pragma once

#include "base/buffer.h"

/* The name of a temporary file is that of its target, then this string, then six random characters. */
#define BACKUP_TEMPORARY_INFIX ".partial-"

/* Returns false if a file already exists at `target_path`. */
[[nodiscard]] bool backup_check_target_unused(const char *target_path, Buffer *error);

/* Copies a consistent snapshot of the database to a temporary file, with mode 0600, in the directory of `target_path`.
 * Returns the path of that file, which the caller frees, or nullptr on failure. */
[[nodiscard]] char *backup_write_temporary(const char *database_path, const char *target_path, Buffer *error);

/* Syncs the temporary file and then renames it, so a file at `target_path` is always complete. Fails if `target_path`
 * exists. */
[[nodiscard]] bool backup_commit(const char *temporary_path, const char *target_path, Buffer *error);

/* Deletes the temporary file. */
void backup_discard(const char *temporary_path);
