/* The engine's own prompts, such as "Which one?". Each is a state of the built-in Def.States at
 * REQUIRED_PROMPTS_PATH, and its answers match by the usual rules for states. An open prompt belongs to the session
 * and not to a character: it is not saved, and one is shown before login. */
#pragma once

#include "game/session/game_state.h"

/* What a prompt keeps for its handler. */
typedef struct {
    SharedString *text;      /* a line to run again, or the rest of a paged reply; may be nullptr */
    ObjectIds candidate_ids; /* the candidates of "Which one?" */
    ObjectIds chosen_ids;    /* the answers to the earlier such prompts for the same line */
} PromptContext;

/* `answer` is the Answer of the transition that matched, and `choice` is the chosen number, from 1, or 0. */
typedef void PromptHandler(Game *game, Session *session, PromptContext *context, Slice answer, int64_t choice);

/* Shows the prompt `state`, replacing any open prompt. Takes ownership of `context` and of `data`, which is as for
 * obj:enter_state, or nullptr. */
void prompt_open(Game *game, Session *session, const char *state, Table *data, PromptContext context,
                 PromptHandler *handler);

/* Returns whether the open prompt used `line`. A line that it does not use closes the prompt; a single key
 * (`is_key`) that it does not use leaves it open. */
[[nodiscard]] bool prompt_handle_input(Game *game, Session *session, Slice line, bool is_key);

/* Returns what prompt_handle_input would return for `line`, and changes nothing. */
bool prompt_would_accept(const Game *game, const Session *session, Slice line);

/* Returns the Answer that `line` would give to the open prompt, or an empty slice, and changes nothing. */
Slice prompt_peek_answer(const Game *game, const Session *session, Slice line);

/* Discards the open prompt of `session`, if it has one. */
void prompt_close(Session *session);
