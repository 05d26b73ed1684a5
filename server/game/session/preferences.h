/* A player's display and ignore settings, which the rules change through actor:preferences(). The fields are
 * `width`, `page`, `colour` and `screenreader`, for which nil means the client's own value, and `ignoring`, a set of
 * players. */
#pragma once

#include "game/session/game_state.h"

/* The property of the character that holds the preferences. The colon hides it from scripts. */
#define PREFERENCES_PROPERTY "zone:preferences"

/* Recomputes the terminal of `session`. Call it after the client's terminal or the player's preferences may have
 * changed. */
void preferences_apply(Game *game, Session *session);

/* Returns whether `player` ignores `speaker`. False if `speaker` is nullptr. */
bool preferences_is_ignoring(const Game *game, const Object *player, const Object *speaker);
