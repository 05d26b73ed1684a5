#include "game/runtime/chain.h"

#include <assert.h>

#include "core/script/budget.h"
#include "core/script/vm.h"
#include "core/signal/verb.h"
#include "core/world/lifecycle.h"
#include "core/world/property.h"
#include "game/runtime/physics_timer.h"
#include "game/session/account.h"
#include "game/session/output.h"
#include "game/session/session.h"
#include "game/session/trace.h"

constexpr uint32_t MAX_FREE_ACTION_COUNT = 8;
constexpr Milliseconds MIN_TIMER_REFUSAL_INTERVAL_MS = 10000;

struct ChainState {
    bool is_running;
    /* The actions are freed only when the chain ends, because the undo log may point into them until then. */
    Array(ChainAction *) actions;
    Array(ChainAction *) free_actions; /* kept for reuse */
    Array(DeferredCall) deferred_calls;
    uint32_t next_deferred_index;
    ObjectId player;         /* the player whose input began the chain, if not the actor of its first action */
    int64_t last_timer_id;   /* the newest timer's id when the chain began */
    ObjectId refused_player; /* whom to show `refusal_key` when the chain ends, or 0 */
    const char *refusal_key;
};

ChainState *chain_state_new() { return g_new0(ChainState, 1); }

void chain_state_free(ChainState *chain) {
    assert(!chain->is_running);
    array_free(&chain->actions);
    array_each (action, &chain->free_actions) g_free(*action);
    array_free(&chain->free_actions);
    array_free(&chain->deferred_calls);
    g_free(chain);
}

bool chain_is_running(const Game *game) { return game->chain->is_running; }

bool chain_begin_if_idle(Game *game) {
    if (chain_is_running(game)) return false;
    chain_begin(game);
    return true;
}

ObjectId chain_set_player(Game *game, ObjectId player) {
    ObjectId previous_player = game->chain->player;
    game->chain->player = player;
    return previous_player;
}

const Action *chain_get_first_action(const Game *game) {
    return game->chain->actions.count ? &game->chain->actions.items[0]->action : nullptr;
}

void chain_begin(Game *game) {
    assert(!chain_is_running(game));
    assert(!game->world->undo.open_savepoint_count);
    game->chain->is_running = true;
    player_failures_set_time(&game->vm->player_failures, game->now);
    vm_begin_chain(game->vm);
    game->chain->player = 0;
    game->chain->last_timer_id = timer_queue_get_last_id(game->timers);
}

bool chain_is_player_command(const Game *game) {
    const Action *first_action = chain_get_first_action(game);
    /* Test the depth first: an actor that a script created is freed if that script fails. */
    return first_action && !first_action->context.depth && first_action->actor &&
           first_action->actor->flags & OBJECT_PLAYER;
}

ObjectId chain_get_player(const Game *game) {
    return chain_is_player_command(game) ? chain_get_first_action(game)->actor->id : game->chain->player;
}

const Object *chain_find_accountable_player(const Vm *vm, Zone zone) {
    const Game *game = vm->game;
    const Object *player = world_get_object(game->world, chain_get_player(game));
    const Object *account = player && player->flags & OBJECT_PLAYER ? account_find_by_character(game, player) : nullptr;
    return account && !account_can_edit_zone(account, zone) ? player : nullptr;
}

void chain_set_refusal(Game *game, const char *key) {
    game->chain->refused_player = chain_get_player(game);
    game->chain->refusal_key = key;
}

static void show_refusal(Game *game) {
    Object *player = world_get_object(game->world, game->chain->refused_player);
    game->chain->refused_player = 0;
    Session *session = session_find_by_character(player);
    if (!session || (!chain_is_player_command(game) && game->now < session->next_timer_refusal_at)) return;
    if (!chain_is_player_command(game)) session->next_timer_refusal_at = game->now + MIN_TIMER_REFUSAL_INTERVAL_MS;
    output_write_refusal(game, player, game->chain->refusal_key);
}

ChainAction *chain_new_action(Game *game) {
    assert(chain_is_running(game));
    ChainAction *chain_action =
        game->chain->free_actions.count ? array_pop(&game->chain->free_actions) : g_new(ChainAction, 1);
    /* Most of the struct is storage for arguments, which need not be cleared. */
    memset(chain_action, 0, offsetof(ChainAction, action.args.names));
    chain_action->owns_verb = false;
    array_push(&game->chain->actions, chain_action);
    return chain_action;
}

static void revert_deferred_call(const UndoEntry *undo) { ((Game *)undo->owner)->chain->deferred_calls.count--; }

void chain_defer_call(Game *game, DeferredCall deferred) {
    assert(chain_is_running(game));
    array_push(&game->chain->deferred_calls, deferred);
    undo_log_record(&game->world->undo, (UndoEntry){.revert = revert_deferred_call, .owner = game});
}

/* Runs the queued calls in order, including those that they queue. */
static void run_deferred_calls(Game *game) {
    while (game->chain->next_deferred_index < game->chain->deferred_calls.count) {
        DeferredCall deferred = game->chain->deferred_calls.items[game->chain->next_deferred_index++];
        deferred.run(game, &deferred);
    }
    game->chain->next_deferred_index = game->chain->deferred_calls.count = 0;
}

/* Logs `failure`, shows it to the zone's builders, and releases its report. This waits for the end of the chain,
 * because a rollback would remove the output. */
static void report_failure(Game *game, const ScriptFailure *failure) {
    game->driver.log_script_message(game->driver.context, failure->report->bytes);
    if (failure->suspension_key)
        world_set_property_entry(game->world, game_get_root(game), NAME_suspended,
                                 value_from_integer(failure->suspension_key), value_from_integer(failure->zone),
                                 ZONE_NONE);
    session_for_each (session, game) {
        if (trace_is_zone_visible(session, failure->zone))
            output_write_line(game, session, shared_string_get_slice(failure->report));
    }
    trace_add_error(game, failure);
    shared_string_release(failure->report);
}

void chain_finish(Game *game) {
    assert(chain_is_running(game));
    assert(!game->vm->frame && !game->world->undo.open_savepoint_count);
    run_deferred_calls(game);
    physics_timer_update(game);
    timer_queue_set_player_since(game->timers, game->chain->last_timer_id, chain_get_player(game));
    if (G_UNLIKELY(game->chain->refused_player)) show_refusal(game);
    while (game->chain->actions.count) {
        ChainAction *chain_action = array_pop(&game->chain->actions);
        args_clear(&chain_action->action.args);
        if (chain_action->owns_verb) verb_release(chain_action->action.verb);
        if (game->chain->free_actions.count < MAX_FREE_ACTION_COUNT)
            array_push(&game->chain->free_actions, chain_action);
        else
            g_free(chain_action);
    }
    trace_flush(game);
    array_each (failure, &game->vm->failures) report_failure(game, failure);
    game->vm->failures.count = 0;
    vm_end_chain(game->vm);
    world_collect_garbage(game->world);
    game->chain->is_running = false;
}

int64_t chain_get_charged_steps(const Game *game) {
    ChainUsage usage = vm_get_chain_usage(game->vm);
    return usage.has_timed_out ? game->settings.max_chain_steps : usage.steps + 2 * (int64_t)COST_ACTION;
}

bool chain_is_private(const Game *game) {
    array_each (chain_action, &game->chain->actions) {
        const Verb *verb = (*chain_action)->action.verb;
        if (verb && (verb->is_secret || (verb->is_personal && verb->words))) return true;
    }
    return false;
}
