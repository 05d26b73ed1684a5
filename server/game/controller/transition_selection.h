/* Selects the state transition that a line or an input frame triggers. The states_* functions consider every state
 * machine (Def.States) that a being is in. docs/states.md describes the rules. */
#pragma once

#include "core/input/state_machine.h"
#include "game/session/game_state.h"

/* What a being's state machines did with an input frame. */
typedef enum : uint8_t {
    MATCH_RESULT_IGNORED,  /* no machine uses the pressed inputs */
    MATCH_RESULT_PARTIAL,  /* a machine uses a pressed input, but no transition matched */
    MATCH_RESULT_BUFFERED, /* the input was stored for the next state, or for obj:take_transition */
    MATCH_RESULT_CONSUMED, /* the input triggered a transition or operated a menu */
} MatchResult;

/* Returns the ids of the machines that `being` is in, in priority order: the most recently entered first, then those
 * in their Start state that are parts of the being or of its room. Deletes stale state records. The caller frees the
 * list. */
[[nodiscard]] ObjectIds states_list_machines(Game *game, Object *being);

/* Returns false only if `being` is in no machine. This test is cheap enough to run on every line. */
bool states_has_candidate_machines(Object *being);

/* Returns whether a transition of one of the being's machines uses `input`, which must be lowercase. */
bool states_is_listening(Game *game, Object *being, Slice input);

/* Matches `line` against the being's machines in a new chain, and returns whether a machine consumed it. No chain
 * may be running. With `is_single_key`, `line` is one key, which can match only a choice or a word. Sets
 * `replacement_line` to the command line that a built-in transition asks the caller to run, or to an empty slice. */
[[nodiscard]] bool states_match_line(Game *game, Object *being, Slice line, bool is_single_key,
                                     Slice *replacement_line);

/* Exits each transient (`Fleeting`) state of `being`. Call it before the being runs an ordinary command. */
void states_exit_transient(Game *game, Object *being);

/* Matches the input frame `history` against the being's machines, until one consumes or buffers it. A chain must be
 * running. */
[[nodiscard]] MatchResult states_match_history(Game *game, Object *being, const InputHistory *history);

/* Clears the being's buffered input for `machine`, and takes the transition that matches that input. Returns whether
 * there was such a transition. A chain must be running. */
[[nodiscard]] bool states_match_buffered_input(Game *game, Object *being, Object *machine);

/* Leaves each expired timed state of `being` for its successor, which receives any buffered input. Schedules an
 * input frame for each timed state that has not expired. A chain must be running. */
void states_process_timeouts(Game *game, Object *being);
