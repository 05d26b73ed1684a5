/* The first half of a clean shutdown. The turn (server.c) completes it after the last commit. */
#pragma once

#include "daemon/server_state.h"

/* Closes the listeners, and notifies and disconnects every player. Does nothing if shutdown has already begun. */
void shutdown_begin(Server *server);
