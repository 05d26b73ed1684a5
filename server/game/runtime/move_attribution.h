/* Attributes each move to the zones whose scripts, wires or exits caused it. core/world/displacement.h describes the
 * records that result. */
#pragma once

#include "game/session/game_state.h"

/* Updates the displacements of `object`, which is about to move to `destination`. `call_context` is the context of the
 * action or script that moves it. */
void move_attribution_record(Game *game, Object *object, Object *destination, CallContext call_context);

/* Attributes the move `action`, whose actor has arrived, to the zone that the actor left, if no exit leads back. */
void move_attribution_record_exit(Game *game, const Action *action);

/* Returns whether the running script, if there is one, may make the actor of `action` use the objects in its roles.
 * An actor that the script's zone has displaced can leave by an exit and address players, but can otherwise use only
 * the objects that the script may modify. */
[[nodiscard]] bool move_attribution_can_use_roles(const Game *game, const Action *action);
