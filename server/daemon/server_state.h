/* The state that the daemon's modules share. Only the event loop's thread may access it. */
#pragma once

#include <sys/queue.h>

#include "base/buffer_pool.h"
#include "daemon/sockets.h"
#include "daemon/subprocess.h"
#include "game/session/game_state.h"
#include "protocol/transport.h"
#include "storage/store_writer.h"

typedef struct Connection Connection;
typedef struct Server Server;

/* What the program that creates the Server supplies. The pointers must outlive the Server. */
typedef struct {
    void *context;                 /* passed to `reload` */
    void (*reload)(void *context); /* called on SIGHUP */
    const char *executable;        /* the path that @restart executes */
    char **arguments;              /* the argv that @restart passes */
} ServerHost;

/* A listening socket. */
typedef struct {
    uv_poll_t poll_handle;  /* initialised when the listener is opened */
    uv_timer_t retry_timer; /* resumes polling after a failed accept */
    Server *server;
    int descriptor; /* -1 unless the listener is open */
    Service service;
    int port; /* the TCP port; 0 if the listener has not been opened */
} TcpListener;

/* Timeout of a connection's current stage: transport handshake, login, or final output flush. */
typedef struct ConnectionTimeout {
    Connection *connection;
    uint64_t deadline_ms; /* on the loop's clock */
    TAILQ_ENTRY(ConnectionTimeout) queue_entry;
} ConnectionTimeout;

/* All timeouts in one queue have the same duration, so appending keeps the queue in order of expiry. */
typedef TAILQ_HEAD(, ConnectionTimeout) TimeoutQueue;

typedef struct {
    Connection *connection;
    AdminRequestKind kind;
} AdminRequest;

/* The state of admin requests, backups and restarts. */
typedef struct {
    ServerHost host;
    Array(AdminRequest) requests; /* queued during the current turn */
    Subprocess subprocess;        /* the running backup or restart dry run */
    Connection *requester;        /* the admin who started `subprocess`; nullptr if scheduled or disconnected */
    uv_timer_t backup_timer;
    Milliseconds backup_delay_start; /* Unix time of start-up or of the end of the last backup */
    uint64_t executable_fingerprint; /* identifies the executable file that the dry run tested */
    GMappedFile *handoff_file;       /* from the previous process; nullptr once its connections are resumed */
} AdminState;

constexpr int HISTOGRAM_BUCKET_COUNT = 12;

/* A distribution of durations. */
typedef struct {
    uint64_t counts[HISTOGRAM_BUCKET_COUNT]; /* not cumulative; the last bucket has no upper bound */
    uint64_t sum_ns;                         /* the sum of all samples */
} Histogram;

/* Statistics since the process started. */
typedef struct {
    Histogram turn_durations;   /* time spent running the game in each turn */
    Histogram commit_durations; /* time from submitting changes until they are on disk */
    uint64_t commit_start_ns;   /* uv_hrtime when the latest commit was submitted */
    uint64_t command_count;     /* lines, keys and GMCP messages run */
    uint64_t committed_bytes;   /* size of the changes submitted to the writer */
    uint64_t script_error_count;
    uint64_t accepted_count; /* connections, excluding those to the metrics port */
    uint64_t refused_count;  /* connections over the per-address limit or the descriptor limit */
    uint64_t failed_backup_count;
} ServerMetrics;

/* The state of scheduler.c. */
typedef struct {
    uint64_t now_ns;          /* the latest reading of uv_hrtime, from which the next connection is charged */
    uint64_t cpu_time_ns;     /* the latest reading of the game thread's CPU time */
    uint64_t clock_offset_us; /* how far normalize_debts has advanced the clock of Connection.debt_end_us */
    Array(Connection *) indebted_connections; /* those that can run; valid only during scheduler_run */
    uint32_t carried_count;                   /* the length of Server.ready_connections after the latest round */
    bool is_round_incomplete;                 /* that round left a connection with little debt unserved */
    bool has_foreground_input;                /* a connection with little debt has more to run */
    bool has_background_input;                /* an indebted connection may have more to run */
    bool has_served_foreground;               /* a connection with little debt has run since the last turn was taken */
    bool
        is_background_deferred; /* the last turn was taken with no background work, for the sake of such a connection */
    bool has_timer_backlog;     /* the latest EVENT_TIME left due timers */
} Scheduler;

/* SIGINT and SIGTERM stop the server; SIGHUP reloads its settings. */
constexpr int HANDLED_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

struct Server {
    const Settings *settings; /* owned by the host, which updates it on SIGHUP */
    Game *game;               /* borrowed for the duration of server_run */
    Store *store;             /* borrowed for the duration of server_run */
    Buffer *error;            /* receives the message of a failed commit */
    StoreWriter *writer;      /* the thread that commits to `store` */
    Turn turn;                /* the changes being committed, and the output that waits for them */
    bool is_committing;       /* `turn` has been submitted to `writer` */
    bool is_restarting;       /* the dry run has passed; the exec follows the last commit */
    bool is_stopping;         /* shutdown has begun; the loop ends after the last commit */
    bool is_stopped;          /* all handles are closing */

    uv_loop_t loop;
    uv_check_t check_handle; /* runs a turn after each poll for I/O */
    uv_idle_t idle_handle;   /* active while work remains, so that the poll does not block */
    uv_timer_t wakeup_timer; /* wakes the loop for the next game timer, timeout or throttled connection */
    uint64_t wakeup_time_ms; /* expiry of `wakeup_timer` on the loop's clock; 0 if it is not set */
    uv_signal_t signal_handles[G_N_ELEMENTS(HANDLED_SIGNALS)];
    TcpListener listeners[SERVICE_COUNT];
    SocketSet sockets;
    HttpContext http_context;
    Scheduler scheduler;
    AdminState admin;
    ServerMetrics metrics;
    uint64_t descriptor_warning_time_ms; /* loop time of the last warning about the descriptor limit, or 0 */

    TAILQ_HEAD(, Connection) connections; /* all open connections, oldest first */
    unsigned connection_count;
    Array(Connection *)
        ready_connections; /* connections with a queued item, or a disconnection to report to the game */
    Array(Connection *) closed_connections; /* freed at the end of the turn, because callers may still hold pointers */
    TimeoutQueue handshake_timeouts;
    TimeoutQueue login_timeouts;              /* also holds final output flushes, which have the same duration */
    GHashTable *connection_counts_by_address; /* rate-limit key of an address -> number of open connections */
    int cached_player_count;                  /* for MSSP */
    uint64_t player_count_time_ms;            /* loop time at which `cached_player_count` was computed */

    /* Buffers shared by all connections. There is one for each stage, because a stage reads the previous one's output.
     */
    BufferPool input_buffer_pool; /* lent to Telnet.input while a connection has unprocessed input */
    Buffer telnet_output;         /* outgoing telnet */
    Buffer compressed_output;     /* outgoing MCCP2 */
    Buffer transport_output;      /* outgoing TLS, HTTP or WebSocket */
    Buffer decoded_input;         /* incoming telnet that a Transport has decoded */
};

/* Empties the shared `buffer`, keeping its memory, and returns it. */
static inline Buffer *reset_shared_buffer(Buffer *buffer) {
    buffer->length = 0;
    return buffer;
}

/* Ensures that another turn runs without waiting for I/O. Call it after passing an event to the game outside a turn. */
void server_wake(Server *server);

/* Blocks or unblocks HANDLED_SIGNALS; `how` is SIG_BLOCK or SIG_UNBLOCK. A blocked signal stays pending across exec. */
void server_block_signals(int how);

/* Returns the name of `service` in the "belfry ready" line and in the handoff format. */
const char *service_get_name(Service service);
