/* Divides the game thread's time between connections and timers.
 *
 * Each connection is charged the measured time of its input, less an allowance for each item, and repays that debt
 * slowly. Connections with little debt are served at once, in rounds of one item each. The rest is background work:
 * indebted connections, least debt first, and timers that have exceeded zone.turn_steps. It runs for a short time, and
 * only while no commit is in progress, so that it can neither fill the next commit nor delay the end of this one. */
#pragma once

#include "daemon/server_state.h"

/* Advances the game time, expires the connections' timeouts, and runs queued input, within the budgets of a turn. */
void scheduler_run(Server *server);

/* Returns whether scheduler_run would run input that it has left, with no further I/O or commit. */
bool scheduler_can_run_input(const Server *server);

/* Returns whether due timers can run before the commit that is in progress has ended. */
bool scheduler_can_run_timers(const Server *server);
