/* Records which zones have moved an object into another zone's room. Such a move must give the mover's scripts no
 * authority there, in the same call or in any later one, so the record is a stored property: ENGINE_displaced maps each
 * zone to a Displacement. A record on a container applies to all of its contents. */
#pragma once

#include "core/world/world_state.h"

/* These values are stored. */
typedef enum : uint8_t {
    DISPLACEMENT_NONE = 0,
    /* The object has since made one move of its own. The action of that move still refers to the room that it left. */
    DISPLACEMENT_PREVIOUS = 1,
    DISPLACEMENT_CURRENT = 2,
} Displacement;

/* Returns the highest Displacement by `zone` of `object`, which may be nullptr, and of its containers. */
Displacement displacement_get(const Object *object, Zone zone);

/* Records that `zone` has displaced `object`. */
void displacement_add(World *world, Object *object, Zone zone);

/* Removes the record of `zone` from `object`. */
void displacement_remove(World *world, Object *object, Zone zone);

/* Calls displacement_add for each zone in `zones`, which is a copy of an ENGINE_displaced table, or nullptr. */
void displacement_renew(World *world, Object *object, const Table *zones);

/* Lowers each Displacement of `object` by one level, after a move that no zone caused. */
void displacement_decrement(World *world, Object *object);

/* Copies to `object` the current displacements of `container`, which it is leaving, and of the containers around it. */
void displacement_inherit(World *world, Object *object, const Object *container);

/* Returns whether `object` is a being other than a player. */
static inline bool object_is_non_player_being(const Object *object) {
    return (object->flags & (OBJECT_BEING | OBJECT_PLAYER)) == OBJECT_BEING;
}

/* Returns whether `object` is a being, other than a player, that is directly in a room of another zone. */
static inline bool displacement_is_visitor(const Object *object) {
    return object_is_non_player_being(object) && object->location && object->location->flags & OBJECT_ROOM &&
           object->location->zone != object->zone;
}

/* Returns whether `room` has an exit that leads to `destination`. */
bool displacement_has_exit_to(const World *world, const Object *room, const Object *destination);
