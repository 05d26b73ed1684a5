/* Creating, destroying and freeing objects. Every change is logged for undo, except garbage collection. These functions
 * run no scripts; game/runtime does that. */
#pragma once

#include "core/world/world_state.h"

/* Creates an object with a new id, no properties and no location. `flags` is a combination of ObjectFlags. */
Object *world_create_object(World *world, Object *prototype, Zone zone, unsigned flags);

/* Makes the destroyed object with `id` exist again. If it has not been collected, it keeps its properties, and
 * `prototype`, `zone` and `flags` are ignored; otherwise it is created from those. */
Object *world_revive_object(World *world, ObjectId id, Object *prototype, Zone zone, unsigned flags);

/* Removes `object` from its location and marks it destroyed. It must exist and contain nothing. It stays readable until
 * it is unpinned and collected. */
void world_destroy_object(World *world, Object *object);

/* Frees the destroyed objects that are not pinned, which invalidates pointers to them. No savepoint may be open. */
void world_collect_garbage(World *world);

/* Transfers `object` to `zone`. Its properties stay charged to their current zones. */
void world_set_zone(World *world, Object *object, Zone zone);
