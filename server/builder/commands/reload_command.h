/* The @reload command. */
#pragma once

#include "game/session/game_state.h"

/* The CommandHandler of @reload: reads and loads the world's files, and sends the loader's report. */
bool reload_command_run(Game *game, Session *session, Slice arguments);
