/* Requests that admins make of the daemon: @status, @backup, @restart and @shutdown. They are queued, because a
 * driver callback must not call back into the game. */
#pragma once

#include "daemon/connection.h"

/* Implements DriverCallbacks.handle_admin_request: queues a request of `kind` from the admin on `connection`. */
void admin_queue_request(Server *server, Connection *connection, AdminRequestKind kind);

/* Runs the queued requests. Call it in the turn that queued them, before closed connections are freed. */
void admin_run_requests(Server *server);
