/* Runs an action: one use of a verb by an actor. The order is the pre phase, the verb's checks, the main phase, the
 * verb's effect, the desc phase and the messages, and later the post phase. Every function but
 * action_raise_signal_in_new_chain needs a running chain. */
#pragma once

#include "game/session/game_state.h"

/* Runs `verb` with a copy of `args`. Returns whether the action succeeded; if so, its post phase is deferred to the
 * end of the chain. */
bool action_run(Game *game, Verb *verb, Object *actor, const Args *args, CallContext call_context);

/* Runs `verb` as action_run does, and takes ownership of `verb`, which is released when the chain ends. */
bool action_run_owning_verb(Game *game, Verb *verb, Object *actor, const Args *args, CallContext call_context);

/* Runs `verb` as action_run does, but skips the pre phase, which the action has already passed. */
bool action_resume(Game *game, Verb *verb, Object *actor, const Args *args, CallContext call_context);

/* Runs the verb called `signal`, which must be one of the REQUIRED_SIGNAL_ names, with no arguments. */
void action_raise_signal(Game *game, Object *actor, const char *signal);

/* Shows `actor` the text of `look`, through its `show` scripts, and raises no other signal. */
void action_show_room(Game *game, Object *actor, CallContext call_context);

/* Calls action_raise_signal in a chain of its own. No chain may be running. */
void action_raise_signal_in_new_chain(Game *game, Object *actor, const char *signal);
