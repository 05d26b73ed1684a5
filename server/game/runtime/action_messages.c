#include "game/runtime/action_messages.h"

#include "core/script/budget.h"
#include "core/script/vm.h"
#include "core/signal/verb.h"
#include "core/world/exits.h"
#include "game/session/output.h"
#include "game/session/preferences.h"
#include "game/session/session.h"

/* Returns whether `action` is a built-in verb whose target is a player other than its actor, or a thing that such a
 * player holds. A verb with a `from` role, such as accept, has a source and no target. */
static bool is_aimed_at_player(const Game *game, const Action *action) {
    const Verb *verb = action->verb;
    if (verb->zone != ZONE_NONE || verb_find_role(verb, NAME_from)) return false;
    array_each (role, &verb->roles) {
        const Object *target =
            role->kind == ROLE_OBJECT ? args_get_object(&action->args, game->world, role->name) : nullptr;
        if (target && !(target->flags & OBJECT_PLAYER)) target = target->location;
        if (target && target->flags & OBJECT_PLAYER && target != action->actor) return true;
    }
    return false;
}

RenderContext action_make_render_context(const Game *game, const Action *action) {
    bool is_ignorable = verb_find_role(action->verb, NAME_evoke) || is_aimed_at_player(game, action);
    return (RenderContext){.world = game->world,
                           .roles = &action->args,
                           .actor = action->actor,
                           .speaker = is_ignorable ? action->actor : nullptr,
                           .is_private = action->verb->is_secret};
}

CallResult action_call_verb_function(Game *game, Action *action, Script *script) {
    return vm_call(game->vm, &(Call){.signature = CALL_VERB,
                                     .script = script,
                                     .property = action->verb->interned_name,
                                     .self = action->actor,
                                     .actor = action->actor,
                                     .args = &action->args,
                                     .can_write_args = script == action->verb->infer,
                                     .context = action->context});
}

/* Returns a reference to the markup of `message`, which is a string or a function, or nullptr if there is none. */
static SharedString *get_message_text(Game *game, Action *action, Value message) {
    if (message.type != VALUE_SCRIPT)
        return message.type == VALUE_TEXT ? shared_string_retain(message.as.text) : nullptr;
    return action_call_verb_function(game, action, message.as.script).text;
}

static void send_through_show_scripts(Game *game, Action *action, Object *viewer, const SharedString *message) {
    RenderContext context = action_make_render_context(game, action);
    if (preferences_is_ignoring(game, viewer, context.speaker)) return;
    context.viewer = viewer;
    g_auto(Buffer) standard_text = {};
    render_markup(&standard_text, shared_string_get_slice(message), &context);
    g_autoptr(SharedString) final_text =
        dispatch_run_show_scripts(&game->dispatcher, action, viewer, buffer_get_slice(&standard_text));
    if (final_text->length) output_render_to_being(game, viewer, shared_string_get_slice(final_text), context);
}

static void charge_work(Game *game, const Action *action, size_t work_steps) {
    vm_charge_chain_budget(game->vm, action->context, (int64_t)work_steps);
}

static void tell_actor(Game *game, Action *action, const SharedString *message, bool has_show_scripts) {
    if (!message || !session_find_by_character(action->actor)) return;
    if (has_show_scripts)
        send_through_show_scripts(game, action, action->actor, message);
    else
        charge_work(game, action,
                    output_render_to_being(game, action->actor, shared_string_get_slice(message),
                                           action_make_render_context(game, action)));
}

static void tell_room(Game *game, Action *action, Object *room, const SharedString *message, bool has_show_scripts) {
    const Objects *players = &object_get_contents(room)->players;
    if (!message || !players->count) return;
    if (!has_show_scripts) {
        size_t work_steps = output_render_to_room(game, room, shared_string_get_slice(message),
                                                  action_make_render_context(game, action), action->actor);
        /* A player's own message to a crowd is not charged, so that the listeners' scripts keep their budget. */
        if (action->context.depth) charge_work(game, action, work_steps);
        return;
    }
    uint32_t count = players->count;
    g_autofree Object **viewers = g_memdup2(players->items, count * sizeof(Object *));
    for (uint32_t i = 0; i < count; i++)
        if (viewers[i] != action->actor && session_find_by_character(viewers[i]))
            send_through_show_scripts(game, action, viewers[i], message);
}

static void tell_reachable_rooms(Game *game, Action *action, bool has_show_scripts) {
    ReachableRooms rooms = room_find_reachable_rooms(game->world, action->room, action->verb->audible_room_count);
    array_each (reachable, &rooms) {
        if (!object_get_contents(reachable->room)->players.count) continue;
        args_set(&action->args, NAME_distance, value_from_integer(reachable->distance));
        args_set(&action->args, NAME_from, value_from_object(reachable->return_exit));
        g_autoptr(SharedString) message = get_message_text(game, action, action->verb->far_message);
        tell_room(game, action, reachable->room, message, has_show_scripts);
    }
    args_set(&action->args, NAME_distance, NIL);
    args_set(&action->args, NAME_from, NIL);
    array_free(&rooms);
}

void action_send_messages(Game *game, Action *action) {
    const Verb *verb = action->verb;
    bool has_show_scripts = dispatch_has_show_scripts(&game->dispatcher, action);
    bool is_shared_message = verb->actor_message.as.reference_count == verb->others_message.as.reference_count;
    g_autoptr(SharedString) actor_message = is_shared_message || session_find_by_character(action->actor)
                                                ? get_message_text(game, action, verb->actor_message)
                                                : nullptr;
    g_autoptr(SharedString) others_message =
        is_shared_message ? shared_string_retain(actor_message) : get_message_text(game, action, verb->others_message);
    g_autoptr(SharedString) far_room_message =
        action->far_room ? get_message_text(game, action, verb->far_message) : nullptr;
    tell_actor(game, action, actor_message, has_show_scripts);
    tell_room(game, action, action->room, others_message, has_show_scripts);
    tell_room(game, action, action->far_room, far_room_message, has_show_scripts);
    if (verb->audible_room_count) tell_reachable_rooms(game, action, has_show_scripts);
}

void action_send_actor_message(Game *game, Action *action) {
    g_autoptr(SharedString) message = get_message_text(game, action, action->verb->actor_message);
    tell_actor(game, action, message, dispatch_has_show_scripts(&game->dispatcher, action));
}
