/* Conversion of objects and properties to and from rows. docs/storage.md specifies the columns.
 *
 * To restore a world, call world_new, then world_restore_row for every object row, then for every property row, and
 * then world_finish_restore. After a failure, the world can only be freed. */
#pragma once

#include "core/world/world_state.h"
#include "format/row.h"

/* Appends to `rows` a row for each object and property that changed since the last call. No savepoint may be open. */
void world_flush_changes(World *world, Buffer *rows);

/* Restores one ROW_OBJECT or ROW_PROPERTY. Returns false if `row` is corrupt. */
[[nodiscard]] bool world_restore_row(World *world, const Row *row);

/* Links the restored objects into their locations and applies table patches. If no row was restored, creates the root
 * and variables objects of a new world, which cannot fail. Returns false if the rows are inconsistent. */
bool world_finish_restore(World *world);
