#include "daemon/connection_input.h"

#include "core/text/terminal.h"
#include "daemon/mssp.h"
#include "daemon/sockets.h"
#include "engine/event_dispatch.h"
#include "protocol/telnet.h"
#include "protocol/telnet_options.h"

/* Returns an empty input buffer to the pool, so that an idle connection holds none. */
static void release_empty_input_buffer(Connection *connection) {
    if (!connection->telnet.input.length)
        buffer_pool_release(&connection->server->input_buffer_pool, &connection->telnet.input);
}

static void receive_telnet(Connection *connection, Slice bytes) {
    Server *server = connection->server;
    Telnet *telnet = &connection->telnet;
    if (!telnet->input.data) telnet->input = buffer_pool_acquire(&server->input_buffer_pool);
    Terminal previous_terminal = telnet->terminal;
    telnet_receive(telnet, bytes, server->settings, reset_shared_buffer(&server->telnet_output));
    connection_send(connection, buffer_get_slice(&server->telnet_output));
    connection_set_compression(connection, telnet->enabled_options & TELNET_OPTION_MCCP2);
    if (telnet->is_mssp_requested) mssp_send_status(connection);
    telnet->is_mssp_requested = false;
    if (!terminal_equals(previous_terminal, telnet->terminal))
        game_set_terminal(server->game, connection->session, telnet->terminal);
    release_empty_input_buffer(connection);
    connection->is_paused = telnet_get_queued_bytes(telnet) > (size_t)server->settings->max_input_bytes;
    if (connection->is_paused) socket_enable_reading(&server->sockets, &connection->socket, false);
}

/* Counts `connection` against its address, which must be final. Returns false, after finishing the connection, if
 * that exceeds the per-address limit. */
static bool admit_connection(Connection *connection) {
    const Settings *settings = connection->server->settings;
    if (connection_count_against_address(connection) <= settings->max_connections_per_address ||
        !settings->is_rate_limited)
        return true;
    connection->server->metrics.refused_count++;
    if (!connection->is_handshaking)
        connection_send(connection,
                        SLICE("There are too many connections from your address. Close one, and try again.\r\n"));
    connection_close_gracefully(connection);
    return false;
}

static void begin_session(Connection *connection) {
    Server *server = connection->server;
    connection_start_timeout(connection);
    connection->session = game_handle_event(server->game, &(Event){.kind = EVENT_CONNECT,
                                                                   .text = slice_from_string(connection->address),
                                                                   .connection_handle = connection});
    telnet_start_negotiation(&connection->telnet, reset_shared_buffer(&server->telnet_output));
    connection_send(connection, buffer_get_slice(&server->telnet_output));
}

/* Applies the transport's new `state`: admits `connection` once the client's address is known, and starts its
 * session once the transport carries telnet. */
static void advance_handshake(Connection *connection, TransportState state) {
    if (state == TRANSPORT_CLOSED || connection->is_broken || connection->server->is_stopping) {
        connection_close_gracefully(connection);
        return;
    }
    const char *address = connection->is_counted ? nullptr : transport_get_client_address(connection->transport);
    if (address) {
        g_free(connection->address);
        connection->address = g_strdup(address);
    }
    if (state != TRANSPORT_HANDSHAKING) {
        connection_cancel_timeout(connection);
        connection->is_handshaking = false;
    }
    if (state == TRANSPORT_PASSTHROUGH) g_clear_pointer(&connection->transport, transport_free);
    if (address && !admit_connection(connection)) return;
    if (!connection->is_handshaking) begin_session(connection);
}

/* Passes `bytes` through the transport and sends its reply. Returns the decoded telnet, which is in a shared buffer. */
static Slice decode_transport(Connection *connection, Slice bytes) {
    Server *server = connection->server;
    TransportState state = transport_receive(connection->transport, bytes, reset_shared_buffer(&server->decoded_input),
                                             reset_shared_buffer(&server->transport_output));
    connection_write(connection, buffer_get_slice(&server->transport_output));
    if (connection->is_handshaking && server->transport_output.length) connection_start_timeout(connection);
    if (connection->is_handshaking) advance_handshake(connection, state);
    if (state == TRANSPORT_CLOSED) {
        connection->has_input_ended = true;
        if (!connection->disconnect_cause) connection->disconnect_cause = transport_get_error(connection->transport);
    }
    return buffer_get_slice(&server->decoded_input);
}

static void on_received(Socket *socket, Slice bytes) {
    Connection *connection = (Connection *)socket;
    if (!bytes.length) {
        connection->has_input_ended = true;
        if (connection->is_handshaking) connection_close_gracefully(connection);
    } else if (connection->session || connection->is_handshaking) {
        if (connection->transport) bytes = decode_transport(connection, bytes);
        if (connection->session) receive_telnet(connection, bytes);
    }
    connection_enqueue(connection);
}

static void on_drained(Socket *socket) {
    Connection *connection = (Connection *)socket;
    if (connection->is_flushing) connection_close(connection);
}

static void on_failed(Socket *socket, int error) {
    Connection *connection = (Connection *)socket;
    connection_break(connection, uv_strerror(uv_translate_sys_error(error)));
    if (connection->is_handshaking || connection->is_flushing) connection_close(connection);
}

void connections_init(Server *server) {
    TAILQ_INIT(&server->connections);
    TAILQ_INIT(&server->handshake_timeouts);
    TAILQ_INIT(&server->login_timeouts);
    socket_set_init(&server->sockets, &server->loop,
                    (SocketHandlers){.on_received = on_received, .on_drained = on_drained, .on_failed = on_failed});
}

void connection_compact_input(Connection *connection) {
    telnet_compact_input(&connection->telnet);
    release_empty_input_buffer(connection);
    if (!connection->is_paused ||
        telnet_get_queued_bytes(&connection->telnet) > (size_t)connection->server->settings->max_input_bytes / 2)
        return;
    connection->is_paused = false;
    if (!connection->is_broken) socket_enable_reading(&connection->server->sockets, &connection->socket, true);
}

void connection_open(Connection *connection, Service service) {
    connection->transport = transport_new(&connection->server->http_context, service, connection->address);
    connection->is_handshaking = connection->transport != nullptr;
    if (connection->is_handshaking) {
        connection_start_timeout(connection);
        advance_handshake(connection, TRANSPORT_HANDSHAKING);
    } else if (admit_connection(connection)) {
        begin_session(connection);
    }
}
