/* The rate limit on the text that a player aims at other players, as with tell and whisper. It depends only on what the
 * sender types, and never on how fast anyone reads, so no recipient or script can use it to slow another player. */
#pragma once

#include "game/session/game_state.h"

/* Charges `session` for a typed command of `command_bytes` bytes that addressed another player. Tells the player when
 * that first delays their input. */
void directed_rate_charge(Game *game, Session *session, size_t command_bytes);

/* Returns whether `session` is over the limit. While it is, the driver holds back the session's input. */
bool directed_rate_is_exceeded(const Game *game, const Session *session);
