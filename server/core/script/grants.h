/* The zone that a running call acts for, and the objects outside that zone that were granted to the call. A `frame`
 * parameter is the frame of a running call. docs/scripting.md has the rules, and game/api/authority.h enforces them. */
#pragma once

#include "core/script/vm_state.h"

/* Returns the zone that the script acts for. A confined built-in script acts for the zone of the object that it runs
 * on. */
static inline Zone authority_get_zone(const ScriptFrame *frame) {
    const Call *call = frame->call;
    return call->script->is_confined ? call->self->zone : call->script->zone;
}

/* Returns whether the script has the authority of every zone: an unconfined built-in script, or an admin's @eval. */
static inline bool authority_is_unrestricted(const ScriptFrame *frame) {
    return frame->call->script->is_trusted && !frame->call->script->is_confined;
}

/* The slow path of grants_init_frame. */
void grants_restrict_room(ScriptFrame *frame);

/* Sets the fields of `frame` that record the grants at the start of `frame->call`. */
static inline void grants_init_frame(const Vm *vm, ScriptFrame *frame) {
    const Object *room = object_get_room(frame->call->self);
    frame->scope = room;
    frame->visited_room = nullptr;
    frame->start_arrival = vm->world->last_arrival;
    if (room && !authority_is_unrestricted(frame) && room->zone != authority_get_zone(frame))
        grants_restrict_room(frame);
}

/* Returns whether `object` was granted to the call, or is inside a granted object, or was when the call began. */
[[nodiscard]] bool grants_has_object(const Vm *vm, const ScriptFrame *frame, const Object *object);
