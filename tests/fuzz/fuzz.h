/* Support code for the fuzz targets. Each NAME_fuzz.c defines fuzz_one_input, which aborts if an invariant is violated.
 */
#pragma once

#include "game/session/game_state.h"

/* Runs the target on one `input` from libFuzzer. */
void fuzz_one_input(Slice input);

/* Returns a booted game with three rooms and a variety of objects. The caller frees it. */
Game *fuzz_create_game();

/* Creates and logs in a character called `name`. The first character in `game` becomes an admin. */
Session *fuzz_create_player(Game *game, const char *name);

/* Takes and discards the turn of `game`, checking each output that has no control codes with
 * fuzz_assert_displayable. */
void fuzz_finish_turn(Game *game);

/* Asserts that `text` is valid UTF-8, and has no control characters except line ends and ANSI colour sequences. */
void fuzz_assert_displayable(Slice text);
