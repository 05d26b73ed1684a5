/* Limits on how often one address may log in or create an account. The state is stored, so a restart does not reset
 * it. */
#pragma once

#include "game/session/game_state.h"

typedef enum : uint8_t { THROTTLE_LOGINS, THROTTLE_ACCOUNTS } ThrottleKind;

/* Counts one attempt from the address of `session`. If the address is over its limit, counts nothing, tells
 * `session` how long to wait, and returns false. */
[[nodiscard]] bool throttle_try_acquire(Game *game, Session *session, ThrottleKind kind);
