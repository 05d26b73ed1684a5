#include "config/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define LOG_DOMAIN "belfry"

/* Converts a LogLevel to a user-defined GLib log level. GLib's log handler registry holds the pointer to the
 * settings, so that this module needs no global variable. */
#define GLIB_LEVEL(level) (1 << (G_LOG_LEVEL_USER_SHIFT + (level)))

/* Indexed by LogLevel. */
static const struct {
    const char *name;
    int priority; /* the syslog priority */
} LEVELS[] = {{"error", 3}, {"warning", 4}, {"info", 6}, {"debug", 7}, {"audit", 5}};
static_assert(G_N_ELEMENTS(LEVELS) == LOG_AUDIT + 1);

/* Appends `raw_text` and a line feed, as valid UTF-8, without control characters and with later lines indented. */
static void append_sanitized_text(Buffer *entry, const char *raw_text) {
    g_autofree char *text = g_strchomp(g_utf8_make_valid(raw_text, -1));
    for (const char *cursor = text; *cursor; cursor = g_utf8_next_char(cursor)) {
        if (*cursor == '\n') buffer_append_string(entry, "\n    ");
        if (!g_unichar_iscntrl(g_utf8_get_char(cursor)))
            buffer_append(entry, slice_from_range(cursor, g_utf8_next_char(cursor)));
    }
    buffer_append_byte(entry, '\n');
}

/* Appends `entry` to the audit file at `path`, unless `path` is empty. The file is opened for each entry, so that it
 * can be rotated without a signal. */
static bool append_to_audit_file(const char *path, Slice entry, Buffer *error) {
    if (!*path) return true;
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    errno = descriptor < 0 ? errno : ENOSPC; /* a short write does not set errno */
    bool is_written = descriptor >= 0 && write(descriptor, entry.data, entry.length) == (ssize_t)entry.length;
    if (!is_written) buffer_printf(error, "Cannot write to %s (log.audit_file): %s.", path, g_strerror(errno));
    if (descriptor >= 0) close(descriptor);
    return is_written;
}

bool log_check_audit_file(const Settings *settings, Buffer *error) {
    return append_to_audit_file(settings->audit_file_path, SLICE(""), error);
}

static void write_entry(const Settings *settings, LogLevel level, const char *text) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *timestamp = g_date_time_format(now, "%FT%TZ ");
    g_auto(Buffer) entry = {};
    buffer_printf(&entry, "%s%s: ", timestamp, LEVELS[level].name);
    append_sanitized_text(&entry, text);
    /* The systemd journal adds its own timestamp, and parses a priority prefix. */
    if (g_log_writer_is_journald(STDERR_FILENO))
        fprintf(stderr, "<%d>%s", LEVELS[level].priority, buffer_get_string(&entry) + strlen(timestamp));
    else
        fputs(buffer_get_string(&entry), stderr);
    g_auto(Buffer) error = {};
    if (level == LOG_AUDIT && !append_to_audit_file(settings->audit_file_path, buffer_get_slice(&entry), &error))
        write_entry(settings, LOG_ERROR, buffer_get_string(&error));
}

static void on_log_entry(const char *, GLogLevelFlags flags, const char *text, void *context) {
    const Settings *settings = context;
    LogLevel level = LOG_ERROR;
    while (level < LOG_AUDIT && !(flags & GLIB_LEVEL(level))) level++;
    if (level == LOG_AUDIT || level <= settings->log_level) write_entry(settings, level, text);
}

void log_install_handler(const Settings *settings) {
    constexpr int ALL_LEVELS_MASK = GLIB_LEVEL(LOG_AUDIT + 1) - GLIB_LEVEL(LOG_ERROR);
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): GLib reserves these bits for user-defined levels */
    g_log_set_handler(LOG_DOMAIN, ALL_LEVELS_MASK, on_log_entry, (void *)settings);
}

void log_message(LogLevel level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_logv(LOG_DOMAIN, GLIB_LEVEL(level), format, arguments);
    va_end(arguments);
}
