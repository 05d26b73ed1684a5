/* The compass direction that a being faces, and the relative directions forward, back, left and right. */
#pragma once

#include "core/world/world_state.h"

/* A compass direction, in eighths of a turn clockwise from north. */
typedef int Bearing;
constexpr Bearing BEARING_COUNT = 8;
constexpr Bearing NO_BEARING = -1;

/* Returns the bearing of a direction such as "north" or "ne", or NO_BEARING if `direction` is not a compass
 * direction. */
Bearing bearing_from_direction(Slice direction);

/* Returns the direction name of `bearing` modulo BEARING_COUNT. `bearing` must not be negative. */
Slice bearing_get_name(Bearing bearing);

/* Returns the bearing that `being` faces: north, unless its `facing` property holds another compass direction. */
Bearing facing_get_bearing(const Object *being);

/* Returns the compass direction that the relative direction `word`, such as "forward" or "left", means for `being`.
 * Returns an empty slice for any other word. */
Slice facing_resolve_direction(const Object *being, Slice word);

/* Returns the exit in `direction` of the room that contains `being`, or nullptr. `direction` is resolved as a
 * relative direction only if no exit has that name. */
Object *facing_find_exit(const World *world, const Object *being, Slice direction);

/* Turns `being` to the direction of `exit`, if that is a compass direction. */
void facing_turn_to_exit(World *world, Object *being, const Object *exit);
