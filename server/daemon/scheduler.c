#include "daemon/scheduler.h"

#include <inttypes.h>
#include <time.h>

#include "daemon/clock.h"
#include "daemon/connection.h"
#include "daemon/connection_input.h"
#include "engine/engine.h"
#include "engine/event_dispatch.h"
#include "game/session/credential_filter.h"
#include "game/session/directed_rate.h"
#include "game/session/session.h"
#include "protocol/telnet.h"

/* A turn stops running commands after its time budget, so that the sockets are read again. Ending a turn costs one
 * write for each client, so the budget grows with the number of ready connections. */
constexpr uint64_t TURN_BASE_BUDGET_NS = 3000000;
constexpr uint64_t TURN_BUDGET_PER_CONNECTION_NS = 50000;

/* The same for the indebted connections. */
constexpr uint64_t BACKGROUND_BASE_BUDGET_NS = 1000000;
constexpr uint64_t BACKGROUND_BUDGET_PER_CONNECTION_NS = 20000;

/* A connection's pending work runs for this long before another connection is served, so that a short alias or list
 * of objects is rarely interleaved with other players' commands. */
constexpr uint64_t QUANTUM_NS = 250000;

/* The time that one line, key or GMCP message may take without adding to its connection's debt. */
constexpr uint64_t ITEM_ALLOWANCE_NS = TURN_BUDGET_PER_CONNECTION_NS;

/* A connection with a larger debt is indebted. */
constexpr uint64_t MAX_FOREGROUND_DEBT_NS = 1000000;

/* Debt measures use beyond that of the competing connections. If the least debt of the waiting connections is larger
 * than this, the excess is subtracted from every debt, and a connection that runs alone incurs no more than this. */
constexpr uint64_t MAX_LEAST_DEBT_NS = 2 * MAX_FOREGROUND_DEBT_NS;

/* The debt that one microsecond of elapsed time repays. */
constexpr uint64_t REPAYMENT_NS_PER_US = 2;

/* The rate limit counts this many keys as one line, because a held key repeats and a gamepad stick streams. */
constexpr int KEYS_PER_LINE = 10;

typedef enum : uint8_t {
    INPUT_IDLE,      /* nothing can run until more input or a password result arrives */
    INPUT_PENDING,   /* the connection can run again at once */
    INPUT_THROTTLED, /* the next item waits for the rate limiter */
} InputStatus;

static int64_t get_loop_time_us(const Server *server) { return 1000 * (int64_t)uv_now(&server->loop); }

/* Returns whether `connection` may run an item now. Notifies the player the first time that it may not. */
static bool check_rate_limit(Server *server, Connection *connection) {
    if (!server->settings->is_rate_limited) return true;
    if (directed_rate_is_exceeded(server->game, connection->session)) return false;
    if (!rate_limiter_check(&connection->rate_limiter, get_loop_time_us(server), COMMAND_BURST_TOLERANCE_US))
        return true;
    if (!connection->rate_limiter.has_warned) {
        g_autofree char *notice =
            g_strdup_printf("(You are sending over %" PRId64 " lines a second. The rest will run at that rate.)",
                            server->settings->max_commands_per_second);
        game_send_notice(server->game, connection->session, slice_from_string(notice));
    }
    connection->rate_limiter.has_warned = true;
    return false;
}

/* Detects a cross-protocol request before login, which is while a session has a timeout. Any web page can make a
 * browser send HTTP to the telnet port, with commands in the body. The Host header is matched because the request
 * line may be too long to be queued. */
static bool is_http_request(const Connection *connection, Slice line) {
    return connection->timeout && slice_starts_with(line, SLICE("Host: "));
}

static void reject_oversized_item(Server *server, Connection *connection, const char *item_name, int64_t max_bytes) {
    g_autofree char *notice =
        g_strdup_printf("That %s was over %" PRId64 " bytes long, so it was ignored.", item_name, max_bytes);
    game_send_notice(server->game, connection->session, slice_from_string(notice));
}

static void run_next_item(Server *server, Connection *connection) {
    TelnetItem item = telnet_pop_item(&connection->telnet);
    Session *session = connection->session;
    bool is_key = item.kind == TELNET_ITEM_KEY ||
                  (item.kind == TELNET_ITEM_GMCP && slice_starts_with(item.text, SLICE("Belfry.Control ")));
    if (server->settings->is_rate_limited)
        rate_limiter_charge(&connection->rate_limiter, get_loop_time_us(server),
                            G_USEC_PER_SEC / server->settings->max_commands_per_second / (is_key ? KEYS_PER_LINE : 1));
    server->metrics.command_count++;
    switch (item.kind) {
    case TELNET_ITEM_LINE:
        if (is_http_request(connection, item.text))
            game_force_disconnect(server->game, session, "it sent an HTTP request instead of a login");
        else
            game_handle_event(server->game, &(Event){.kind = EVENT_LINE, .session = session, .text = item.text});
        break;
    case TELNET_ITEM_KEY:
        game_handle_event(server->game,
                          &(Event){.kind = EVENT_KEY, .session = session, .name = item.text, .numbers = {KEY_TAP}});
        break;
    case TELNET_ITEM_GMCP:
        if (!credential_filter_is_login_message(item.text))
            game_handle_event(server->game, &(Event){.kind = EVENT_GMCP, .session = session, .text = item.text});
        break;
    case TELNET_ITEM_OVERSIZED_LINE:
        reject_oversized_item(server, connection, "line", server->settings->max_line_bytes);
        break;
    case TELNET_ITEM_OVERSIZED_GMCP:
        reject_oversized_item(server, connection, "GMCP message", server->settings->max_message_bytes);
        break;
    }
}

/* Returns whether the output that awaits a commit is over its limit, in which case no commands or timers run. */
static bool is_output_backlogged(const Server *server) {
    return game_get_held_output_bytes(server->game) > (size_t)server->settings->max_held_output_bytes;
}

/* Returns the clock of Connection.debt_end_us. normalize_debts advances that clock. */
static uint64_t get_debt_clock_us(const Scheduler *scheduler) {
    return scheduler->now_ns / 1000 + scheduler->clock_offset_us;
}

static uint64_t get_debt_ns(const Scheduler *scheduler, const Connection *connection) {
    uint64_t clock_us = get_debt_clock_us(scheduler);
    return connection->debt_end_us > clock_us ? (connection->debt_end_us - clock_us) * REPAYMENT_NS_PER_US : 0;
}

static bool is_indebted(const Scheduler *scheduler, const Connection *connection) {
    return get_debt_ns(scheduler, connection) > MAX_FOREGROUND_DEBT_NS;
}

/* Returns the CPU time that the game thread has used since the previous call. This costs a system call. */
static uint64_t measure_cpu_time_ns(Scheduler *scheduler) {
    struct timespec time = {};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    uint64_t previous_ns = scheduler->cpu_time_ns;
    scheduler->cpu_time_ns = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
    return scheduler->cpu_time_ns - previous_ns;
}

static void charge_connection(Server *server, Connection *connection, uint64_t used_ns, uint64_t allowance_ns) {
    /* The elapsed time includes any time for which the kernel preempted the thread, which the CPU time does not. */
    if (used_ns > QUANTUM_NS) {
        uint64_t cpu_ns = measure_cpu_time_ns(&server->scheduler);
        used_ns = MIN(used_ns, cpu_ns);
    }
    uint64_t debt_ns = get_debt_ns(&server->scheduler, connection) + used_ns;
    debt_ns -= MIN(debt_ns, allowance_ns);
    if (server->ready_connections.count == 1) debt_ns = MIN(debt_ns, MAX_LEAST_DEBT_NS);
    connection->debt_end_us = get_debt_clock_us(&server->scheduler) + debt_ns / REPAYMENT_NS_PER_US;
}

/* Returns whether `connection`, which must have a session, has pending work or a queued item that it can still run. */
static bool has_input(const Connection *connection) {
    return !connection->is_broken &&
           (session_has_pending_work(connection->session) || telnet_get_queued_bytes(&connection->telnet));
}

/* Returns whether `connection` has pending work, an item or a disconnection that can run now. */
static InputStatus check_input(Server *server, Connection *connection) {
    const Session *session = connection->session;
    if (!session || session->state == SESSION_CLOSED) return INPUT_IDLE;
    if (connection->is_broken || session_has_pending_work(session)) return INPUT_PENDING;
    if (!session_is_ready_for_input(session)) return INPUT_IDLE;
    if (!telnet_get_queued_bytes(&connection->telnet)) return connection->has_input_ended ? INPUT_PENDING : INPUT_IDLE;
    return check_rate_limit(server, connection) ? INPUT_PENDING : INPUT_THROTTLED;
}

/* Runs one item or one quantum of the pending work of `connection`, or tells the game that it has disconnected, and
 * charges it the time since Scheduler.now_ns. Its status must be INPUT_PENDING. Returns whether it has more to run. */
static bool serve_connection(Server *server, Connection *connection) {
    Session *session = connection->session;
    uint64_t start_ns = server->scheduler.now_ns, allowance_ns = 0;
    if (!has_input(connection)) {
        connection_end_session(connection);
    } else if (session_has_pending_work(session)) {
        game_continue(server->game, session);
    } else {
        run_next_item(server, connection);
        allowance_ns = ITEM_ALLOWANCE_NS;
    }
    uint64_t now_ns = uv_hrtime();
    for (; session_has_pending_work(session) && now_ns - start_ns < QUANTUM_NS; now_ns = uv_hrtime())
        game_continue(server->game, session);
    server->scheduler.now_ns = now_ns;
    charge_connection(server, connection, now_ns - start_ns, allowance_ns);
    return has_input(connection) || connection->has_input_ended;
}

/* Serves each ready connection that has little debt once, until `deadline_ns`, and lists the indebted ones. */
static void run_round(Server *server, uint64_t deadline_ns) {
    Scheduler *scheduler = &server->scheduler;
    scheduler->indebted_connections.count = 0;
    scheduler->has_foreground_input = scheduler->is_round_incomplete = false;
    uint32_t kept_count = 0;
    array_each (entry, &server->ready_connections) {
        Connection *connection = *entry;
        InputStatus status = check_input(server, connection);
        if (status == INPUT_PENDING && is_indebted(scheduler, connection) && has_input(connection)) {
            array_push(&scheduler->indebted_connections, connection);
        } else if (status == INPUT_PENDING) {
            if (scheduler->now_ns >= deadline_ns || is_output_backlogged(server)) {
                scheduler->is_round_incomplete = true;
            } else {
                scheduler->has_served_foreground = true;
                if (!serve_connection(server, connection)) status = INPUT_IDLE;
            }
            scheduler->has_foreground_input |= status == INPUT_PENDING;
        }
        connection->is_queued = status != INPUT_IDLE;
        if (connection->is_queued) server->ready_connections.items[kept_count++] = connection;
        if (!connection->is_queued || connection->is_paused) connection_compact_input(connection);
    }
    server->ready_connections.count = scheduler->carried_count = kept_count;
}

/* Moves the connections that have become ready since the last round to the front. That round ran out of time, so some
 * of those that it left are slow, and have yet to be charged for it. */
static void prioritize_new_connections(Server *server) {
    auto ready = &server->ready_connections;
    for (uint32_t index = server->scheduler.carried_count; index < ready->count; index++) {
        Connection *connection = array_pop(ready);
        array_insert(ready, 0, connection);
    }
}

static void serve_foreground(Server *server) {
    Scheduler *scheduler = &server->scheduler;
    if (scheduler->is_round_incomplete) prioritize_new_connections(server);
    /* Debt matters only under contention, and only then is a recent reading of the CPU time worth its cost. */
    if (scheduler->has_background_input && server->ready_connections.count) measure_cpu_time_ns(scheduler);
    scheduler->now_ns = uv_hrtime();
    uint64_t deadline_ns =
        scheduler->now_ns + TURN_BASE_BUDGET_NS + TURN_BUDGET_PER_CONNECTION_NS * server->ready_connections.count;
    do run_round(server, deadline_ns);
    while (scheduler->has_foreground_input && scheduler->now_ns < deadline_ns && !is_output_backlogged(server));
}

/* Returns the index of the least indebted connection. Scheduler.indebted_connections must not be empty. */
static uint32_t find_least_indebted(const Scheduler *scheduler) {
    Connection *const *connections = scheduler->indebted_connections.items;
    uint32_t least_index = 0;
    for (uint32_t index = 1; index < scheduler->indebted_connections.count; index++)
        if (connections[index]->debt_end_us < connections[least_index]->debt_end_us) least_index = index;
    return least_index;
}

static void normalize_debts(Scheduler *scheduler) {
    uint64_t debt_ns = get_debt_ns(scheduler, scheduler->indebted_connections.items[find_least_indebted(scheduler)]);
    if (debt_ns > MAX_LEAST_DEBT_NS) scheduler->clock_offset_us += (debt_ns - MAX_LEAST_DEBT_NS) / REPAYMENT_NS_PER_US;
}

/* Serves the indebted connections, least debt first, within the background budget. The next round removes those that
 * have become idle from Server.ready_connections. */
static void serve_indebted(Server *server) {
    Scheduler *scheduler = &server->scheduler;
    auto indebted = &scheduler->indebted_connections;
    scheduler->now_ns = uv_hrtime();
    normalize_debts(scheduler);
    uint64_t deadline_ns =
        scheduler->now_ns + BACKGROUND_BASE_BUDGET_NS + BACKGROUND_BUDGET_PER_CONNECTION_NS * indebted->count;
    while (indebted->count && scheduler->now_ns < deadline_ns && !is_output_backlogged(server)) {
        uint32_t index = find_least_indebted(scheduler);
        Connection *connection = indebted->items[index];
        if (check_input(server, connection) != INPUT_PENDING || !serve_connection(server, connection))
            array_remove(indebted, index);
    }
}

static void run_timers(Server *server) {
    game_advance_time(server->game, clock_get_unix_time_ms());
    server->scheduler.has_timer_backlog = game_get_next_timer_due(server->game) <= server->game->now;
}

void scheduler_run(Server *server) {
    Scheduler *scheduler = &server->scheduler;
    bool had_timer_backlog = scheduler->has_timer_backlog;
    if (!had_timer_backlog && !is_output_backlogged(server)) run_timers(server);
    connections_expire_timeouts(server);
    serve_foreground(server);
    scheduler->has_background_input = scheduler->indebted_connections.count;
    if (server->is_committing) return;
    /* The turn is about to be taken. Background work gives way to the replies in it, but never twice in succession. */
    scheduler->is_background_deferred = scheduler->has_served_foreground && !scheduler->is_background_deferred;
    scheduler->has_served_foreground = false;
    if (scheduler->is_background_deferred || is_output_backlogged(server)) return;
    if (had_timer_backlog) run_timers(server);
    if (scheduler->has_background_input) serve_indebted(server);
}

bool scheduler_can_run_input(const Server *server) {
    const Scheduler *scheduler = &server->scheduler;
    return !is_output_backlogged(server) &&
           (scheduler->has_foreground_input || (scheduler->has_background_input && !server->is_committing));
}

bool scheduler_can_run_timers(const Server *server) {
    return !is_output_backlogged(server) && !(server->scheduler.has_timer_backlog && server->is_committing);
}
