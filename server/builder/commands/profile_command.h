/* The @profile command, which reports the step and call counts of scripts. */
#pragma once

#include "game/session/game_state.h"

/* The CommandHandler of @profile: lists the scripts of the builder's zones that used the most steps or, with the
 * argument "reset", zeroes their counters. */
bool profile_command_run(Game *game, Session *session, Slice arguments);
