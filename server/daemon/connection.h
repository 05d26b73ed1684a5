/* One client connection: its lifetime, its timeout and its output. Input is handled by connection_input.h.
 *
 * A connection passes through up to three stages: the transport handshake, a game session, and the final flush of
 * its output. While it has a session, only the game can end it: an I/O failure marks it broken, the next turn tells
 * the game, and the session's last output closes it. */
#pragma once

#include "base/password.h"
#include "base/rate_limiter.h"
#include "daemon/server_state.h"
#include "protocol/compressor.h"
#include "protocol/telnet_state.h"

/* A password check on libuv's thread pool (password_jobs.h). The job frees itself, and may outlive its connection. */
typedef struct {
    uv_work_t work;
    Connection *connection; /* nullptr once the connection has closed */
    char *password;
    bool is_new_password; /* compute `hash`, instead of verifying against it */
    bool uses_min_cost;   /* hash with the minimum cost */
    bool succeeded;       /* the result */
    /* Inline, because the loop thread would reuse a block that a worker allocated, and keep that worker's arena alive.
     */
    char hash[PASSWORD_HASH_BYTES];
} PasswordJob;

struct Connection {
    Socket socket; /* first, so that socket handlers can cast a Socket to its Connection */
    Server *server;
    Session *session;           /* nullptr during the handshake, and once the session's last output has been taken */
    Transport *transport;       /* nullptr for plain telnet */
    Compressor *compressor;     /* nullptr unless MCCP2 is active */
    ConnectionTimeout *timeout; /* nullptr while the player is logged in */
    RateLimiter rate_limiter;   /* for lines and keys, in microseconds of the loop's clock */
    uint64_t debt_end_us;       /* when the connection's debt of CPU time is repaid, on the clock of scheduler.c */
    bool is_handshaking;        /* `transport` does not carry telnet yet */
    bool is_counted;            /* included in Server.connection_counts_by_address */
    bool is_queued;             /* listed in Server.ready_connections */
    bool is_paused;             /* reading is suspended because the input queue is full */
    bool has_input_ended;       /* the client has closed its side */
    bool is_broken;             /* nothing more can be read or sent */
    bool is_flushing;           /* closes as soon as its output is flushed */
    Telnet telnet;
    PasswordJob *password_job;    /* the pending password check, or nullptr */
    char *address;                /* the client's IP address; never nullptr */
    const char *disconnect_cause; /* a static description of the first I/O or protocol error, or nullptr */
    TAILQ_ENTRY(Connection) list_entry;
};

static_assert(offsetof(Connection, socket) == 0);

/* Iterates over the open connections. The loop body must not close `each`. */
#define connections_each(each, server) \
    for (Connection *each = TAILQ_FIRST(&(server)->connections); each; each = TAILQ_NEXT(each, list_entry))

/* Creates a connection that owns `descriptor`, and starts reading. The connection is broken if it cannot be polled. */
Connection *connection_new(Server *server, int descriptor, Slice address);

/* Creates a connection for a plain telnet socket inherited across @restart, exempt from admission checks. The caller
 * gives it a session. */
Connection *connection_adopt(Server *server, int descriptor, Slice address);

/* Counts `connection` against its address until it closes. Returns the number of connections from that address. */
int64_t connection_count_against_address(Connection *connection);

/* Adds `connection` to Server.ready_connections, if it has a session and input or a disconnection to process. */
void connection_enqueue(Connection *connection);

/* Stops all I/O and discards unsent output. The static string `cause` is logged when the session ends. */
void connection_break(Connection *connection, const char *cause);

/* Tells the game that `connection`, which must have a session, is broken or has no more input. */
void connection_end_session(Connection *connection);

/* Ends compression and the transport, and closes `connection` when its output is flushed or its timeout expires. The
 * connection must have no session. */
void connection_close_gracefully(Connection *connection);

/* Closes `connection` immediately, discarding unsent output; does nothing if it is already closed. The game must
 * produce no more output for it. The memory stays valid until connections_free_closed. */
void connection_close(Connection *connection);
void connections_free_closed(Server *server);

/* Starts or restarts the timeout of the connection's current stage. */
void connection_start_timeout(Connection *connection);
void connection_cancel_timeout(Connection *connection);

/* Returns the timeout that expires first, or nullptr if there is none. */
const ConnectionTimeout *connections_get_next_timeout(const Server *server);

/* Ends each connection whose timeout has expired. */
void connections_expire_timeouts(Server *server);

/* Returns the number of connections that are logged in. Takes time linear in the number of connections. */
int connections_count_players(const Server *server);

/* Sends one turn's output of the game, and finishes `connection` if that output is the session's last. */
void connection_deliver(Connection *connection, const SessionOutput *session_output);

/* Sends the telnet stream `bytes` through the compressor and the transport. */
void connection_send(Connection *connection, Slice bytes);

/* Writes `bytes` to the socket unchanged. Breaks the connection if its unsent output already exceeds the limit. */
void connection_write(Connection *connection, Slice bytes);

/* Starts or ends an MCCP2 stream. A client that has accepted MCCP2 takes any number of successive streams. */
void connection_set_compression(Connection *connection, bool is_enabled);
