/* Incremental saving of large tables. A write inside a large table is saved as a patch: a property row of its own, with
 * the key path to the entry and the entry's new value. Once a table reaches its patch limit, it is saved in full and
 * its patches are deleted. docs/storage.md specifies the format. For core/world only. */
#pragma once

#include "core/world/world_state.h"

/* The cells of a property row: object, name, value and quota zone. */
constexpr int PROPERTY_ROW_CELL_COUNT = 4;

/* Queues a patch for the entry `key` of `table`. Returns false if the whole property must be saved instead. */
[[nodiscard]] bool patches_record_write(World *world, Table *table, Value key);

/* Queues the deletion of all patches of `root`. Call it before `root` is saved in full or removed from its property. */
void patches_discard(World *world, Table *root);

/* Appends the queued patches to `rows`. It can mark properties dirty, so call it before writing those. */
void patches_write_pending(World *world, Buffer *rows);

/* Appends the queued deletions to `rows`. Writing a property queues deletions, so call it after writing those. */
void patches_write_deletions(World *world, Buffer *rows);

/* Returns whether the stored property name `name` is that of a patch. */
bool patches_is_patch_name(Slice name);

/* Queues the stored patch row `name` of `object` in World.pending_patches, to be applied once all rows have been
 * restored. Returns false if the patch number in `name` is invalid. */
[[nodiscard]] bool patches_restore_row(World *world, ObjectId object, Slice name, Slice packed, Zone quota_zone);

/* Drops all queued patches and deletions. */
void patches_clear(World *world);
