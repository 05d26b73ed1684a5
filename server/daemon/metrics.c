#include "daemon/metrics.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>

#include "daemon/clock.h"
#include "daemon/connection.h"
#include "storage/backup_rotation.h"

/* The inclusive upper bound of each bucket but the last. */
constexpr uint64_t BUCKET_BOUNDS_US[HISTOGRAM_BUCKET_COUNT - 1] = {100,   250,   500,    1000,   2500,   5000,
                                                                   10000, 25000, 100000, 250000, 1000000};

/* /health fails while a commit has taken longer than this. */
constexpr uint64_t MAX_HEALTHY_COMMIT_NS = 5000000000;

void histogram_add_sample(Histogram *histogram, uint64_t duration_ns) {
    size_t bucket = 0;
    while (bucket < G_N_ELEMENTS(BUCKET_BOUNDS_US) && duration_ns > 1000 * BUCKET_BOUNDS_US[bucket]) bucket++;
    histogram->counts[bucket]++;
    histogram->sum_ns += duration_ns;
}

void metrics_count_script_error(Server *server) { server->metrics.script_error_count++; }

static void write_metric_header(Buffer *out, const char *name, const char *type, const char *help) {
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_histogram(Buffer *out, const char *name, const Histogram *histogram, const char *help) {
    write_metric_header(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(BUCKET_BOUNDS_US); i++) {
        count += histogram->counts[i];
        buffer_printf(out, "%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, (double)BUCKET_BOUNDS_US[i] / 1e6, count);
    }
    count += histogram->counts[HISTOGRAM_BUCKET_COUNT - 1];
    buffer_printf(out, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n%s_sum %.6f\n%s_count %" PRIu64 "\n", name, count, name,
                  (double)histogram->sum_ns / 1e9, name, count);
}

static double get_database_file_bytes(const Settings *settings, const char *suffix) {
    g_autofree char *path = g_strconcat(settings->database_path, suffix, nullptr);
    struct stat status;
    return stat(path, &status) ? 0 : (double)status.st_size;
}

static double get_resident_bytes() {
    size_t bytes = 0;
    uv_resident_set_memory(&bytes);
    return (double)bytes;
}

static double get_cpu_seconds() {
    struct timespec cpu_time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu_time);
    return (double)cpu_time.tv_sec + (double)cpu_time.tv_nsec / 1e9;
}

void metrics_write_prometheus(const void *context, Buffer *out) {
    const Server *server = context;
    const ServerMetrics *metrics = &server->metrics;
    const struct {
        const char *name;
        double value;
        const char *help;
    } samples[] = {
        {"belfry_players", connections_count_players(server), "Players who are logged in."},
        {"belfry_connections", server->connection_count, "Open connections of every kind."},
        {"belfry_connections_total", (double)metrics->accepted_count, "Connections accepted."},
        {"belfry_connections_refused_total", (double)metrics->refused_count,
         "Connections refused by the per-address limit or the file descriptor limit."},
        {"belfry_commands_total", (double)metrics->command_count, "Lines, keys and GMCP messages run."},
        {"belfry_script_errors_total", (double)metrics->script_error_count, "Scripts and wires that failed."},
        {"belfry_committed_bytes_total", (double)metrics->committed_bytes, "Changes handed to the database."},
        {"belfry_database_bytes", get_database_file_bytes(server->settings, ""), "The size of the database."},
        {"belfry_wal_bytes", get_database_file_bytes(server->settings, "-wal"),
         "The size of the database's write-ahead log."},
        {"belfry_last_backup_timestamp_seconds",
         (double)backup_rotation_get_newest_time(server->settings, clock_get_unix_time_ms()) / 1000,
         "When the newest backup was made, or 0."},
        {"belfry_backups_failed_total", (double)metrics->failed_backup_count, "Backups that failed."},
        {"process_resident_memory_bytes", get_resident_bytes(), "Resident memory."},
        {"process_cpu_seconds_total", get_cpu_seconds(), "CPU time."},
        {"process_start_time_seconds", (double)server->http_context.start_time_ms / 1000,
         "When the server started or restarted."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        write_metric_header(out, samples[i].name, g_str_has_suffix(samples[i].name, "_total") ? "counter" : "gauge",
                            samples[i].help);
        buffer_printf(out, "%s %.15g\n", samples[i].name, samples[i].value);
    }
    write_histogram(out, "belfry_turn_seconds", &metrics->turn_durations,
                    "The time that a turn of the loop spends running the game.");
    write_histogram(out, "belfry_commit_seconds", &metrics->commit_durations,
                    "The time from handing changes over until they are on disk.");
    write_metric_header(out, "belfry_build_info", "gauge", "The version.");
    buffer_append_string(out, "belfry_build_info{version=\"" BELFRY_VERSION "\"} 1\n");
}

const char *metrics_get_health_error(const void *context) {
    const Server *server = context;
    bool is_stalled = server->is_committing && uv_hrtime() - server->metrics.commit_start_ns > MAX_HEALTHY_COMMIT_NS;
    return is_stalled ? "A commit has been waiting for the disk for over 5 s.\n" : nullptr;
}

static double get_mean_ms(const Histogram *histogram) {
    uint64_t count = 0;
    for (int i = 0; i < HISTOGRAM_BUCKET_COUNT; i++) count += histogram->counts[i];
    return count ? (double)histogram->sum_ns / (double)count / 1e6 : 0;
}

void metrics_format_status(const Server *server, Buffer *out) {
    const ServerMetrics *metrics = &server->metrics;
    Milliseconds now = clock_get_unix_time_ms(),
                 last_backup_time = backup_rotation_get_newest_time(server->settings, now);
    buffer_append_string(out, "Belfry " BELFRY_VERSION ", up for ");
    duration_format(now - server->http_context.start_time_ms, out);
    buffer_printf(out, ".\nPlayers: %d. Connections: %u.\nCommands: %" PRIu64 ". Script errors: %" PRIu64 ".\n",
                  connections_count_players(server), server->connection_count, metrics->command_count,
                  metrics->script_error_count);
    buffer_printf(out,
                  "Mean turn: %.2f ms. Mean commit: %.2f ms.\nMemory: %.1f MiB. Database: %.1f MiB.\nLast backup: ",
                  get_mean_ms(&metrics->turn_durations), get_mean_ms(&metrics->commit_durations),
                  get_resident_bytes() / (1 << 20),
                  (get_database_file_bytes(server->settings, "") + get_database_file_bytes(server->settings, "-wal")) /
                      (1 << 20));
    if (last_backup_time) duration_format(MAX(now - last_backup_time, 0), out);
    buffer_printf(out, "%s. Failed backups: %" PRIu64 ".", last_backup_time ? " ago" : "none",
                  metrics->failed_backup_count);
}
