/* Chooses and stores positions for bodies that are placed directly, and not by the physics step. */
#pragma once

#include "core/space/collision_world_state.h"

/* The spacing of the positions that placement and pathfinding try. */
constexpr Length PLACEMENT_GRID_SPACING = METRE / 2;

/* Moves `body` so that its bounds are `bounds`, zeroes its velocity, and stores both. */
void body_place_at(CollisionWorld *collision_world, Body *body, Box bounds);

/* Call after `object` has moved out of `origin`, which may be nullptr. Clears its position if it left a room with a
 * size. If it entered such a room, places it beside its previous holder, or at the exit that leads back. */
void body_place_after_move(World *world, Object *object, Object *origin);

/* Places `body` on top of `target`, as close as possible to `preferred`. Returns false if it does not fit. */
[[nodiscard]] bool body_place_on_top(CollisionWorld *collision_world, Body *body, const Body *target, Box preferred);

/* Places `object`, which has fallen through a hole, under the ceiling of its new room. It keeps the horizontal
 * position and vertical velocity of `previous`, its body in the room above. Returns false if it has no body here. */
bool body_place_under_ceiling(World *world, Object *object, const Body *previous);
