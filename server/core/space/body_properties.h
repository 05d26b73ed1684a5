/* Conversion between an object's properties and its Body. */
#pragma once

#include "core/space/collision_world_state.h"

/* Appends the body of `object` to `collision_world`, followed by the bodies in its slots. Terrain, rigid bodies,
 * beings and holes always have a body, and other objects only if they have a `position`. Does not update the spatial
 * hash. */
void body_load(CollisionWorld *collision_world, Object *object);

/* Writes the body's velocity, and its position if it has moved, to its object. */
void body_store(const CollisionWorld *collision_world, Body *body);
