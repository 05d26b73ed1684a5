/* The daemon's event loop. Each turn reads every ready socket, runs timers and queued commands (scheduler.h), and
 * submits the changes to the writer thread. When the changes are on disk, each client gets its
 * output in one write.
 *
 * Call order: server_new, handoff_load, listeners_load_certificate, listeners_open, server_start_signal_handlers,
 * server_run, server_free. */
#pragma once

#include "daemon/server_state.h"

/* Creates a server with no open listener. `settings` must outlive it. */
[[nodiscard]] Server *server_new(const Settings *settings, ServerHost host);
void server_free(Server *server);

/* Makes SIGINT and SIGTERM stop server_run cleanly, and SIGHUP call ServerHost.reload. */
void server_start_signal_handlers(Server *server);

/* Applies changed settings: opens newly configured listeners, and reschedules backups. Logs any failure. */
void server_reconfigure(Server *server);

/* Serves the booted `game` until shutdown. Returns false, with a message in `error`, if a commit to `store` failed. */
[[nodiscard]] bool server_run(Server *server, Game *game, Store *store, Buffer *error);
