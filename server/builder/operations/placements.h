/* What a zone has placed on players: the properties that its quota pays for, its scripts, and its timers that run on a
 * player. Each function covers offline players too. */
#pragma once

#include "game/session/game_state.h"

/* Appends a line to `out` for each placement of `zone` on `player`, or on all players if `player` is nullptr. Returns
 * the number of placements. `out` may be nullptr. */
uint32_t placements_list(Game *game, Zone zone, const Object *player, Buffer *out);

/* Removes the placements that placements_list would list, and returns their number. */
uint32_t placements_remove(Game *game, Zone zone, const Object *player);
