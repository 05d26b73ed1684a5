#include "game/runtime/object_move.h"

#include "core/catalog/instance.h"
#include "core/script/budget.h"
#include "core/script/vm_state.h"
#include "core/signal/hook_name.h"
#include "core/space/body_placement.h"
#include "core/space/explored_rooms.h"
#include "core/world/containment.h"
#include "core/world/lifecycle.h"
#include "core/world/property.h"
#include "core/world/table.h"
#include "game/runtime/chain.h"
#include "game/runtime/command_invocation.h"
#include "game/runtime/move_attribution.h"
#include "game/session/account.h"

void game_set_property(Game *game, Object *object, Name name, Value value, Zone quota_zone) {
    world_set_property(game->world, object, name, value, quota_zone);
    if (name_is_structural(name) && object->flags & OBJECT_EXIT) instance_update_far_side(game->world, object);
}

void game_remove_object(Game *game, Object *object) {
    if (!object_exists(object)) return;
    for (Object *item; (item = object_get_contents(object)->first);) {
        bool is_player = item->flags & OBJECT_PLAYER;
        world_move_object(game->world, item,
                          is_player ? world_get_object(game->world, game->catalog->start_room) : nullptr);
    }
    timer_queue_cancel_owned(game->timers, object->id);
    Object *other_side = instance_get_other_side(game->world, object);
    world_destroy_object(game->world, object);
    if (other_side && !(object->flags & OBJECT_DEFINITION)) game_remove_object(game, other_side);
}

/* An entity with a position in a sized room is a volume, whose contacts the physics step reports instead. */
static bool is_room_trigger(const Object *part) {
    return part->flags & OBJECT_ENTITY &&
           !(room_has_size(part->location) && object_is_property_true(part, NAME_position));
}

static void invoke_room_triggers(Game *game, const Object *room, const char *command, const DeferredCall *move) {
    g_auto(ObjectIds) entities = {};
    array_each (part, &object_get_contents(room)->parts)
        if (is_room_trigger(*part)) array_push(&entities, (*part)->id);
    vm_charge_chain_budget(game->vm, move->call_context, entities.count);
    Table *params = table_new();
    table_set_by_text(params, SLICE("activator"), value_from_object(move->subject));
    CommandInvocation invocation = {.command = game_find_name(game, command),
                                    .params = value_from_table(params),
                                    .granted_ids = &(ObjectIds){.items = &move->subject->id, .count = 1},
                                    .call_context = move->call_context};
    array_each (id, &entities)
        if (object_exists(move->subject)) invoke_command(game, world_get_object(game->world, *id), &invocation);
    value_release(invocation.params);
}

static void fire_move_triggers(Game *game, const DeferredCall *move) {
    invoke_room_triggers(game, move->origin, COMMAND_PREFIX "end_touch", move);
    invoke_room_triggers(game, move->destination, COMMAND_PREFIX "start_touch", move);
}

/* Returns the room around `container`, or nullptr if a being is carrying it, so that dropping an object fires a
 * trigger. */
static Object *get_touched_room(Object *container) {
    while (container && !(container->flags & (OBJECT_ROOM | OBJECT_BEING))) container = container->location;
    return container && container->flags & OBJECT_ROOM ? container : nullptr;
}

static void move_object(Game *game, Object *object, Object *destination, CallContext call_context,
                        bool should_defer_triggers) {
    DeferredCall deferred = {.run = fire_move_triggers,
                             .action = nullptr,
                             .subject = object,
                             .origin = get_touched_room(object->location),
                             .destination = get_touched_room(destination),
                             .call_context = call_context};
    if (object->flags & OBJECT_PLAYER && !object->location) {
        world_set_property(game->world, account_find_by_character(game, object), NAME_room,
                           value_from_object(object_get_room(destination)), ZONE_NONE);
        world_set_property(game->world, object, NAME_position, NIL, ZONE_NONE);
        return;
    }
    Object *origin = object->location;
    world_move_object(game->world, object, destination);
    if (object->flags & OBJECT_PLAYER && deferred.origin) explored_rooms_add(game->world, object, deferred.origin);
    if (game->world->has_sized_rooms) body_place_after_move(game->world, object, origin);
    /* `placement` describes the object's position in the container that it has just left. */
    if (!(object->flags & OBJECT_PLAYER) && object_is_property_true(object, NAME_placement))
        world_set_property(game->world, object, NAME_placement,
                           object_is_property_true(object->prototype, NAME_placement) ? value_from_boolean(false) : NIL,
                           object->zone);
    if (deferred.origin == deferred.destination || !(object_get_contents(deferred.origin)->entity_count ||
                                                     object_get_contents(deferred.destination)->entity_count))
        return;
    /* A verb's messages must come before the output of the triggers. */
    if (should_defer_triggers)
        chain_defer_call(game, deferred);
    else
        fire_move_triggers(game, &deferred);
}

void game_move_object(Game *game, Object *object, Object *destination) {
    const ScriptFrame *frame = game->vm->frame;
    move_attribution_record(game, object, destination, vm_get_child_context(game->vm));
    move_object(game, object, destination, vm_get_child_context(game->vm),
                !frame || frame->call->signature == CALL_VERB);
}

void game_move_actor(Game *game, const Action *action) {
    move_attribution_record(game, action->actor, action->far_room, action->context);
    move_object(game, action->actor, action->far_room,
                (CallContext){.depth = action->context.depth + 1, .is_witness = action->context.is_witness}, true);
}
