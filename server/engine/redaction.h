/* Keeps secrets out of recordings. An event that may hold a secret is replaced by one that has the same effect in a
 * replay. */
#pragma once

#include "game/session/event.h"
#include "game/session/game_state.h"

/* The recorder's EventRedactor. Call it before `event` is handled. */
Event redact_event(Game *game, const Event *event, uint64_t serial, Buffer *scratch);
