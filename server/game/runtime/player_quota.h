/* Limits each player's share of a zone's objects and timers, so that no player can exhaust the zone's quota. A player
 * is charged for the chains that they cause, including those of the timers that such a chain sets. The zone's builders
 * are exempt. Every function requires a running chain. */
#pragma once

#include "core/world/player_usage.h"
#include "game/session/game_state.h"

/* Returns the id of the player to charge for objects that the running chain creates in `zone`, or 0. */
ObjectId player_quota_get_creator(const Game *game, Zone zone);

/* Returns how much of `resource` the chain's player uses in `zone`. */
int64_t player_quota_get_usage(const Game *game, Zone zone, PlayerResource resource);

/* An error message held by value, so that raising a Lua error cannot leak it. */
typedef struct {
    char text[192];
} PlayerQuotaError;

/* Returns whether the chain's player may use `count` of `resource` in `zone`. If not, fills `error` for the zone's
 * builders, and tells the player when the chain ends. */
[[nodiscard]] bool player_quota_check_usage(Game *game, Zone zone, PlayerResource resource, int64_t count,
                                            PlayerQuotaError *error);
