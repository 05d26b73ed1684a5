#include "game/runtime/move_attribution.h"

#include "core/script/grants.h"
#include "core/world/displacement.h"
#include "core/world/engine_names.h"
#include "core/world/property.h"

/* Records that `zone` sends `object` to `room`, unless that gains the zone nothing. The grants of a zone's own beings
 * are restricted in every other zone, so those beings need no record. */
static void attribute_to_zone(World *world, Object *object, const Object *room, Zone zone) {
    bool is_own_being = object_is_non_player_being(object) && object->zone == zone;
    if (zone && zone != room->zone && !is_own_being) displacement_add(world, object, zone);
}

static void attribute_to_context(World *world, Object *object, const Object *room, CallContext context, Zone exempt) {
    if (context.latest_zone != exempt) attribute_to_zone(world, object, room, context.latest_zone);
    if (context.previous_zone != exempt) attribute_to_zone(world, object, room, context.previous_zone);
}

/* Returns the innermost frame of a restricted script, starting at `frame`, or nullptr. */
static const ScriptFrame *find_restricted_frame(const ScriptFrame *frame) {
    while (frame && (!frame->call || authority_is_unrestricted(frame))) frame = frame->outer;
    return frame;
}

void move_attribution_record(Game *game, Object *object, Object *destination, CallContext call_context) {
    World *world = game->world;
    const Object *origin = object_get_room(object->location);
    const Object *room = object_get_room(destination);
    const ScriptFrame *frame = find_restricted_frame(game->vm->frame);
    bool is_scripted = frame || call_context.latest_zone;
    if (!is_scripted && object_get_own_property(object, ENGINE_displaced)) {
        if (!(object->flags & OBJECT_BEING))
            world_set_property(world, object, ENGINE_displaced, NIL, ZONE_NONE);
        else if (origin != room)
            displacement_decrement(world, object);
    }
    displacement_inherit(world, object, object->location);
    if (!room || origin == room) return;

    if (object_is_non_player_being(object) && object->zone == room->zone)
        displacement_remove(world, object, room->zone);
    /* A being that its own script moves is then a visitor or at home, whichever zone set that script off. */
    if (frame && frame->call->self == object && object_is_non_player_being(object)) return;
    /* A script that already has authority over the room gains nothing from the move. */
    Zone exempt = frame && grants_has_object(game->vm, frame, room) ? authority_get_zone(frame) : ZONE_NONE;
    attribute_to_context(world, object, room, call_context, exempt);
    for (; frame; frame = find_restricted_frame(frame->outer))
        if (authority_get_zone(frame) != exempt) attribute_to_zone(world, object, room, authority_get_zone(frame));
}

void move_attribution_record_exit(Game *game, const Action *action) {
    const Object *origin = action->room;
    if (origin && origin->zone != action->far_room->zone &&
        !displacement_has_exit_to(game->world, action->far_room, origin))
        displacement_add(game->world, action->actor, origin->zone);
}

bool move_attribution_can_use_roles(const Game *game, const Action *action) {
    const ScriptFrame *frame = game->vm->frame;
    if (!frame || authority_is_unrestricted(frame)) return true;
    Zone zone = authority_get_zone(frame);
    if (action->verb->is_move || displacement_get(action->actor, zone) != DISPLACEMENT_CURRENT) return true;
    array_each (role, &action->verb->roles) {
        const Object *object = role->is_far ? nullptr : args_get_object(&action->args, game->world, role->name);
        if (object && !(object->flags & OBJECT_PLAYER) && object->zone != zone &&
            !grants_has_object(game->vm, frame, object))
            return false;
    }
    return true;
}
