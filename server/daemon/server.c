#include "daemon/server.h"

#include "daemon/admin.h"
#include "daemon/backups.h"
#include "daemon/clock.h"
#include "daemon/connection.h"
#include "daemon/connection_input.h"
#include "daemon/listeners.h"
#include "daemon/metrics.h"
#include "daemon/notices.h"
#include "daemon/restart.h"
#include "daemon/scheduler.h"
#include "daemon/shutdown.h"
#include "daemon/socket_handoff.h"
#include "daemon/sockets.h"
#include "daemon/subprocess.h"
#include "daemon/systemd.h"
#include "engine/engine.h"
#include "protocol/tls.h"

/* How often a rate-limited connection is retried. */
constexpr Milliseconds THROTTLED_RETRY_MS = 25;

/* The loop wakes at least this often while a game timer is set, so that a change to the system clock is noticed. */
constexpr Milliseconds MAX_SLEEP_MS = 60000;

Server *server_new(const Settings *settings, ServerHost host) {
    Server *server = g_new0(Server, 1);
    server->settings = settings;
    server->connection_counts_by_address = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    int status = uv_loop_init(&server->loop);
    if (status) g_error("cannot start the event loop: %s", uv_strerror(status));
    connections_init(server);
    server->http_context = (HttpContext){.settings = settings,
                                         .start_time_ms = clock_get_unix_time_ms(),
                                         .server = server,
                                         .write_metrics = metrics_write_prometheus,
                                         .get_health_error = metrics_get_health_error};
    server->admin =
        (AdminState){.host = host, .backup_delay_start = clock_get_unix_time_ms(), .backup_timer.data = server};
    subprocess_init(&server->admin.subprocess, &server->loop, server);
    uv_timer_init(&server->loop, &server->admin.backup_timer);
    listeners_init(server);
    uv_check_init(&server->loop, &server->check_handle);
    uv_idle_init(&server->loop, &server->idle_handle);
    uv_timer_init(&server->loop, &server->wakeup_timer);
    server->check_handle.data = server->wakeup_timer.data = server;
    for (size_t i = 0; i < G_N_ELEMENTS(server->signal_handles); i++) {
        uv_signal_init(&server->loop, &server->signal_handles[i]);
        server->signal_handles[i].data = server;
    }
    return server;
}

static void close_handle(uv_handle_t *handle, void *) {
    if (!uv_is_closing(handle)) uv_close(handle, nullptr);
}

void server_free(Server *server) {
    listeners_close(server);
    uv_walk(&server->loop, close_handle, nullptr);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    socket_set_clear(&server->sockets);
    connections_free_closed(server);
    turn_clear(&server->turn);
    array_free(&server->closed_connections);
    array_free(&server->ready_connections);
    array_free(&server->scheduler.indebted_connections);
    array_free(&server->admin.requests);
    g_clear_pointer(&server->admin.handoff_file, g_mapped_file_unref);
    buffer_pool_clear(&server->input_buffer_pool);
    buffer_free(&server->telnet_output);
    buffer_free(&server->compressed_output);
    buffer_free(&server->transport_output);
    buffer_free(&server->decoded_input);
    certificate_free(server->http_context.certificate);
    g_hash_table_destroy(server->connection_counts_by_address);
    g_free(server);
}

static void deliver_turn_output(Server *server) {
    array_each (session_output, &server->turn.outputs)
        connection_deliver(session_output->connection_handle, session_output);
    game_recycle_turn(server->game, &server->turn);
}

/* Takes the game's turn and submits its changes, or delivers its output at once if it has none. Does nothing while a
 * commit is in progress: the next turn accumulates meanwhile. */
static void submit_turn(Server *server) {
    if (server->is_committing) return;
    game_take_turn(server->game, &server->turn);
    array_each (session_output, &server->turn.outputs) {
        Connection *connection = session_output->connection_handle;
        if (!session_output->is_final) continue;
        connection->session = nullptr;
        connection_cancel_timeout(connection);
    }
    server->is_committing = server->turn.changes.length;
    if (!server->is_committing) {
        deliver_turn_output(server);
        return;
    }
    server->metrics.commit_start_ns = uv_hrtime();
    server->metrics.committed_bytes += server->turn.changes.length;
    store_writer_submit(server->writer, buffer_get_slice(&server->turn.changes));
}

static void stop_loop(Server *server) {
    if (server->is_stopped) return;
    server->is_stopped = true;
    subprocess_cancel(&server->admin.subprocess);
    store_writer_stop(server->writer);
    while (server->connection_count) connection_close(TAILQ_FIRST(&server->connections));
    listeners_close(server);
    uv_walk(&server->loop, close_handle, nullptr);
}

static void on_committed(void *context, const char *error) {
    Server *server = context;
    if (error) {
        /* The state in memory is ahead of the disk, so the output that depends on it must not be sent. */
        buffer_append_string(server->error, error);
        stop_loop(server);
        return;
    }
    server->is_committing = false;
    histogram_add_sample(&server->metrics.commit_durations, uv_hrtime() - server->metrics.commit_start_ns);
    deliver_turn_output(server);
}

static void on_wakeup_timer(uv_timer_t *timer) {
    Server *server = timer->data;
    server->wakeup_time_ms = 0;
    server_wake(server);
}

static void schedule_next_turn(Server *server) {
    uint64_t now_ms = uv_now(&server->loop);
    Milliseconds next_timer_time = game_get_next_timer_due(server->game);
    Milliseconds sleep_ms = NEVER;
    /* Timers that wait for a commit need no wake-up, because the commit wakes the loop. */
    if (next_timer_time != NEVER && scheduler_can_run_timers(server))
        sleep_ms = CLAMP(next_timer_time - clock_get_unix_time_ms(), 0, MAX_SLEEP_MS);
    const ConnectionTimeout *timeout = connections_get_next_timeout(server);
    if (timeout) sleep_ms = MIN(sleep_ms, (Milliseconds)(MAX(timeout->deadline_ms, now_ms) - now_ms));
    if (server->ready_connections.count)
        sleep_ms = MIN(sleep_ms, scheduler_can_run_input(server) ? 0 : THROTTLED_RETRY_MS);
    if (!sleep_ms || server->is_stopping) {
        server_wake(server);
        return;
    }
    uv_idle_stop(&server->idle_handle);
    if (sleep_ms == NEVER || (server->wakeup_time_ms && server->wakeup_time_ms <= now_ms + (uint64_t)sleep_ms)) return;
    server->wakeup_time_ms = now_ms + (uint64_t)sleep_ms;
    uv_timer_start(&server->wakeup_timer, on_wakeup_timer, (uint64_t)sleep_ms, 0);
}

/* Returns only if the restart fails, in which case the game continues. */
static void restart_process(Server *server) {
    store_writer_stop(server->writer);
    restart_execute(server);
    server->writer = store_writer_start(&server->loop, server->store, on_committed, server);
    server->is_restarting = false;
    notice_broadcast(server, SLICE("The restart is called off."));
}

static void run_turn(uv_check_t *check_handle) {
    Server *server = check_handle->data;
    if (server->is_stopping || server->is_restarting) {
        bool was_idle = !server->is_committing;
        submit_turn(server);
        if (!was_idle || server->is_committing) return;
        if (server->is_stopping)
            stop_loop(server);
        else
            restart_process(server);
        return;
    }
    uint64_t start_ns = uv_hrtime();
    scheduler_run(server);
    histogram_add_sample(&server->metrics.turn_durations, uv_hrtime() - start_ns);
    if (G_UNLIKELY(server->admin.requests.count)) admin_run_requests(server);
    submit_turn(server);
    connections_free_closed(server);
    schedule_next_turn(server);
}

static void on_signal(uv_signal_t *handle, int signal_number) {
    Server *server = handle->data;
    if (signal_number != SIGHUP)
        shutdown_begin(server);
    else if (!server->is_stopping)
        server->admin.host.reload(server->admin.host.context);
}

void server_start_signal_handlers(Server *server) {
    for (size_t i = 0; i < G_N_ELEMENTS(HANDLED_SIGNALS); i++)
        uv_signal_start(&server->signal_handles[i], on_signal, HANDLED_SIGNALS[i]);
    server_block_signals(SIG_UNBLOCK);
}

void server_reconfigure(Server *server) {
    g_auto(Buffer) error = {};
    if (!listeners_open(server, &error)) log_message(LOG_ERROR, "%s", buffer_get_string(&error));
    backups_schedule(server);
}

bool server_run(Server *server, Game *game, Store *store, Buffer *error) {
    size_t initial_error_length = error->length;
    server->game = game;
    server->error = error;
    server->store = store;
    server->writer = store_writer_start(&server->loop, store, on_committed, server);
    uv_check_start(&server->check_handle, run_turn);
    handoff_resume_connections(server);
    backups_schedule(server);
    systemd_notify("READY=1");
    server_wake(server);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    return error->length == initial_error_length;
}
