/* Records which rooms each player has visited.
 *
 * A room gets a sequential number when a player first leaves it, and each player has a bitmap of those numbers, 64
 * bits to a property. Leaving a visited room writes nothing, and leaving any other numbered room writes one integer. */
#pragma once

#include "core/world/world_state.h"

/* Call when `player` leaves `room`. The room that a player is in needs no record. */
void explored_rooms_add(World *world, Object *player, Object *room);

bool explored_rooms_contains(World *world, const Object *player, const Object *room);
