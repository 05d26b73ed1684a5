/* Records each change that could set a physics body in motion in World.physics_dirty_ids, so that a room at rest needs
 * no timer. For core/world only. */
#pragma once

#include "core/world/world_state.h"

/* Marks the room, exit or definition `object` for physics evaluation. */
void physics_invalidate_object(World *world, const Object *object);

/* Marks whatever a change to the property `name` of `object` affects. Call it after changing a property for which
 * name_affects_physics is true. */
void physics_invalidate_property(World *world, Object *object, Name name);
