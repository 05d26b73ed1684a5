/* Which objects an actor can see and refer to in a command. Entities are never in scope. */
#pragma once

#include "core/world/display_properties.h"

/* Appends to `scope` the inventory of `actor` and the contents of its room, each followed by its visible contents. A
 * dark room contributes only its exits. */
void scope_collect_for_actor(const Object *actor, Objects *scope);

/* Appends to `scope` the accessible objects directly inside `container`: all of them if it is a being, a room or an
 * open container, otherwise only its parts and the objects with a `placement`. */
void scope_collect_contents(const Object *container, Objects *scope);

/* Returns whether `room` has the property `dark` and no `lit` object is visible in it. */
bool room_is_dark(const Object *room);

/* Returns whether room descriptions, maps, pictures and "all" may include `object`: false if it is `hidden`. */
static inline bool object_is_listed(const Object *object) {
    return !value_is_true(object_get_display_property(object, NAME_hidden));
}

/* Returns the next exit of `room` that is listed, or nullptr after the last. `*cursor` starts at 0. */
Object *room_get_next_visible_exit(const Object *room, uint32_t *cursor);
