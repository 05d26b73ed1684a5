/* `belfry serve`: connects the game, the database and the daemon, and reloads the settings on SIGHUP. */
#include <malloc.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <uv.h>

#include "cli/common/database.h"
#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/subcommands.h"
#include "core/script/watchdog.h"
#include "daemon/admin.h"
#include "daemon/clock.h"
#include "daemon/listeners.h"
#include "daemon/metrics.h"
#include "daemon/password_jobs.h"
#include "daemon/restart.h"
#include "daemon/server.h"
#include "daemon/socket_handoff.h"
#include "engine/engine.h"
#include "engine/event_dispatch.h"
#include "game/session/recorder.h"
#include "storage/backup.h"
#include "storage/recording_file.h"
#include "storage/world_directory.h"

constexpr unsigned MAX_WORKER_THREAD_COUNT = 4;

typedef struct {
    Settings settings;
    char **arguments;    /* the whole argv, which is parsed again on SIGHUP and passed on by @restart */
    gboolean is_dry_run; /* --rehearse */
    bool is_resuming;    /* @restart started this process */
    Server *server;
    Game *game;
    RecordingFile *recording; /* nullptr unless record.file is set */
    char claim_code[13];      /* random; `@claim CODE` makes the first admin */
} Daemon;

static void check_password(void *daemon, void *connection_handle, const char *password, const char *hash) {
    password_job_start(((Daemon *)daemon)->server, connection_handle, password, hash);
}

static bool read_files(void *context, SourceFiles *files, Buffer *error) {
    const Daemon *daemon = context;
    const char *world_directory = daemon->settings.world_directory;
    if (!*world_directory)
        buffer_append_string(error, "The server was started without --world, so it has no files to read.");
    return *world_directory && world_directory_read(world_directory, &daemon->settings, files, error);
}

static void write_script_log(void *daemon, const char *text) {
    bool is_error = g_str_has_prefix(text, SCRIPT_ERROR_PREFIX);
    if (is_error) metrics_count_script_error(((Daemon *)daemon)->server);
    log_message(is_error ? LOG_WARNING : LOG_INFO, "%s", text);
}

static void queue_admin_request(void *daemon, void *connection_handle, AdminRequestKind kind) {
    admin_queue_request(((Daemon *)daemon)->server, connection_handle, kind);
}

static void write_session_log(void *, LogLevel level, const char *text) { log_message(level, "%s", text); }

static bool boot_game(Daemon *daemon, const SourceFiles *files, Buffer *error) {
    static const char UNAMBIGUOUS_CHARACTERS[] = "ABCDEFGHJKMNPQRSTUVWXYZ23456789";
    for (size_t i = 0; i + 1 < sizeof daemon->claim_code; i++)
        daemon->claim_code[i] = UNAMBIGUOUS_CHARACTERS[randombytes_uniform(sizeof UNAMBIGUOUS_CHARACTERS - 1)];
    BootOptions boot_options = {.files = *daemon->settings.world_directory ? files : nullptr,
                                .now = clock_get_unix_time_ms(),
                                .claim_code = daemon->claim_code,
                                .is_resuming = daemon->is_resuming};
    randombytes_buf(&boot_options.seed, sizeof boot_options.seed);
    g_auto(Buffer) report = {};
    BootStatus status = game_boot(daemon->game, &boot_options, &report);
    if (report.length) cli_print_error(buffer_get_slice(&report));
    if (status == BOOT_ON_STORED_COPY)
        log_message(LOG_WARNING,
                    "The world's files have errors, so the copy that last loaded stays in force. Fix them, then type "
                    "@reload.");
    if (status == BOOT_FAILED)
        buffer_append_string(error, "The world has errors, so the server cannot start. Nothing stored has changed.");
    return status != BOOT_FAILED;
}

static bool commit_boot(Game *game, Store *store, Buffer *error) {
    Turn turn = {};
    game_take_turn(game, &turn);
    bool is_committed = store_commit(store, buffer_get_slice(&turn.changes), error);
    turn_clear(&turn);
    return is_committed;
}

static void announce_ready(const Server *server) {
    g_auto(Buffer) addresses = {}, instructions = {};
    listeners_format_addresses(server, &addresses);
    listeners_format_instructions(server, &instructions);
    printf("belfry ready%s\n", buffer_get_string(&addresses));
    fflush(stdout);
    if (instructions.length) log_info("To play, %s", buffer_get_string(&instructions));
}

static void warn_if_readable_by_others(const char *database_path) {
    struct stat status;
    if (!stat(database_path, &status) && status.st_mode & S_IRWXO)
        log_message(
            LOG_WARNING,
            "Every user of this machine can read %s, which holds password hashes and mail. Fix that with chmod 600.",
            database_path);
}

/* After @restart, logs and clears `error` and returns true: keeping the inherited players matters more than a new
 * port or a recording. Otherwise returns false. */
static bool tolerate_error_if_resuming(const Daemon *daemon, Buffer *error) {
    if (!daemon->is_resuming) return false;
    log_message(LOG_ERROR, "%s", buffer_get_string(error));
    error->length = 0;
    return true;
}

static bool start_recording(Daemon *daemon, Buffer *error) {
    const Settings *settings = &daemon->settings;
    if (!*settings->recording_path) return true;
    daemon->recording = recording_file_open(settings->recording_path, settings->max_recording_bytes, error);
    if (daemon->recording) recorder_start(daemon->game, recording_file_write, daemon->recording);
    return daemon->recording || tolerate_error_if_resuming(daemon, error);
}

static bool run_game(Daemon *daemon, Store *store, SourceFiles *files, Buffer *error) {
    Game *game = daemon->game;
    if (!cli_restore_game(game, store, error) || !boot_game(daemon, files, error) || !commit_boot(game, store, error))
        return false;
    source_files_clear(files);
    warn_if_readable_by_others(daemon->settings.database_path);
    server_start_signal_handlers(daemon->server);
    if (game_is_unclaimed(game))
        printf("This game has no admin yet. Log in, and type: @claim %s\n", daemon->claim_code);
    announce_ready(daemon->server);
    return server_run(daemon->server, game, store, error) && store_compact_all(store, error);
}

/* Loads and boots the game as start-up would, on a temporary copy of the database and with no listener. */
static bool perform_dry_run(Daemon *daemon, const SourceFiles *files, Buffer *error) {
    const char *database_path = daemon->settings.database_path;
    g_autofree char *copy_path = backup_write_temporary(database_path, database_path, error);
    bool is_loaded = copy_path && cli_restore_game_from_copy(daemon->game, copy_path, database_path, error);
    if (copy_path) backup_discard(copy_path);
    g_auto(Buffer) fixed_settings = {};
    restart_format_fixed_settings(&daemon->settings, &fixed_settings);
    return is_loaded && boot_game(daemon, files, error) &&
           printf("The game would start, with:\n%s", buffer_get_string(&fixed_settings)) > 0;
}

static bool open_listeners(Daemon *daemon, Buffer *error) {
    return listeners_open(daemon->server, error) || tolerate_error_if_resuming(daemon, error);
}

/* The world directory is read and the listeners are opened before the database, so that an error in either creates
 * no file. */
static bool run_daemon(Daemon *daemon, Buffer *error) {
    g_auto(SourceFiles) files = {};
    if (!listeners_load_certificate(daemon->server, &daemon->settings, error)) return false;
    if (*daemon->settings.world_directory && !read_files(daemon, &files, error)) return false;
    if (daemon->is_dry_run) return perform_dry_run(daemon, &files, error);
    Store *store = open_listeners(daemon, error) ? store_open(daemon->settings.database_path, error) : nullptr;
    bool succeeded = store && start_recording(daemon, error) && run_game(daemon, store, &files, error);
    if (store) store_close(store);
    return succeeded;
}

static void raise_descriptor_limit() {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit)) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

/* Makes glibc return freed memory to the system, which bounds resident memory. */
static void configure_malloc() {
    /* Disables fastbins, whose unmerged blocks keep a thread's arena from shrinking. */
    mallopt(M_MXFAST, 0);
    /* By default these thresholds rise to the largest block ever freed, and each arena then retains that much
     * memory. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 10);
}

/* libuv's thread pool only hashes passwords. Each hash uses 64 MiB, and more threads than cores are no faster. */
static void set_thread_pool_size() {
    g_autofree char *thread_count = g_strdup_printf("%u", MIN(uv_available_parallelism(), MAX_WORKER_THREAD_COUNT));
    g_setenv("UV_THREADPOOL_SIZE", thread_count, false);
}

/* Fills `settings` from the config file and the command line. Returns false after printing an error. */
static bool read_settings(Daemon *daemon, Settings *settings) {
    int argument_count = (int)g_strv_length(daemon->arguments + 1);
    g_autofree char **arguments = g_memdup2(daemon->arguments + 1, (argument_count + 1UL) * sizeof *arguments);
    /* The setting that each of the first options overrides, in the order of `options`. */
    static const char *const SETTING_KEYS[] = {"game.world", "game.database", "net.bind", "telnet.port", "record.file"};
    char *values[G_N_ELEMENTS(SETTING_KEYS)] = {};
    const GOptionEntry options[] = {
        {"world", 0, 0, G_OPTION_ARG_FILENAME, &values[0],
         "The world directory (default: the database's copy, or the starter world)", "DIR"},
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &values[1],
         "The game's database, made if it is missing (default: belfry.db)", "FILE"},
        {"bind", 0, 0, G_OPTION_ARG_FILENAME, &values[2], "The address to listen on (default: 127.0.0.1)", "ADDR"},
        {"port", 0, 0, G_OPTION_ARG_FILENAME, &values[3],
         "The telnet port, or 0 to make every port a free one (default: 4000)", "N"},
        {"record", 0, 0, G_OPTION_ARG_FILENAME, &values[4], "Add all that happens to this file, for belfry replay",
         "FILE"},
        {"rehearse", 0, 0, G_OPTION_ARG_NONE, &daemon->is_dry_run,
         "Only try a start, on a copy of the game, which may be running", nullptr},
        {}};
    bool succeeded = cli_parse_options(&argument_count, &arguments, nullptr,
                                       "Runs a game until it is sent SIGINT or SIGTERM.", options, settings);
    g_auto(Buffer) error = {};
    for (size_t i = 0; i < G_N_ELEMENTS(SETTING_KEYS); i++) {
        succeeded = succeeded && (!values[i] || settings_set_value(settings, SETTING_KEYS[i], values[i], &error));
        g_free(values[i]);
    }
    if (error.length) cli_print_error(buffer_get_slice(&error));
    return succeeded;
}

/* Copies `setting` from `new_settings` to the daemon and the game, if it has changed and can change at run time. */
static void apply_setting(Daemon *daemon, const Setting *setting, const Settings *new_settings) {
    g_auto(Buffer) old_value = {}, new_value = {};
    setting_format_value(setting, &daemon->settings, &old_value);
    setting_format_value(setting, new_settings, &new_value);
    if (slice_equals(buffer_get_slice(&old_value), buffer_get_slice(&new_value))) return;
    if (setting->requires_restart) {
        log_message(LOG_WARNING, "%s is read only at the start, so it stays \"%s\".", setting->key,
                    buffer_get_string(&old_value));
        return;
    }
    log_message(LOG_AUDIT, "The config file: %s is now \"%s\".", setting->key, buffer_get_string(&new_value));
    g_auto(Buffer) error = {};
    /* The result is ignored because `new_value` was formatted from settings that have been validated. */
    (void)setting_parse_value(setting, &daemon->settings, buffer_get_slice(&new_value), &error);
    game_handle_event(
        daemon->game,
        &(Event){.kind = EVENT_SETTING, .name = slice_from_string(setting->key), .text = buffer_get_slice(&new_value)});
}

static void reload_settings(void *context) {
    Daemon *daemon = context;
    Settings new_settings;
    g_auto(Buffer) error = {};
    if (!read_settings(daemon, &new_settings) || !log_check_audit_file(&new_settings, &error) ||
        !listeners_load_certificate(daemon->server, &new_settings, &error)) {
        log_message(LOG_ERROR, "%s The settings stay as they were.%s",
                    error.length ? buffer_get_string(&error) : "The config file has errors.",
                    *daemon->settings.tls_certificate_path ? " The certificate in use stays." : "");
        return;
    }
    for (const Setting *setting = SETTINGS; setting->key; setting++) apply_setting(daemon, setting, &new_settings);
    server_reconfigure(daemon->server);
    log_info(*new_settings.tls_certificate_path ? "Reloaded the certificate and the settings."
                                                : "Reloaded the settings.");
}

int cli_run_serve(int, char **arguments) {
    Daemon daemon = {.arguments = arguments - 1};
    if (!read_settings(&daemon, &daemon.settings)) return EXIT_USAGE;
    g_auto(Buffer) error = {};
    if (!log_check_audit_file(&daemon.settings, &error)) return cli_fail(EXIT_FAILURE, buffer_get_slice(&error));
    log_install_handler(&daemon.settings);
    raise_descriptor_limit();
    configure_malloc();
    set_thread_pool_size();
    /* The path is resolved from argv[0] without following symbolic links, so that @restart follows a link that an
     * upgrade has changed. */
    g_autofree char *executable = g_find_program_in_path(*daemon.arguments);
    if (!executable) executable = g_file_read_link("/proc/self/exe", nullptr);
    daemon.server = server_new(&daemon.settings, (ServerHost){.context = &daemon,
                                                              .reload = reload_settings,
                                                              .executable = executable,
                                                              .arguments = daemon.arguments});
    daemon.is_resuming = handoff_load(daemon.server);
    daemon.game = game_new(&daemon.settings, (DriverCallbacks){.context = &daemon,
                                                               .check_password = check_password,
                                                               .read_files = read_files,
                                                               .log_script_message = write_script_log,
                                                               .log_session_event = write_session_log,
                                                               .handle_admin_request = queue_admin_request});
    Watchdog *watchdog = watchdog_start(game_get_vm(daemon.game));
    bool succeeded = run_daemon(&daemon, &error);
    watchdog_stop(watchdog);
    game_free(daemon.game);
    if (daemon.recording) recording_file_close(daemon.recording);
    server_free(daemon.server);
    return succeeded ? EXIT_SUCCESS : cli_fail(EXIT_FAILURE, buffer_get_slice(&error));
}
