/* Moving objects between locations. object.h has the queries on containment. */
#pragma once

#include "core/world/world_state.h"

/* Moves `object` to the end of the contents of `destination`, or out of any location if that is nullptr, and logs
 * the move for undo. `object` must not be `destination`. If `destination` is inside `object`, as when a player is
 * sent to a room that they carry, `destination` is first moved to the location of `object`. */
void world_move_object(World *world, Object *object, Object *destination);

/* For core/world only: inserts `object`, which is in no list, into the contents of `location` after `previous`, or
 * first if that is nullptr. Does nothing if `location` is nullptr. Writes no undo entry and no dirty mark. */
void containment_link_object(World *world, Object *object, Object *location, Object *previous);

/* Returns the location that `object` had when World.last_arrival was `arrival`. A savepoint must have been open since
 * then. If `object` has moved, the cost is linear in the undo entries that follow its first move. */
const Object *world_get_past_location(const World *world, const Object *object, int64_t arrival);
