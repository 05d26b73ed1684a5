/* Walking an actor to the objects that its action is about. */
#pragma once

#include "game/session/game_state.h"

/* Walks the actor of `action`, in a sized room, to each object that has a role in it. Returns the first that the
 * actor cannot reach, or nullptr. */
[[nodiscard]] Object *reach_approach_roles(Game *game, const Action *action);
