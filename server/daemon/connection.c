#include "daemon/connection.h"

#include <assert.h>

#include "base/address.h"
#include "engine/event_dispatch.h"
#include "protocol/telnet.h"
#include "protocol/telnet_options.h"
#include "protocol/transport.h"

constexpr int64_t HANDSHAKE_TIMEOUT_SECONDS = 15;

/* Adds `delta` to the number of connections from the address of `connection`, and returns the new number. */
static int64_t adjust_address_count(const Connection *connection, int delta) {
    GHashTable *counts = connection->server->connection_counts_by_address;
    g_auto(Buffer) key = {};
    address_get_rate_limit_key(slice_from_string(connection->address), &key);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, buffer_get_string(&key))) + delta;
    if (count)
        g_hash_table_insert(counts, g_strdup(key.data), GINT_TO_POINTER(count));
    else
        g_hash_table_remove(counts, key.data);
    return count;
}

int64_t connection_count_against_address(Connection *connection) {
    assert(!connection->is_counted);
    connection->is_counted = true;
    return adjust_address_count(connection, 1);
}

/* Connection.is_handshaking selects the queue, so it must not change while the connection has a timeout. */
static TimeoutQueue *get_timeout_queue(const Connection *connection) {
    return connection->is_handshaking ? &connection->server->handshake_timeouts : &connection->server->login_timeouts;
}

void connection_cancel_timeout(Connection *connection) {
    if (!connection->timeout) return;
    TimeoutQueue *queue = get_timeout_queue(connection);
    TAILQ_REMOVE(queue, connection->timeout, queue_entry);
    g_clear_pointer(&connection->timeout, g_free);
}

void connection_start_timeout(Connection *connection) {
    Server *server = connection->server;
    connection_cancel_timeout(connection);
    int64_t timeout_seconds = MIN(server->settings->login_timeout_seconds,
                                  connection->is_handshaking ? HANDSHAKE_TIMEOUT_SECONDS : INT64_MAX);
    connection->timeout = g_new(ConnectionTimeout, 1);
    *connection->timeout = (ConnectionTimeout){.connection = connection,
                                               .deadline_ms = uv_now(&server->loop) + 1000 * (uint64_t)timeout_seconds};
    TimeoutQueue *queue = get_timeout_queue(connection);
    TAILQ_INSERT_TAIL(queue, connection->timeout, queue_entry);
}

const ConnectionTimeout *connections_get_next_timeout(const Server *server) {
    const ConnectionTimeout *login = TAILQ_FIRST(&server->login_timeouts);
    const ConnectionTimeout *handshake = TAILQ_FIRST(&server->handshake_timeouts);
    return handshake && (!login || handshake->deadline_ms < login->deadline_ms) ? handshake : login;
}

void connections_free_closed(Server *server) {
    while (server->closed_connections.count) {
        Connection *connection = array_pop(&server->closed_connections);
        telnet_free(&connection->telnet);
        g_clear_pointer(&connection->transport, transport_free);
        g_clear_pointer(&connection->compressor, compressor_free);
        g_free(connection->address);
        g_free(connection);
    }
}

/* Detaches `job` from its connection, and cancels the work if it has not started. */
static void abandon_password_job(PasswordJob *job) {
    job->connection = nullptr;
    uv_cancel((uv_req_t *)&job->work);
}

void connection_close(Connection *connection) {
    Server *server = connection->server;
    if (connection->socket.descriptor < 0) return;
    if (server->admin.requester == connection) server->admin.requester = nullptr;
    if (connection->password_job) abandon_password_job(connection->password_job);
    for (uint32_t i = 0; connection->is_queued && i < server->ready_connections.count; i++)
        if (server->ready_connections.items[i] == connection) array_remove(&server->ready_connections, i);
    if (connection->is_counted) adjust_address_count(connection, -1);
    connection_cancel_timeout(connection);
    TAILQ_REMOVE(&server->connections, connection, list_entry);
    server->connection_count--;
    array_push(&server->closed_connections, connection);
    connection->is_broken = true;
    socket_close(&server->sockets, &connection->socket);
}

void connection_enqueue(Connection *connection) {
    if (connection->is_queued || !connection->session) return;
    if (!telnet_get_queued_bytes(&connection->telnet) && !connection->has_input_ended && !connection->is_broken) return;
    connection->is_queued = true;
    array_push(&connection->server->ready_connections, connection);
}

void connection_break(Connection *connection, const char *cause) {
    if (connection->is_broken) return;
    if (!connection->disconnect_cause) connection->disconnect_cause = cause;
    connection->is_broken = true;
    socket_abort_io(&connection->server->sockets, &connection->socket);
    connection_enqueue(connection);
}

void connection_end_session(Connection *connection) {
    if (connection->disconnect_cause)
        game_force_disconnect(connection->server->game, connection->session, connection->disconnect_cause);
    else
        game_disconnect(connection->server->game, connection->session);
}

Connection *connection_new(Server *server, int descriptor, Slice address) {
    Connection *connection = g_new(Connection, 1);
    *connection = (Connection){.socket = {.descriptor = descriptor}, .server = server};
    connection->address = slice_duplicate(address);
    TAILQ_INSERT_TAIL(&server->connections, connection, list_entry);
    server->connection_count++;
    socket_enable_reading(&server->sockets, &connection->socket, true);
    return connection;
}

Connection *connection_adopt(Server *server, int descriptor, Slice address) {
    Connection *connection = connection_new(server, descriptor, address);
    connection_count_against_address(connection);
    connection_start_timeout(connection);
    return connection;
}

void connection_close_gracefully(Connection *connection) {
    assert(!connection->session);
    connection_cancel_timeout(connection);
    connection->is_handshaking = false;
    connection_set_compression(connection, false);
    if (connection->transport) {
        transport_close(connection->transport, connection->server->is_stopping,
                        reset_shared_buffer(&connection->server->transport_output));
        connection_write(connection, buffer_get_slice(&connection->server->transport_output));
    }
    connection->is_flushing = true;
    if (connection->socket.unsent.length)
        connection_start_timeout(connection);
    else
        connection_close(connection);
}

static void handle_timeout(Connection *connection) {
    connection_cancel_timeout(connection);
    if (!connection->session) {
        connection_close(connection);
        return;
    }
    game_send_notice(connection->server->game, connection->session,
                     SLICE("\nYou have been at the login screen for too long. Goodbye."));
    game_force_disconnect(connection->server->game, connection->session, "no login within limits.login_seconds");
}

void connections_expire_timeouts(Server *server) {
    for (;;) {
        const ConnectionTimeout *timeout = connections_get_next_timeout(server);
        if (!timeout || timeout->deadline_ms > uv_now(&server->loop)) return;
        handle_timeout(timeout->connection);
    }
}

void connection_write(Connection *connection, Slice bytes) {
    if (!bytes.length || connection->is_broken) return;
    if (connection->socket.unsent.length > (size_t)connection->server->settings->max_output_bytes)
        connection_break(connection, "it has stopped reading, and its unsent output exceeds limits.output_bytes");
    else
        socket_send(&connection->server->sockets, &connection->socket, bytes);
}

static void send_through_transport(Connection *connection, Slice bytes) {
    if (connection->transport) {
        Buffer *encoded = reset_shared_buffer(&connection->server->transport_output);
        transport_send(connection->transport, bytes, encoded);
        bytes = buffer_get_slice(encoded);
    }
    connection_write(connection, bytes);
}

void connection_send(Connection *connection, Slice bytes) {
    if (!bytes.length) return;
    if (connection->compressor) {
        Buffer *compressed = reset_shared_buffer(&connection->server->compressed_output);
        compressor_write(connection->compressor, bytes, compressed);
        bytes = buffer_get_slice(compressed);
    }
    send_through_transport(connection, bytes);
}

void connection_set_compression(Connection *connection, bool is_enabled) {
    if (is_enabled == (connection->compressor != nullptr)) return;
    Buffer *out = reset_shared_buffer(&connection->server->compressed_output);
    if (is_enabled) {
        telnet_write_compression_start(out);
        connection->compressor = compressor_new();
    } else {
        compressor_finish(connection->compressor, out);
        g_clear_pointer(&connection->compressor, compressor_free);
    }
    send_through_transport(connection, buffer_get_slice(out));
}

void connection_deliver(Connection *connection, const SessionOutput *session_output) {
    Slice bytes = buffer_get_slice(&session_output->bytes);
    if (session_output->has_control_codes) {
        Buffer *translated = reset_shared_buffer(&connection->server->telnet_output);
        telnet_encode_output(&connection->telnet, bytes, translated);
        bytes = buffer_get_slice(translated);
    }
    connection_send(connection, bytes);
    if (session_output->is_final) connection_close_gracefully(connection);
}

int connections_count_players(const Server *server) {
    int player_count = 0;
    connections_each (connection, server) {
        const Session *session = connection->session;
        player_count += session && session_is_playing(session);
    }
    return player_count;
}
