/* The RPC interface of the browser's Build mode. A Belfry.Build GMCP message names a builder operation in its `call`
 * field, and gets a Belfry.Built reply: { id, ok, note, line, conflict, result }. */
#pragma once

#include <jansson.h>

#include "game/session/game_state.h"

/* Runs the call that the message `fields` describes, after checking that `session` is a builder's, and sends the
 * reply. No chain may be running. */
void rpc_handle_call(Game *game, Session *session, const json_t *fields);
