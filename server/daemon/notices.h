/* Messages from the daemon to players. They pass through the game, so that they are recorded and stay in order with
 * its output. */
#pragma once

#include "daemon/connection.h"

/* Shows `text` to `connection`, unless that is nullptr or has no session, and schedules a turn to deliver it. */
void notice_send(Server *server, const Connection *connection, Slice text);

/* Shows `text` to every connection that has a session. */
void notice_broadcast(Server *server, Slice text);

/* Logs a formatted message at `level`, and shows it to AdminState.requester. */
[[gnu::format(printf, 3, 4)]] void notice_report_to_admin(Server *server, LogLevel level, const char *format, ...);
