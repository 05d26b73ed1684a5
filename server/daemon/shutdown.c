#include "daemon/shutdown.h"

#include "daemon/clock.h"
#include "daemon/connection.h"
#include "daemon/listeners.h"
#include "daemon/notices.h"
#include "daemon/systemd.h"
#include "engine/event_dispatch.h"

void shutdown_begin(Server *server) {
    if (server->is_stopping) return;
    log_info("Stopping.");
    systemd_notify("STOPPING=1");
    server->is_stopping = true;
    listeners_close(server);
    game_advance_time(server->game, clock_get_unix_time_ms());
    /* Notify all players before disconnecting any, so that no one sees others leave before the notice. */
    notice_broadcast(server, SLICE("\nThe server is stopping. Everything is saved."));
    connections_each (connection, server)
        if (connection->session) game_force_disconnect(server->game, connection->session, "the server is stopping");
}
