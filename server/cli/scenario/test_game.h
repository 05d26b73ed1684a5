/* A game for tests: it has a temporary database, a virtual clock, and players with no sockets.
 *
 * The game starts at the first join, wait or restart, so settings and files can be changed before that. Each of those
 * functions, and each player action, clears every player's output first and commits a turn before it returns. On
 * failure it returns false, and appends the reason to the `error` buffer that was given to test_game_new. */
#pragma once

#include "config/settings.h"
#include "format/source_files.h"
#include "game/session/session.h"

typedef struct TestGame TestGame;

/* A simulated client. The TestGame owns it. */
typedef struct {
    char *name;
    Session *session;       /* nullptr while offline */
    Buffer output;          /* plain text received since the start of the last action */
    size_t match_offset;    /* offset in `output` at which the next check starts; the caller advances it */
    char *pending_password; /* of the password check that the engine is waiting for, or nullptr */
    char *pending_hash;     /* the stored hash for that check; nullptr if the engine requested a new hash */
} TestPlayer;

/* Returns the default settings with watchdog timeouts so long that no result depends on the host's speed. Step budgets
 * are unchanged. */
Settings test_game_make_default_settings();

/* Copies `settings` and `world`. `error` must outlive the result. If `world` is nullptr, the starter world is used
 * until test_game_set_file is called. */
[[nodiscard]] TestGame *test_game_new(const Settings *settings, const SourceFiles *world, Buffer *error);

/* Stops the game, and deletes its database. */
void test_game_free(TestGame *test_game);

/* Returns the settings for the next start, which the caller may modify. */
Settings *test_game_get_settings(TestGame *test_game);

/* Sets the world file `path` for the next start or @reload. If `text` is nullptr, removes the file. */
void test_game_set_file(TestGame *test_game, Slice path, const Slice *text);

/* Returns the player whose name is `name`, ignoring case, or nullptr if that player has never joined. */
TestPlayer *test_game_find_player(TestGame *test_game, Slice name);

/* Logs the player `name` in, and creates the account if it is new. Fails if that player is online. */
[[nodiscard]] bool test_game_connect_player(TestGame *test_game, Slice name, bool is_admin);

/* Sends a line of input. Fails if `player` is offline. */
[[nodiscard]] bool test_game_send_line(TestGame *test_game, TestPlayer *player, Slice line);

/* Sends a key event: `value` is KEY_TAP, 0 for a release, or an analog value. Fails if `player` is offline. */
[[nodiscard]] bool test_game_send_key(TestGame *test_game, TestPlayer *player, Slice key, int value);

/* Closes the connection of `player`. Fails if `player` is offline. */
[[nodiscard]] bool test_game_disconnect_player(TestGame *test_game, TestPlayer *player);

/* Advances the virtual clock by `duration`, and runs the timers that become due. */
[[nodiscard]] bool test_game_advance_clock(TestGame *test_game, Milliseconds duration);

/* Stops the game, cleanly unless `is_crash`, and starts it from its database `downtime` later. The players who were
 * online log in again. */
[[nodiscard]] bool test_game_restart(TestGame *test_game, bool is_crash, Milliseconds downtime);

/* Removes the oldest log entry that contains `text`. Returns false, with no error message, if there is none. */
[[nodiscard]] bool test_game_consume_log_entry(TestGame *test_game, Slice text);

/* Appends the first few log entries that start with `prefix` to `out`, and then the number of those omitted. */
void test_game_format_log(const TestGame *test_game, const char *prefix, Buffer *out);
