#include "daemon/mssp.h"

#include <inttypes.h>

#include "daemon/server_state.h"
#include "protocol/telnet_options.h"

/* Many clients request MSSP as they connect, so the player count is cached for this long. */
constexpr uint64_t PLAYER_COUNT_CACHE_MS = 1000;

static int get_cached_player_count(Server *server) {
    if (uv_now(&server->loop) < server->player_count_time_ms + PLAYER_COUNT_CACHE_MS)
        return server->cached_player_count;
    server->player_count_time_ms = uv_now(&server->loop);
    server->cached_player_count = connections_count_players(server);
    return server->cached_player_count;
}

void mssp_send_status(Connection *connection) {
    Server *server = connection->server;
    g_auto(Buffer) variables = {};
    buffer_printf(&variables, "NAME\t%s\nPLAYERS\t%d\nUPTIME\t%" PRId64 "\nCODEBASE\tBelfry " BELFRY_VERSION "\n",
                  server->settings->game_name, get_cached_player_count(server),
                  server->http_context.start_time_ms / 1000);
    if (server->listeners[SERVICE_TELNET].port)
        buffer_printf(&variables, "PORT\t%d\n", server->listeners[SERVICE_TELNET].port);
    if (server->listeners[SERVICE_TLS].port)
        buffer_printf(&variables, "SSL\t%d\n", server->listeners[SERVICE_TLS].port);
    buffer_append_string(
        &variables, "CHARSET\tUTF-8\nUTF-8\t1\nANSI\t1\nXTERM 256 COLORS\t1\nXTERM TRUE COLORS\t1\nGMCP\t1\nMCCP\t1\n");
    telnet_write_mssp(reset_shared_buffer(&server->telnet_output), buffer_get_slice(&variables));
    connection_send(connection, buffer_get_slice(&server->telnet_output));
}
