/* Log entries about sessions. They hold no text that a player typed, except the @ commands of builders and admins. */
#pragma once

#include "game/session/game_state.h"

/* Passes an entry to the driver's log, prefixed with the account name and address of `session`. */
[[gnu::format(printf, 4, 5)]] void audit_log_event(Game *game, const Session *session, LogLevel level,
                                                   const char *format, ...);

/* Writes a message to the audit trail, and shows the same message to `session`. */
[[gnu::format(printf, 3, 4)]] void audit_log_and_reply(Game *game, Session *session, const char *format, ...);
