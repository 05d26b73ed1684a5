/* Runs the due timers in order. Each timer is a chain of its own. */
#pragma once

#include "game/session/game_state.h"

/* Runs each zone's due timers until it has used zone.turn_steps. The rest stay due for the next
 * EVENT_TIME. */
void timer_dispatch_run_due(Game *game);

/* Sets the game time to `now`, unless that is earlier, and runs the due timers. */
void timer_dispatch_advance(Game *game, Milliseconds now);
