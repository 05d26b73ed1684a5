/* The commands @timers and @cancel, which cover the script, queue and wire timers of the builder's zones. */
#pragma once

#include "game/session/game_state.h"

/* The CommandHandler of @timers. `arguments` is empty, or an object phrase. */
bool timer_commands_list_timers(Game *game, Session *session, Slice arguments);

/* The CommandHandler of @cancel. `arguments` is a timer id or an object phrase. The change cannot be undone. */
bool timer_commands_cancel_timers(Game *game, Session *session, Slice arguments);
