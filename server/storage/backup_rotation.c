#include "storage/backup_rotation.h"

#include <errno.h>
#include <unistd.h>

#include "base/array.h"
#include "storage/backup.h"

constexpr size_t TIMESTAMP_LENGTH = sizeof "20270104T120000Z" - 1;
constexpr Milliseconds MAX_CLOCK_SKEW_MS = 60000;

typedef struct {
    char *path;
    Milliseconds created_at; /* from the file name */
    bool is_temporary;       /* the backup is in progress or was interrupted */
} Backup;

typedef Array(Backup) Backups;

static void clear_backups(Backups *backups) {
    array_each (backup, backups) g_free(backup->path);
    array_free(backups);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Backups, clear_backups)

static char *make_directory_path(const Settings *settings) {
    return *settings->backup_directory ? g_strdup(settings->backup_directory)
                                       : g_strconcat(settings->database_path, "-backups", nullptr);
}

static char *make_name_prefix(const Settings *settings) {
    g_autofree char *name = g_path_get_basename(settings->database_path);
    return g_strdup_printf("%.*s-", (int)strlen(name) - (g_str_has_suffix(name, ".db") ? 3 : 0), name);
}

char *backup_rotation_make_next_path(const Settings *settings, Milliseconds now, Buffer *error) {
    g_autofree char *directory = make_directory_path(settings), *prefix = make_name_prefix(settings);
    if (g_mkdir_with_parents(directory, 0700)) {
        buffer_printf(error, "Cannot create the directory %s: %s.", directory, g_strerror(errno));
        return nullptr;
    }
    for (int64_t second = now / 1000;; second++) {
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(second);
        g_autofree char *timestamp = g_date_time_format(time, "%Y%m%dT%H%M%SZ");
        g_autofree char *path = g_strdup_printf("%s/%s%s.db", directory, prefix, timestamp);
        if (!g_file_test(path, G_FILE_TEST_EXISTS)) return g_steal_pointer(&path);
    }
}

static int compare_newest_first(const void *a, const void *b) {
    return strcmp(((const Backup *)b)->path, ((const Backup *)a)->path);
}

/* Returns the backups of the configured database, newest first. */
static Backups list_backups(const Settings *settings) {
    Backups backups = {};
    g_autofree char *directory = make_directory_path(settings), *prefix = make_name_prefix(settings);
    g_autoptr(GDir) entries = g_dir_open(directory, 0, nullptr);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!g_str_has_prefix(name, prefix) || strlen(name) < strlen(prefix) + TIMESTAMP_LENGTH) continue;
        g_autofree char *timestamp = g_strndup(name + strlen(prefix), TIMESTAMP_LENGTH);
        g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(timestamp, nullptr);
        const char *suffix = name + strlen(prefix) + TIMESTAMP_LENGTH;
        bool is_temporary = g_str_has_prefix(suffix, ".db" BACKUP_TEMPORARY_INFIX);
        if (!time || (!is_temporary && strcmp(suffix, ".db") != 0)) continue;
        Backup backup = {.path = g_strdup_printf("%s/%s", directory, name),
                         .created_at = 1000 * g_date_time_to_unix(time),
                         .is_temporary = is_temporary};
        array_push(&backups, backup);
    }
    array_sort(&backups, compare_newest_first);
    return backups;
}

Milliseconds backup_rotation_get_newest_time(const Settings *settings, Milliseconds now) {
    g_auto(Backups) backups = list_backups(settings);
    array_each (backup, &backups) {
        if (!backup->is_temporary && backup->created_at <= now + MAX_CLOCK_SKEW_MS) return backup->created_at;
    }
    return 0;
}

void backup_rotation_prune(const Settings *settings, const char *newest_path) {
    g_auto(Backups) backups = list_backups(settings);
    int64_t kept_count = 1;
    array_each (backup, &backups) {
        if (strcmp(backup->path, newest_path) != 0 &&
            (backup->is_temporary || ++kept_count > settings->max_backup_count))
            unlink(backup->path);
    }
}
