/* Routing of the GMCP messages that clients send. */
#pragma once

#include "game/session/game_state.h"

/* Handles `message` ("Package.Name JSON") from the client of `session`. A package that the server does not handle
 * goes to the scripts that subscribe to the Gmcp message. */
void gmcp_dispatch_message(Game *game, Session *session, Slice message);
