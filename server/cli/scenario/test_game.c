#include "cli/scenario/test_game.h"

#include <assert.h>
#include <glib/gstdio.h>

#include "base/password.h"
#include "cli/common/database.h"
#include "cli/scenario/plain_text.h"
#include "core/script/watchdog.h"
#include "engine/engine.h"
#include "engine/event_dispatch.h"

#define PASSWORD "scenario-password"
#define CLAIM_CODE "SCENARIO"

/* Noon on 1 January 2000, UTC. */
constexpr Milliseconds START_TIME_MS = 946728000000;
constexpr int MAX_LISTED_LOG_ENTRY_COUNT = 8;

struct TestGame {
    Settings settings;
    SourceFiles files;
    bool uses_starter_world; /* if true, `files` is empty */
    char *directory;         /* temporary; created by the first start */
    char *database_path;
    Store *store; /* nullptr while the game is stopped, as are `game` and `watchdog` */
    Game *game;
    Watchdog *watchdog;
    Turn turn;
    Milliseconds now; /* the virtual clock, in Unix time */
    Array(TestPlayer *) players;
    TestPlayer *first_admin; /* the player who claimed the game, and grants the role to later admins */
    Array(char *) log;       /* the owned entries that test_game_consume_log_entry has not removed */
    Buffer *error;           /* borrowed from the caller of test_game_new */
};

Settings test_game_make_default_settings() {
    Settings settings = settings_get_defaults();
    settings.max_chain_cpu_ms = 5000;
    settings.max_file_cpu_ms = 60000;
    return settings;
}

TestGame *test_game_new(const Settings *settings, const SourceFiles *world, Buffer *error) {
    TestGame *test_game = g_new(TestGame, 1);
    *test_game = (TestGame){.settings = *settings, .uses_starter_world = !world, .now = START_TIME_MS, .error = error};
    if (world) source_files_copy(&test_game->files, world);
    return test_game;
}

static void stop_game(TestGame *test_game) {
    g_clear_pointer(&test_game->watchdog, watchdog_stop);
    g_clear_pointer(&test_game->game, game_free);
    g_clear_pointer(&test_game->store, store_close);
    array_each (player, &test_game->players) (*player)->session = nullptr;
}

void test_game_free(TestGame *test_game) {
    stop_game(test_game);
    g_autoptr(GDir) entries = test_game->directory ? g_dir_open(test_game->directory, 0, nullptr) : nullptr;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(test_game->directory, name, nullptr);
        g_remove(path);
    }
    if (entries) g_rmdir(test_game->directory);
    array_each (player, &test_game->players) {
        buffer_free(&(*player)->output);
        g_free((*player)->name);
        g_free(*player);
    }
    array_free(&test_game->players);
    turn_clear(&test_game->turn);
    source_files_clear(&test_game->files);
    array_each (entry, &test_game->log) g_free(*entry);
    array_free(&test_game->log);
    g_free(test_game->directory);
    g_free(test_game->database_path);
    g_free(test_game);
}

Settings *test_game_get_settings(TestGame *test_game) { return &test_game->settings; }

void test_game_set_file(TestGame *test_game, Slice path, const Slice *text) {
    test_game->uses_starter_world = false;
    source_files_remove(&test_game->files, path);
    if (text) source_files_add(&test_game->files, path, *text);
}

TestPlayer *test_game_find_player(TestGame *test_game, Slice name) {
    array_each (player, &test_game->players)
        if (slice_equals_ignore_case(slice_from_string((*player)->name), name)) return *player;
    return nullptr;
}

/* Records the request. send_line answers it after the engine has returned. */
static void on_password_check(void *, void *connection_handle, const char *password, const char *hash) {
    TestPlayer *player = connection_handle;
    player->pending_password = g_strdup(password);
    player->pending_hash = g_strdup(hash);
}

static bool on_read_files(void *context, SourceFiles *files, Buffer *) {
    const TestGame *test_game = context;
    if (test_game->uses_starter_world) source_files_add_embedded(files, "", EMBEDDED_WORLD);
    source_files_copy(files, &test_game->files);
    return true;
}

static void on_log_entry(void *context, const char *text) {
    TestGame *test_game = context;
    array_push(&test_game->log, g_strdup(text));
}

/* Ends a turn as the daemon does: commits its changes, then delivers its output to the players. */
static bool commit_turn(TestGame *test_game) {
    game_take_turn(test_game->game, &test_game->turn);
    if (test_game->turn.changes.length &&
        !store_commit(test_game->store, buffer_get_slice(&test_game->turn.changes), test_game->error))
        return false;
    array_each (session_output, &test_game->turn.outputs) {
        TestPlayer *player = session_output->connection_handle;
        plain_text_append(&player->output, buffer_get_slice(&session_output->bytes));
        if (session_output->is_final) player->session = nullptr;
    }
    game_recycle_turn(test_game->game, &test_game->turn);
    return true;
}

/* Runs every timer that is due by the virtual clock. The game time stops at each timer's due time. */
static void run_due_timers(TestGame *test_game) {
    for (Milliseconds due_time; (due_time = game_get_next_timer_due(test_game->game)) <= test_game->now;)
        game_advance_time(test_game->game, due_time);
}

static bool ensure_started(TestGame *test_game) {
    if (test_game->game) return true;
    g_autoptr(GError) directory_error = nullptr;
    if (!test_game->directory) test_game->directory = g_dir_make_tmp("belfry-test-XXXXXX", &directory_error);
    if (!test_game->directory) {
        buffer_append_string(test_game->error, directory_error->message);
        return false;
    }
    if (!test_game->database_path)
        test_game->database_path = g_build_filename(test_game->directory, "game.db", nullptr);
    test_game->store = store_open(test_game->database_path, test_game->error);
    if (!test_game->store) return false;
    test_game->game = game_new(&test_game->settings, (DriverCallbacks){.context = test_game,
                                                                       .check_password = on_password_check,
                                                                       .read_files = on_read_files,
                                                                       .log_script_message = on_log_entry});
    test_game->watchdog = watchdog_start(game_get_vm(test_game->game));
    if (!cli_restore_game(test_game->game, test_game->store, test_game->error)) return false;
    g_auto(Buffer) report = {};
    BootStatus status = game_boot(test_game->game,
                                  &(BootOptions){.files = test_game->uses_starter_world ? nullptr : &test_game->files,
                                                 .now = test_game->now,
                                                 .seed = 1,
                                                 .claim_code = CLAIM_CODE},
                                  &report);
    if (status == BOOT_FAILED) buffer_printf(test_game->error, "The world has errors:\n%s", buffer_get_string(&report));
    if (report.length) on_log_entry(test_game, buffer_get_string(&report));
    if (status == BOOT_FAILED) return false;
    run_due_timers(test_game);
    return commit_turn(test_game);
}

static void clear_output(TestGame *test_game) {
    array_each (player, &test_game->players) (*player)->output.length = (*player)->match_offset = 0;
}

/* Sends `line` from `player`, who must be online, answers any password check that it requests, and commits the turn. */
static bool send_line(TestGame *test_game, TestPlayer *player, Slice line) {
    assert(player->session);
    game_handle_line(test_game->game, player->session, line);
    if (!player->pending_password) return commit_turn(test_game);
    g_autofree char *password = g_steal_pointer(&player->pending_password);
    g_autofree char *stored_hash = g_steal_pointer(&player->pending_hash);
    char new_hash[PASSWORD_HASH_BYTES] = "";
    bool is_accepted =
        stored_hash ? password_verify(password, stored_hash) : password_compute_hash(password, true, new_hash);
    game_handle_password_result(test_game->game, player->session, is_accepted, new_hash);
    return commit_turn(test_game);
}

static bool log_in_player(TestGame *test_game, TestPlayer *player, bool is_new) {
    assert(!player->session);
    player->session = game_connect(test_game->game, player);
    if (!commit_turn(test_game)) return false;
    player->output.length = 0;
    g_autofree char *line = g_strdup_printf("%s %s " PASSWORD, is_new ? "create" : "connect", player->name);
    if (!send_line(test_game, player, slice_from_string(line))) return false;
    if (player->session && session_is_playing(player->session)) return true;
    buffer_printf(test_game->error, "%s cannot join: %s", player->name, buffer_get_string(&player->output));
    return false;
}

/* The first admin uses the claim code, and grants the role to later admins. The output of that command is discarded. */
static bool grant_admin_role(TestGame *test_game, TestPlayer *player) {
    if (!test_game->first_admin) test_game->first_admin = player;
    TestPlayer *granter = test_game->first_admin;
    if (!granter->session) {
        buffer_printf(test_game->error, "%s, the first admin, must be online to make another.", granter->name);
        return false;
    }
    g_autofree char *line =
        granter == player ? g_strdup("@claim " CLAIM_CODE) : g_strdup_printf("@role %s admin", player->name);
    size_t output_length = granter->output.length;
    bool succeeded = send_line(test_game, granter, slice_from_string(line));
    granter->output.length = output_length;
    return succeeded;
}

bool test_game_connect_player(TestGame *test_game, Slice name, bool is_admin) {
    TestPlayer *player = test_game_find_player(test_game, name);
    bool is_new = !player;
    if (is_new) {
        player = g_new0(TestPlayer, 1);
        player->name = slice_duplicate(name);
        array_push(&test_game->players, player);
    }
    if (player->session) buffer_printf(test_game->error, "%s has joined already.", player->name);
    clear_output(test_game);
    return !player->session && ensure_started(test_game) && log_in_player(test_game, player, is_new) &&
           (!is_admin || grant_admin_role(test_game, player));
}

/* Clears every player's output. Fails if `player` is offline. */
static bool begin_player_step(TestGame *test_game, const TestPlayer *player) {
    clear_output(test_game);
    if (!player->session) buffer_printf(test_game->error, "%s is not online.", player->name);
    return player->session;
}

bool test_game_send_line(TestGame *test_game, TestPlayer *player, Slice line) {
    return begin_player_step(test_game, player) && send_line(test_game, player, line);
}

bool test_game_send_key(TestGame *test_game, TestPlayer *player, Slice key, int value) {
    if (!begin_player_step(test_game, player)) return false;
    game_handle_key(test_game->game, player->session, key, value);
    return commit_turn(test_game);
}

bool test_game_disconnect_player(TestGame *test_game, TestPlayer *player) {
    if (!begin_player_step(test_game, player)) return false;
    game_disconnect(test_game->game, player->session);
    return commit_turn(test_game);
}

bool test_game_advance_clock(TestGame *test_game, Milliseconds duration) {
    clear_output(test_game);
    if (!ensure_started(test_game)) return false;
    test_game->now += duration;
    run_due_timers(test_game);
    game_advance_time(test_game->game, test_game->now);
    return commit_turn(test_game);
}

/* Stops the game, advances the clock by `downtime`, and starts the game from its database. Unless `is_crash`, the
 * players are disconnected and the change log is compacted first. */
static bool reboot_game(TestGame *test_game, bool is_crash, Milliseconds downtime) {
    if (!is_crash) {
        array_each (player, &test_game->players)
            if ((*player)->session) game_disconnect(test_game->game, (*player)->session);
        if (!commit_turn(test_game) || !store_compact_all(test_game->store, test_game->error)) return false;
    }
    stop_game(test_game);
    clear_output(test_game);
    test_game->now += downtime;
    return ensure_started(test_game);
}

bool test_game_restart(TestGame *test_game, bool is_crash, Milliseconds downtime) {
    assert(downtime >= 0);
    if (!ensure_started(test_game)) return false;
    Array(TestPlayer *) online_players = {};
    array_each (player, &test_game->players)
        if ((*player)->session) array_push(&online_players, *player);
    bool succeeded = reboot_game(test_game, is_crash, downtime);
    array_each (player, &online_players) succeeded = succeeded && log_in_player(test_game, *player, false);
    array_free(&online_players);
    return succeeded;
}

bool test_game_consume_log_entry(TestGame *test_game, Slice text) {
    array_each (entry, &test_game->log) {
        if (!memmem(*entry, strlen(*entry), text.data, text.length)) continue;
        g_free(*entry);
        array_remove(&test_game->log, (uint32_t)(entry - test_game->log.items));
        return true;
    }
    return false;
}

void test_game_format_log(const TestGame *test_game, const char *prefix, Buffer *out) {
    int count = 0;
    array_each (entry, &test_game->log)
        if (g_str_has_prefix(*entry, prefix) && count++ < MAX_LISTED_LOG_ENTRY_COUNT)
            buffer_printf(out, "%s\n", *entry);
    if (count > MAX_LISTED_LOG_ENTRY_COUNT) buffer_printf(out, "...and %d more.\n", count - MAX_LISTED_LOG_ENTRY_COUNT);
}
