/* A chain is all the work that one input or one timer causes. Scripts run only between chain_begin and chain_finish.
 * Chains do not nest.
 *
 * A chain owns its actions and its deferred calls. Budgets, error reports and the freeing of destroyed objects are all
 * scoped to the chain, so an Object pointer stays valid until chain_finish. */
#pragma once

#include "game/session/game_state.h"

typedef struct {
    Action action;
    bool owns_verb; /* the chain releases the action's verb when it ends */
} ChainAction;

/* Work that runs at the end of the chain, when no script is running. `run` decides which other fields it uses. */
typedef struct DeferredCall {
    void (*run)(Game *game, const struct DeferredCall *deferred);
    Action *action;
    Object *subject;     /* the object that moved, or whose command queue advances */
    Object *origin;      /* the room that `subject` left */
    Object *destination; /* the room that `subject` entered */
    CallContext call_context;
} DeferredCall;

[[nodiscard]] ChainState *chain_state_new();
void chain_state_free(ChainState *chain);

/* Resets the budgets. No chain may be running, and no savepoint may be open. */
void chain_begin(Game *game);

/* Begins a chain unless one is running, and returns whether it did. If so, the caller must call chain_finish. */
[[nodiscard]] bool chain_begin_if_idle(Game *game);

bool chain_is_running(const Game *game);

/* Attributes the running chain to `player`, which may be 0, and returns the previous value. */
ObjectId chain_set_player(Game *game, ObjectId player);

/* Returns the running chain's first action, or nullptr if it has none. */
const Action *chain_get_first_action(const Game *game);

/* Runs the deferred calls, reports the failures, and frees the destroyed objects. No script may be running, and no
 * savepoint may be open. */
void chain_finish(Game *game);

/* Returns the steps that the last chain counts against its zone's share of a turn (zone.turn_steps). */
int64_t chain_get_charged_steps(const Game *game);

/* Returns a zeroed action that lasts until the chain ends. */
ChainAction *chain_new_action(Game *game);

/* Returns the id of the player whose input began the chain, or who set the timer that began it, or 0. */
ObjectId chain_get_player(const Game *game);

/* Returns whether the running chain began with an action of a player, and not with a timer or a script. */
bool chain_is_player_command(const Game *game);

/* Returns the character that chain_get_player names, or nullptr if there is none or its account can edit `zone`. This
 * is Vm.find_accountable_player. */
const Object *chain_find_accountable_player(const Vm *vm, Zone zone);

/* Shows the chain's player the static message `key` of [Refusals] when the chain ends, even after a rollback. Refusals
 * in chains other than commands are rate-limited, because a player can have many timers. */
void chain_set_refusal(Game *game, const char *key);

/* Queues `deferred` for the end of the chain. A rollback removes it. */
void chain_defer_call(Game *game, DeferredCall deferred);

/* Returns whether the running chain includes a secret or personal verb, such as a whisper, whose text must not be
 * traced. */
bool chain_is_private(const Game *game);
