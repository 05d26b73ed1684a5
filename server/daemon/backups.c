#include "daemon/backups.h"

#include <inttypes.h>

#include "daemon/clock.h"
#include "daemon/notices.h"
#include "daemon/subprocess.h"
#include "storage/backup_rotation.h"

/* No scheduled backup starts this soon after start-up or after the previous attempt, unless the interval is shorter. */
constexpr Milliseconds MIN_BACKUP_DELAY_MS = 10 * 60 * 1000;

/* The timer is rechecked this often, so that a change to the system clock is noticed. */
constexpr Milliseconds MAX_SLEEP_MS = 3600 * 1000;

/* How soon a due backup is retried while a subprocess or a restart is in progress. */
constexpr uint64_t BUSY_RETRY_MS = 1000;

static void on_backup_exit(void *context, bool succeeded, Slice output) {
    Server *server = context;
    server->metrics.failed_backup_count += !succeeded;
    notice_report_to_admin(server, succeeded ? LOG_INFO : LOG_ERROR, "%s%.*s", succeeded ? "" : "The backup failed. ",
                           SLICE_ARGS(output));
    server->admin.backup_delay_start = clock_get_unix_time_ms();
    backups_schedule(server);
}

void backups_start(Server *server) {
    const Settings *settings = server->settings;
    g_autofree char *database_option = g_strconcat("--db=", settings->database_path, nullptr);
    g_autofree char *directory_option = g_strconcat("--set=backup.folder=", settings->backup_directory, nullptr);
    g_autofree char *keep_option = g_strdup_printf("--set=backup.keep=%" PRId64, settings->max_backup_count);
    notice_report_to_admin(server, LOG_DEBUG, "Backing up...");
    /* /proc/self/exe is the running executable, even if an upgrade has replaced its file. */
    subprocess_start(
        &server->admin.subprocess, "/proc/self/exe",
        (char *[]){"belfry", "backup", "--config=/dev/null", database_option, directory_option, keep_option, nullptr},
        on_backup_exit);
}

static void on_backup_timer(uv_timer_t *timer) { backups_schedule(timer->data); }

void backups_schedule(Server *server) {
    AdminState *admin = &server->admin;
    uv_timer_stop(&admin->backup_timer);
    if (!server->settings->backup_interval_ms || server->is_stopping) return;
    Milliseconds now = clock_get_unix_time_ms(), interval_ms = server->settings->backup_interval_ms;
    Milliseconds due_time = MAX(backup_rotation_get_newest_time(server->settings, now) + interval_ms,
                                admin->backup_delay_start + MIN(interval_ms, MIN_BACKUP_DELAY_MS));
    if (due_time > now || admin->subprocess.exit_callback || server->is_restarting) {
        uv_timer_start(&admin->backup_timer, on_backup_timer,
                       due_time > now ? (uint64_t)MIN(due_time - now, MAX_SLEEP_MS) : BUSY_RETRY_MS, 0);
        return;
    }
    admin->requester = nullptr;
    backups_start(server);
}
