#include "core/script/grants.h"

#include "core/world/containment.h"
#include "core/world/displacement.h"

/* Returns the outermost container of `object` that is not a room, or `object` itself. */
static const Object *get_carrier(const Object *object) {
    while (!(object->flags & OBJECT_ROOM) && object->location && !(object->location->flags & OBJECT_ROOM))
        object = object->location;
    return object;
}

/* Returns whether `object` is, or is carried by, a visitor that belongs to the script's zone or runs the script. */
static bool is_with_visitor(const ScriptFrame *frame, const Object *object) {
    const Object *carrier = get_carrier(object);
    return (carrier->zone == authority_get_zone(frame) || carrier == frame->call->self) &&
           displacement_is_visitor(carrier);
}

void grants_restrict_room(ScriptFrame *frame) {
    const Object *self = frame->call->self;
    const Object *carrier = get_carrier(self);
    Zone zone = authority_get_zone(frame);
    if (displacement_get(self, zone) == DISPLACEMENT_CURRENT) {
        frame->scope = carrier->flags & OBJECT_PLAYER ? carrier : nullptr;
    } else if (is_with_visitor(frame, self)) {
        frame->visited_room = frame->scope;
        frame->scope = nullptr;
    }
}

static bool is_moved_by_zone(const ScriptFrame *frame, const Object *object) {
    return object && (displacement_get(object, authority_get_zone(frame)) || is_with_visitor(frame, object));
}

/* Returns whether `object`, which takes part in the action of the call, is granted for that reason. In another zone's
 * room it is not, if the script's own zone has brought the action to that room. */
static bool is_participant_granted(const Vm *vm, const ScriptFrame *frame, const Object *object) {
    const Call *call = frame->call;
    Zone zone = authority_get_zone(frame);
    const Object *room = object_get_room((Object *)object);
    if (!room || room->zone == zone) return true;
    if (call->context.latest_zone == zone || call->context.previous_zone == zone) return false;
    if (is_moved_by_zone(frame, call->self) || is_moved_by_zone(frame, call->actor)) return false;
    /* A zone can point an exit at any room, so only an exit that leads back shows that the other zone has agreed. */
    const Object *origin = call->args ? args_get_object(call->args, vm->world, NAME_in) : nullptr;
    return !origin || origin->zone != zone || displacement_has_exit_to(vm->world, room, origin);
}

static bool is_argument(const Args *args, const Object *object) {
    for (uint32_t i = 0; args && i < args->count; i++)
        if (args->values[i].type == VALUE_OBJECT && (ObjectId)args->values[i].as.integer == object->id) return true;
    return false;
}

static bool is_granted_directly(const Vm *vm, const ScriptFrame *frame, const Object *object) {
    const Call *call = frame->call;
    bool is_player = object->flags & OBJECT_PLAYER;
    if (object == call->self || object == frame->scope) return true;
    if (object == call->actor && (is_player || frame->visited_room)) return true;
    for (uint32_t i = 0; call->granted_objects && i < call->granted_objects->count; i++)
        if (call->granted_objects->items[i] == object->id) return true;
    if (is_player && frame->visited_room &&
        world_get_past_location(vm->world, object, frame->start_arrival) == frame->visited_room)
        return true;
    return (object == call->actor || is_argument(call->args, object)) && is_participant_granted(vm, frame, object);
}

bool grants_has_object(const Vm *vm, const ScriptFrame *frame, const Object *object) {
    for (const Object *container = object; container; container = container->location)
        if (is_granted_directly(vm, frame, container)) return true;
    if (vm->world->last_arrival == frame->start_arrival) return false;
    while ((object = world_get_past_location(vm->world, object, frame->start_arrival)))
        if (is_granted_directly(vm, frame, object)) return true;
    return false;
}
