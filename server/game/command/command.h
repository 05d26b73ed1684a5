/* Parses a line of text, and runs the resulting actions. */
#pragma once

#include "game/session/game_state.h"

/* Runs a line that the player of `session` typed. Each action is a chain of its own, so no chain may be running.
 * If the line names several objects, runs the action for the first, and leaves the rest in Session.pending_actions. */
void command_run_player_line(Game *game, Session *session, Slice line);

/* Runs the next of the pending actions of `session`, which must have some. Frees them after the last. */
void command_run_pending_action(Game *game, Session *session);

/* Frees the pending actions of `session`, if it has any. */
void command_discard_pending_actions(Session *session);

typedef enum : uint8_t {
    PERFORM_DONE,
    PERFORM_REFUSED,  /* the line did not parse, or an action was refused */
    PERFORM_PERSONAL, /* only a player may type the line: it is an @ command or a Personal verb */
} PerformStatus;

/* Runs `line` as `actor`, for the running script. If the line does not parse, appends the parser's message to
 * `error`. */
[[nodiscard]] PerformStatus command_perform(Game *game, Object *actor, Slice line, Buffer *error);
