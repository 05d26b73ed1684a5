/* Compaction moves rows from the change log (the blobs in the table `changes`) into their own tables. A pass reads a
 * run of blobs, keeps only the last row for each key, writes those rows, and then deletes the blobs. A crash before
 * that loses nothing, because the pass starts again from the blobs. */
#pragma once

#include "storage/schema.h"

typedef struct CompactionPass CompactionPass;

/* Returns a pass over the oldest blobs, which stops reading once it uses `max_memory_bytes`. `database` and
 * `statements` must outlive it. */
[[nodiscard]] CompactionPass *compaction_pass_new(sqlite3 *database, const RowStatements *statements,
                                                  size_t max_memory_bytes);

/* Frees `pass`, which may be nullptr or unfinished. */
void compaction_pass_free(CompactionPass *pass);

/* Does about as much work as writing `row_count` rows, inside the caller's transaction. Returns SQLITE_OK if work
 * remains, SQLITE_DONE if the pass is finished, or an error code. After an error or a rollback, the pass can only be
 * freed. */
[[nodiscard]] int compaction_pass_step(CompactionPass *pass, size_t row_count);

/* Returns the total size of the blobs that `pass` has read. */
size_t compaction_pass_get_read_bytes(const CompactionPass *pass);
