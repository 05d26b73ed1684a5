#include "game/runtime/action.h"

#include <assert.h>

#include "core/catalog/tuning.h"
#include "core/script/budget.h"
#include "core/script/vm_state.h"
#include "core/signal/dispatch.h"
#include "core/text/object_names.h"
#include "core/world/exits.h"
#include "core/world/facing.h"
#include "game/gmcp/publisher.h"
#include "game/runtime/action_messages.h"
#include "game/runtime/chain.h"
#include "game/runtime/move_attribution.h"
#include "game/runtime/object_move.h"
#include "game/runtime/reach.h"
#include "game/session/output.h"
#include "game/session/session.h"

/* Stores what refused `action` in the actor's session, for @why. */
static void record_refusal(Game *game, const Action *action, const Cancellation *cancellation) {
    Session *session = session_find_by_character(action->actor);
    g_auto(Buffer) text = {};
    buffer_printf(&text, "\"%s\" was refused by ", action->verb->name->bytes);
    if (cancellation->object) {
        buffer_printf(&text, "%s on ", world_get_name_string(game->world, cancellation->script_property).data);
        object_names_append_with_id(&text, cancellation->object);
    } else {
        buffer_append_string(&text, "the verb's own rules");
    }
    buffer_append_string(&text, cancellation->has_failed ? ", which failed with an error or is suspended." : ".");
    shared_string_release(session->last_refusal);
    session->last_refusal = shared_string_new(buffer_get_slice(&text));
}

/* Tells the actor why `action` was cancelled, and releases the reason. Always returns false. */
static bool refuse_action(Game *game, const Action *action, Cancellation cancellation) {
    g_autoptr(SharedString) reason = cancellation.reason;
    if (!session_find_by_character(action->actor)) return false;
    RenderContext context = action_make_render_context(game, action);
    context.self = cancellation.object;
    if (cancellation.has_failed)
        output_render_to_being(game, action->actor, tuning_get_refusal(game->catalog, "Failed"), context);
    else if (reason && reason->length)
        output_render_to_being(game, action->actor, shared_string_get_slice(reason), context);
    else if (!cancellation.has_output)
        output_render_to_being(game, action->actor, tuning_get_refusal(game->catalog, "Stopped"), context);
    record_refusal(game, action, &cancellation);
    return false;
}

/* Refuses `action` with the message `key` of [Refusals] in metrics.ini. Always returns false. */
static bool refuse_with_message(Game *game, const Action *action, const char *key) {
    return refuse_action(game, action,
                         (Cancellation){.reason = shared_string_new(tuning_get_refusal(game->catalog, key))});
}

/* Returns false, after telling the actor, if a script cancels `phase`. */
static bool run_phase(Game *game, Action *action, Phase phase) {
    Cancellation cancellation = dispatch_phase(&game->dispatcher, action, phase);
    return !cancellation.script_property || refuse_action(game, action, cancellation);
}

/* Returns false, after telling the actor, if `script` refuses or fails. `script` may be nullptr. */
static bool run_verb_function(Game *game, Action *action, Script *script) {
    if (!script) return true;
    size_t output_length = action->actor_output_length ? *action->actor_output_length : 0;
    CallResult result = action_call_verb_function(game, action, script);
    if (result.status != CALL_PASSED)
        return refuse_action(
            game, action,
            (Cancellation){.reason = result.text,
                           .has_failed = result.status == CALL_FAILED,
                           .has_output = action->actor_output_length && *action->actor_output_length > output_length});
    shared_string_release(result.text);
    return true;
}

/* Recomputes the destination and the derived roles from the other roles, which the pre phase may have changed. */
static void derive_roles(Game *game, Action *action) {
    const Verb *verb = action->verb;
    Object *exit = nullptr;
    action->far_room = nullptr;
    array_each (role, &verb->roles) {
        Object *object = role_is_derived(role) ? nullptr : args_get_object(&action->args, game->world, role->name);
        if (!object || action->far_room) continue;
        if (!role->is_far) exit = object;
        action->far_room = role->is_far ? object_get_room(object) : exit_get_destination(game->world, exit);
    }
    /* Only a verb that moves something grants the far room: opening a door gives no authority over its other side. */
    if (verb->has_destination) args_set(&action->args, NAME_destination, value_from_object(action->far_room));
    array_each (role, &verb->roles)
        if (role_is_derived(role))
            args_set(&action->args, role->name,
                     value_from_object(role->kind == ROLE_DEPARTURE ? exit : exit_find_return_exit(game->world, exit)));
}

/* Returns false, after telling the actor, if a script has moved or destroyed a participant since the parser chose
 * it. */
static bool check_roles_present(Game *game, const Action *action) {
    if (action->verb->is_personal) return true;
    if (!object_exists(action->actor)) return false;
    const char *refusal_key = object_get_room(action->actor) == action->room ? nullptr : "Moved";
    array_each (role, &action->verb->roles) {
        Value value = args_get(&action->args, role->name);
        if (!role_is_object(role) || role_is_derived(role) || (value.type == VALUE_NIL && role->is_optional)) continue;
        Object *object = world_resolve_object(game->world, value);
        if (!object_exists(object) ||
            !(role->is_far || object_is_within(object, action->room ? action->room : action->actor)))
            refusal_key = "Gone";
        else if (role->kind == ROLE_EXIT && !exit_get_destination(game->world, object))
            refusal_key = "Nowhere";
    }
    return !refusal_key || refuse_with_message(game, action, refusal_key);
}

static bool approach_roles(Game *game, Action *action) {
    const Object *unreachable = reach_approach_roles(game, action);
    if (!unreachable) return true;
    args_set(&action->args, NAME_what, value_from_object(unreachable));
    return refuse_with_message(game, action, "OutOfReach");
}

static Action *init_action(Game *game, ChainAction *chain_action, Verb *verb, Object *actor, CallContext call_context) {
    Action *action = &chain_action->action;
    const Session *session = session_find_by_character(actor);
    action->verb = verb;
    action->actor = actor;
    action->room = object_get_room(actor);
    action->context = call_context;
    action->actor_output_length = session ? &session->output.length : nullptr;
    args_set(&action->args, NAME_in, value_from_object(action->room));
    args_set(&action->args, NAME_verb, value_from_shared_string(shared_string_retain(verb->name)));
    vm_charge_chain_budget(game->vm, call_context, COST_CALL);
    return action;
}

static bool run_pre_phase(Game *game, Action *action) {
    if (!run_verb_function(game, action, action->verb->infer)) return false;
    derive_roles(game, action);
    if (!dispatch_has_phase_listeners(&game->dispatcher, action->verb, PHASE_PRE)) return true;
    if (!run_phase(game, action, PHASE_PRE)) return false;
    derive_roles(game, action);
    return true;
}

static bool check_destination(Game *game, const Action *action) {
    const Object *actor = action->actor;
    bool can_move = !(actor->flags & (OBJECT_DESTROYED | OBJECT_PART | OBJECT_ROOM)) && actor->location &&
                    object_exists(action->far_room) && !object_is_within(action->far_room, actor);
    return can_move || refuse_with_message(game, action, "Nowhere");
}

/* Runs the verb's Effect. A movement verb then moves the actor through the exit, unless the Effect has moved or
 * destroyed the actor. */
static bool apply_effect(Game *game, Action *action) {
    const Verb *verb = action->verb;
    Object *actor = action->actor;
    int64_t arrival = actor->arrival;
    if ((verb->is_move && !check_destination(game, action)) || !run_verb_function(game, action, verb->effect))
        return false;
    if (verb->effect) action->destroyed_by_effect_mask = action_get_destroyed_mask(action, game->world);
    if (!verb->is_move || actor->flags & OBJECT_DESTROYED) return true;
    if (actor->arrival == arrival) {
        if (!check_destination(game, action)) return false;
        game_move_actor(game, action);
    }
    move_attribution_record_exit(game, action);
    array_each (role, &verb->roles)
        if (role->kind == ROLE_DEPARTURE)
            facing_turn_to_exit(game->world, actor, args_get_object(&action->args, game->world, role->name));
    return true;
}

/* Returns whether a script suppresses the standard messages. */
static bool run_desc_phase(Game *game, Action *action) {
    if (!dispatch_has_phase_listeners(&game->dispatcher, action->verb, PHASE_DESC)) return false;
    Cancellation cancellation = dispatch_phase(&game->dispatcher, action, PHASE_DESC);
    shared_string_release(cancellation.reason);
    return cancellation.script_property;
}

static void run_post_phase(Game *game, const DeferredCall *deferred) {
    dispatch_phase(&game->dispatcher, deferred->action, PHASE_POST);
}

/* Runs everything that follows the pre phase. Returns whether the action succeeded. */
static bool complete_action(Game *game, Action *action) {
    Verb *verb = action->verb;
    if (!check_roles_present(game, action)) return false;
    if (!move_attribution_can_use_roles(game, action)) return refuse_with_message(game, action, "Stopped");
    if (game->world->has_sized_rooms && verb->needs_reach && room_has_size(action->room) &&
        !approach_roles(game, action))
        return false;
    if (!run_verb_function(game, action, verb->check)) return false;
    if (dispatch_has_phase_listeners(&game->dispatcher, verb, PHASE_MAIN) &&
        !(run_phase(game, action, PHASE_MAIN) && check_roles_present(game, action)))
        return false;
    if (!apply_effect(game, action)) return false;
    if (!run_desc_phase(game, action)) action_send_messages(game, action);
    if (verb->has_glance) action_show_room(game, action->actor, action->context);
    action->destroyed_early_mask = action_get_destroyed_mask(action, game->world) & ~action->destroyed_by_effect_mask;
    if (dispatch_has_phase_listeners(&game->dispatcher, verb, PHASE_POST))
        chain_defer_call(game, (DeferredCall){.run = run_post_phase, .action = action});
    game->handle_action_success(game, action);
    return true;
}

static Action *create_action(Game *game, Verb *verb, bool owns_verb, Object *actor, const Args *args,
                             CallContext call_context) {
    ChainAction *chain_action = chain_new_action(game);
    chain_action->owns_verb = owns_verb;
    args_copy(&chain_action->action.args, args);
    return init_action(game, chain_action, verb, actor, call_context);
}

static bool run_all_phases(Game *game, Action *action) {
    return run_pre_phase(game, action) && complete_action(game, action);
}

bool action_run(Game *game, Verb *verb, Object *actor, const Args *args, CallContext call_context) {
    return run_all_phases(game, create_action(game, verb, false, actor, args, call_context));
}

bool action_run_owning_verb(Game *game, Verb *verb, Object *actor, const Args *args, CallContext call_context) {
    return run_all_phases(game, create_action(game, verb, true, actor, args, call_context));
}

bool action_resume(Game *game, Verb *verb, Object *actor, const Args *args, CallContext call_context) {
    Action *action = create_action(game, verb, false, actor, args, call_context);
    derive_roles(game, action);
    return complete_action(game, action);
}

void action_raise_signal(Game *game, Object *actor, const char *signal) {
    Verb *verb = verb_table_find_by_name(&game->catalog->verbs, slice_from_string(signal));
    assert(verb);
    run_all_phases(game, init_action(game, chain_new_action(game), verb, actor, vm_get_child_context(game->vm)));
}

void action_show_room(Game *game, Object *actor, CallContext call_context) {
    Verb *look = game->catalog->verbs.look_verb;
    Session *session = session_find_by_character(actor);
    if (!look || !session) return;
    if (session->subscriber) gmcp_publish_room_info(game, session);
    action_send_actor_message(game, init_action(game, chain_new_action(game), look, actor, call_context));
}

void action_raise_signal_in_new_chain(Game *game, Object *actor, const char *signal) {
    chain_begin(game);
    action_raise_signal(game, actor, signal);
    chain_finish(game);
}
