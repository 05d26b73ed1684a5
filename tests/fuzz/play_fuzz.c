/* Runs lines from an admin and a player, one second apart. A line that starts with "2" is the player's. A boot takes
 * as long as hundreds of lines, so successive inputs share a game, and reproducing a failure may need more than the
 * last input. */
#include "engine/engine.h"
#include "engine/event_dispatch.h"
#include "fuzz.h"
#include "game/session/session.h"

constexpr int LINES_PER_GAME = 2000;

void fuzz_one_input(Slice input) {
    static Game *game;
    static Session *sessions[2];
    static int line_count;
    while (input.length) {
        if (game && (++line_count % LINES_PER_GAME == 0 || game->sessions.count < 2)) g_clear_pointer(&game, game_free);
        if (!game) {
            game = fuzz_create_game();
            sessions[0] = fuzz_create_player(game, "Ann");
            sessions[1] = fuzz_create_player(game, "Bob");
        }
        Slice line = slice_pop_token(&input, '\n');
        bool is_second_player = slice_starts_with(line, SLICE("2"));
        if (!session_is_ready_for_input(sessions[is_second_player]))
            game_handle_password_result(game, sessions[is_second_player], true, "hash");
        game_handle_line(game, sessions[is_second_player], slice_skip(line, is_second_player));
        game_advance_time(game, game->now + 1000);
        fuzz_finish_turn(game);
    }
}
