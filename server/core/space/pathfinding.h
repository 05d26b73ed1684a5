/* Moves a being within a room.
 *
 * Players name objects and not coordinates, so a being walks automatically to whatever it acts on: over level ground
 * and low steps, around solids, and never off an edge unless asked to. Walking takes no game time. Each function
 * returns false if it finds no path. Otherwise it has stored the being's position, and recorded the trigger volumes
 * on the path. */
#pragma once

#include "core/space/collision_world_state.h"

/* Walks until `target` is within arm's reach. If `push_heading` is not zero, the being stands behind `target` for a
 * push in that direction, or at least out of its path. */
[[nodiscard]] bool walk_into_reach(CollisionWorld *collision_world, Body *being, const Body *target,
                                   Point push_heading);

/* Walks until the being's centre is over `destination`, whose height is ignored. */
[[nodiscard]] bool walk_to_point(CollisionWorld *collision_world, Body *being, Point destination);

/* Walks to `target` and climbs onto its top, which may be up to `max_climb_height` above or below the being's feet. */
[[nodiscard]] bool walk_and_climb_onto(CollisionWorld *collision_world, Body *being, const Body *target,
                                       Length max_climb_height);

/* Walks over the nearest edge. If `climbs_down`, the being is lowered to the ground; otherwise it is left to fall. */
[[nodiscard]] bool walk_off_edge(CollisionWorld *collision_world, Body *being, bool climbs_down);
