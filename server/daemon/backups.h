/* Runs `belfry backup` as a subprocess, on a schedule or on request. The time of the last backup is read from the
 * backup directory, so a restart does not postpone the next one. */
#pragma once

#include "daemon/server_state.h"

/* Starts a backup if one is due, and otherwise sets the timer. Call it at start-up and after the settings change. */
void backups_schedule(Server *server);

/* Starts a backup now. No subprocess may be running. */
void backups_start(Server *server);
