/* An action's standard messages: for the actor, the room, the room beyond an exit, and the rooms that a sound
 * reaches. */
#pragma once

#include "core/text/render.h"
#include "game/session/game_state.h"

RenderContext action_make_render_context(const Game *game, const Action *action);

/* Sends each of the verb's messages to its audience. */
void action_send_messages(Game *game, Action *action);

/* Sends only the actor's message. */
void action_send_actor_message(Game *game, Action *action);

/* Calls `script`, one of the functions of the verb of `action`. The caller releases the result's text. */
[[nodiscard]] CallResult action_call_verb_function(Game *game, Action *action, Script *script);
