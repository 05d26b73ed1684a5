/* Lockouts after wrong passwords. An account has one failure counter for each of its known addresses, which are the
 * last few that it logged in from, and one counter that all other addresses share. A guesser at another address
 * therefore cannot lock the owner out of a known one. All of this state is stored in the account. */
#pragma once

#include "game/session/game_state.h"

/* Returns the time until `account` accepts a password attempt from `address`, or 0 if it accepts one now. */
Milliseconds lockout_get_remaining_ms(const Game *game, const Object *account, const char *address);

/* Counts a failed attempt on `account` from `address`, which may start a lockout. */
void lockout_record_failure(Game *game, Object *account, const char *address);

/* Resets the counter that `address` uses, and no other. */
void lockout_reset_address(Game *game, Object *account, const char *address);

/* Resets every counter of `account`. The known addresses stay known. */
void lockout_reset_all(Game *game, Object *account);

/* Makes `address` the most recently used known address of `account`. Does nothing if `address` is empty. */
void lockout_add_known_address(Game *game, Object *account, const char *address);
