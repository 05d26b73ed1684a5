/* Runs a room's physics step, and turns its contacts into signals and commands. */
#pragma once

#include "game/session/game_state.h"

/* Handles the due TIMER_PHYSICS_STEP `timer`. Each contact is a chain of its own, so no chain may be running. Returns
 * the steps to charge to the room's zone. */
int64_t physics_events_run_step(Game *game, Timer *timer);
