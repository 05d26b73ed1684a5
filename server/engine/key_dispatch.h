/* Routing of key and gamepad events: to an open prompt, to bound commands, or to the inputs of the being that the
 * player controls. */
#pragma once

#include "game/session/game_state.h"

/* Handles an EVENT_KEY. `value` is from 0 to 1000, or KEY_TAP. An unknown `key` is ignored, as is any key outside
 * play. */
void key_dispatch_handle_key(Game *game, Session *session, Slice key, int64_t value);
