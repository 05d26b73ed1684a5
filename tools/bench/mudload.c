/* Load generator for a server on 127.0.0.1 that implements the benchmark game in world/. It prints its measurements as
 * one line of JSON. The audit then fails the run if a reply or a broadcast line is missing. */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <unistd.h>

constexpr int ROOM_COUNT = 1000;
constexpr int MAX_CONCURRENT_LOGIN_COUNT = 16;
constexpr int LOGIN_TIMEOUT_SECONDS = 180;
constexpr int DRAIN_TIMEOUT_SECONDS = 20;
constexpr int MAX_DURATION_SECONDS = 600;
constexpr unsigned MAX_SAMPLE_COUNT = 1 << 23;
constexpr int MAX_EVENT_COUNT = 1024;
constexpr int MAX_BURST_SIZE = 16;
constexpr int MAX_COMMAND_BYTES = 64;
constexpr int TAIL_BYTES = 256;
constexpr int READ_BYTES = 1 << 18;
constexpr int CLIENT_STRIDE = 7919; /* A prime, so that consecutive commands come from clients with distant indexes. */

typedef struct {
    const char *name;
    const char *command_format;   /* printf format, given the command's serial number. Null for an idle workload. */
    const char *reply_marker;     /* Occurs once in the reply to each command. */
    const char *broadcast_marker; /* Occurs once in the line that the other clients in the room receive. */
    int client_count;
    int clients_per_room;
    bool audits_broadcasts; /* Every other client in the room must receive a line for every command. */
} Workload;

static const Workload WORKLOADS[] = {
    {"chat", "say the quick brown fox, number %ld.\r\n", "You say", " says", 1000, 10, true},
    {"crowd", "say the quick brown fox, number %ld.\r\n", "You say", " says", 200, 200, true},
    {"ring", "ring bell\r\n", "You ring", " rings the bell", 1000, 10, true},
    {"walk", "east\r\n", "Exits:", " arrives", 1000, 1, false},
    {"idle", nullptr, nullptr, nullptr, 10000, 10, false},
};

typedef enum { CLIENT_CREATING, CLIENT_JOINING, CLIENT_READY, CLIENT_WAITING } ClientState;

typedef struct {
    int socket;
    int room_index;
    int neighbour_count; /* Other clients in the same room. */
    long pending_reply_count;
    ClientState state;
    double send_time; /* Monotonic time, in seconds, from which the latency of the pending burst is measured. */
    size_t tail_length;
    char tail[TAIL_BYTES]; /* The end of an incomplete line, kept for the next read. */
} Client;

typedef struct {
    Workload workload;
    int port;
    int pid;
    int burst_size; /* Commands per packet. */
    double duration_seconds;
    double commands_per_second; /* 0 for a closed loop. */

    Client *clients;
    int epoll_fd;
    int logged_in_count;
    bool is_closed_loop; /* Each client sends its next burst as soon as the previous one is answered. */
    long sent_count;
    long reply_count;
    long broadcast_count;
    long expected_broadcast_count;
    GArray *latencies; /* float elements, in seconds. */
    char receive_buffer[TAIL_BYTES + READ_BYTES];
} Load;

static double read_clock_seconds(clockid_t clock) {
    struct timespec time;
    if (clock_gettime(clock, &time)) err(EXIT_FAILURE, "cannot read a clock");
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double read_monotonic_seconds() { return read_clock_seconds(CLOCK_MONOTONIC); }

static void send_lines(const Client *client, const char *format, long number, int count) {
    char lines[MAX_BURST_SIZE * MAX_COMMAND_BYTES];
    int length = 0;
    for (int i = 0; i < count; i++) length += snprintf(lines + length, MAX_COMMAND_BYTES, format, number + i);
    if (send(client->socket, lines, (size_t)length, MSG_NOSIGNAL) != length) err(EXIT_FAILURE, "a send failed");
}

static void send_command(Load *load, Client *client, double scheduled_time) {
    client->state = CLIENT_WAITING;
    client->send_time = scheduled_time;
    client->pending_reply_count = load->burst_size;
    send_lines(client, load->workload.command_format, load->sent_count, load->burst_size);
    load->sent_count += load->burst_size;
    load->expected_broadcast_count += (long)load->burst_size * client->neighbour_count;
}

static long count_occurrences(const char *text, const char *end, const char *marker) {
    long count = 0;
    size_t length = strlen(marker);
    for (; (text = memmem(text, (size_t)(end - text), marker, length)); text += length) count++;
    return count;
}

static void on_lines(Load *load, Client *client, const char *text, const char *end) {
    if (client->state == CLIENT_CREATING) {
        if (!count_occurrences(text, end, "Welcome")) return;
        client->state = CLIENT_JOINING;
        send_lines(client, "join %ld\r\n", client->room_index, 1);
    } else if (client->state == CLIENT_JOINING) {
        if (!count_occurrences(text, end, "You join")) return;
        client->state = CLIENT_READY;
        load->logged_in_count++;
    } else if (load->workload.command_format) {
        load->broadcast_count += count_occurrences(text, end, load->workload.broadcast_marker);
        if (client->state != CLIENT_WAITING) return;
        long new_reply_count = count_occurrences(text, end, load->workload.reply_marker);
        load->reply_count += new_reply_count;
        client->pending_reply_count -= new_reply_count;
        if (client->pending_reply_count > 0) return;
        double now = read_monotonic_seconds();
        float latency = (float)(now - client->send_time);
        if (load->latencies->len < MAX_SAMPLE_COUNT) g_array_append_val(load->latencies, latency);
        client->state = CLIENT_READY;
        if (load->is_closed_loop) send_command(load, client, now);
    }
}

static void on_readable(Load *load, Client *client) {
    char *text = load->receive_buffer;
    memcpy(text, client->tail, client->tail_length);
    ssize_t length = recv(client->socket, text + client->tail_length, READ_BYTES, 0);
    if (length < 0 && errno == EAGAIN) return;
    if (length <= 0) errx(EXIT_FAILURE, "the server closed a connection");
    const char *end = text + client->tail_length + length, *tail_start = memrchr(text, '\n', (size_t)(end - text));
    tail_start = tail_start ? tail_start + 1 : text;
    client->tail_length = (size_t)MIN(end - tail_start, TAIL_BYTES);
    memcpy(client->tail, end - client->tail_length, client->tail_length);
    on_lines(load, client, text, tail_start);
}

/* Waits up to `timeout_ms` for input, and handles it. Returns whether any socket was readable. */
static bool poll_clients(Load *load, int timeout_ms) {
    struct epoll_event events[MAX_EVENT_COUNT];
    int count = epoll_wait(load->epoll_fd, events, MAX_EVENT_COUNT, timeout_ms);
    for (int i = 0; i < count; i++) on_readable(load, events[i].data.ptr);
    return count > 0;
}

/* Reads until every reply has arrived and 500 ms pass without input, or until DRAIN_TIMEOUT_SECONDS. */
static void drain_output(Load *load) {
    double deadline = read_monotonic_seconds() + DRAIN_TIMEOUT_SECONDS;
    while ((poll_clients(load, 500) || load->reply_count < load->sent_count) && read_monotonic_seconds() < deadline) {
    }
}

static void open_client(Load *load, int index) {
    Client *client = &load->clients[index];
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)load->port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    client->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (client->socket < 0 || connect(client->socket, (struct sockaddr *)&address, sizeof address))
        err(EXIT_FAILURE, "cannot connect client %d", index);
    setsockopt(client->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    fcntl(client->socket, F_SETFL, O_NONBLOCK);
    epoll_ctl(load->epoll_fd, EPOLL_CTL_ADD, client->socket,
              &(struct epoll_event){.events = EPOLLIN, .data.ptr = client});
    send_lines(client, "create bot%ld tall-green-kettle\r\n", index, 1);
}

static void log_in_clients(Load *load) {
    int room_populations[ROOM_COUNT] = {};
    int count = load->workload.client_count;
    for (int i = 0; i < count; i++) {
        load->clients[i].room_index = i / load->workload.clients_per_room % ROOM_COUNT;
        room_populations[load->clients[i].room_index]++;
    }
    for (int i = 0; i < count; i++)
        load->clients[i].neighbour_count = room_populations[load->clients[i].room_index] - 1;
    double deadline = read_monotonic_seconds() + LOGIN_TIMEOUT_SECONDS;
    for (int opened_count = 0; load->logged_in_count < count; poll_clients(load, 50)) {
        while (opened_count < count && opened_count - load->logged_in_count < MAX_CONCURRENT_LOGIN_COUNT)
            open_client(load, opened_count++);
        if (read_monotonic_seconds() > deadline)
            errx(EXIT_FAILURE, "only %d clients logged in within %d s", load->logged_in_count, LOGIN_TIMEOUT_SECONDS);
    }
    drain_output(load);
    load->broadcast_count = 0;
}

/* Open loop. Latency is measured from each command's scheduled time, which avoids coordinated omission. */
static void run_open_loop(Load *load, double start_time) {
    while (read_monotonic_seconds() < start_time + load->duration_seconds) {
        Client *client =
            &load->clients[load->sent_count / load->burst_size * CLIENT_STRIDE % load->workload.client_count];
        double scheduled_time = start_time + (double)load->sent_count / load->commands_per_second;
        if (scheduled_time <= read_monotonic_seconds() && client->state == CLIENT_READY)
            send_command(load, client, scheduled_time);
        else
            poll_clients(load, 0);
    }
}

static void run_closed_loop(Load *load, double start_time) {
    load->is_closed_loop = true;
    for (int i = 0; load->workload.command_format && i < load->workload.client_count; i++)
        send_command(load, &load->clients[i], read_monotonic_seconds());
    while (read_monotonic_seconds() < start_time + load->duration_seconds) poll_clients(load, 10);
    load->is_closed_loop = false;
}

static double read_resident_mib(int pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", pid), *sizes = nullptr;
    if (!g_file_get_contents(path, &sizes, nullptr, nullptr)) errx(EXIT_FAILURE, "cannot read %s", path);
    return g_ascii_strtod(strchr(sizes, ' '), nullptr) * getpagesize() / (1 << 20);
}

static int compare_latencies(const void *a, const void *b) {
    float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

static double get_quantile_ms(const GArray *sorted, double fraction) {
    return sorted->len ? 1e3 * g_array_index(sorted, float, (guint)(fraction * (sorted->len - 1))) : 0;
}

/* Runs the workload and prints the measurements. Returns whether the audit passed. */
static bool run_benchmark(Load *load) {
    clockid_t server_clock;
    if (clock_getcpuclockid(load->pid, &server_clock)) errx(EXIT_FAILURE, "there is no process %d", load->pid);
    log_in_clients(load);
    double initial_cpu_seconds = read_clock_seconds(server_clock);
    double start_time = read_monotonic_seconds();
    if (load->commands_per_second > 0 && load->workload.command_format)
        run_open_loop(load, start_time);
    else
        run_closed_loop(load, start_time);
    double elapsed_seconds = read_monotonic_seconds() - start_time;
    double completed_count = (double)load->reply_count;
    double cpu_seconds = read_clock_seconds(server_clock) - initial_cpu_seconds;
    drain_output(load);
    g_array_sort(load->latencies, compare_latencies);
    printf("{\"commands_per_s\": %.0f, \"cpu_us\": %.3f, \"p50_ms\": %.3f, \"p99_ms\": %.3f, \"rss_mib\": %.1f}\n",
           completed_count / elapsed_seconds, completed_count > 0 ? 1e6 * cpu_seconds / completed_count : 0,
           get_quantile_ms(load->latencies, 0.5), get_quantile_ms(load->latencies, 0.99), read_resident_mib(load->pid));
    if (load->reply_count == load->sent_count &&
        (!load->workload.audits_broadcasts || load->broadcast_count == load->expected_broadcast_count))
        return true;
    warnx("the audit failed: %ld replies to %ld commands, and %ld of %ld broadcast lines received", load->reply_count,
          load->sent_count, load->broadcast_count, load->expected_broadcast_count);
    return false;
}

static void parse_options(Load *load, int argc, char **argv) {
    g_autofree char *name = nullptr;
    int client_count = 0;
    const GOptionEntry options[] = {
        {"port", 0, 0, G_OPTION_ARG_INT, &load->port, "Port of a server that has no accounts yet", "N"},
        {"pid", 0, 0, G_OPTION_ARG_INT, &load->pid, "Process id of the server", "N"},
        {"workload", 0, 0, G_OPTION_ARG_STRING, (void *)&name, "chat, crowd, ring, walk or idle", "NAME"},
        {"clients", 0, 0, G_OPTION_ARG_INT, &client_count, "Client count (default: set by the workload)", "N"},
        {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &load->duration_seconds, "Duration, up to 600 (default: 5)", "S"},
        {"burst", 0, 0, G_OPTION_ARG_INT, &load->burst_size, "Commands per packet, up to 16 (default: 1)", "N"},
        {"rate", 0, 0, G_OPTION_ARG_DOUBLE, &load->commands_per_second, "Commands per second (default: closed loop)",
         "N"},
        {}};
    g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
    g_option_context_set_summary(context, "Prints one line of JSON. Fails if a reply or a broadcast line is missing.");
    g_option_context_add_main_entries(context, options, nullptr);
    bool is_parsed = g_option_context_parse(context, &argc, &argv, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(WORKLOADS); i++)
        if (!g_strcmp0(name, WORKLOADS[i].name)) load->workload = WORKLOADS[i];
    if (!is_parsed || argc > 1 || !load->port || !load->pid || !load->workload.name || load->duration_seconds <= 0 ||
        load->duration_seconds > MAX_DURATION_SECONDS || load->burst_size < 1 || load->burst_size > MAX_BURST_SIZE)
        errx(2, "--port, --pid and --workload are required, and values must be within their limits.\n%s",
             g_option_context_get_help(context, true, nullptr));
    if (client_count > 0) load->workload.client_count = client_count;
}

int main(int argc, char **argv) {
    Load load = {.burst_size = 1, .duration_seconds = 5, .epoll_fd = epoll_create1(0)};
    parse_options(&load, argc, argv);
    load.clients = g_new0(Client, load.workload.client_count);
    load.latencies = g_array_sized_new(false, false, sizeof(float), MAX_SAMPLE_COUNT);
    bool has_passed_audit = run_benchmark(&load);
    g_array_unref(load.latencies);
    g_free(load.clients);
    return has_passed_audit ? EXIT_SUCCESS : EXIT_FAILURE;
}
