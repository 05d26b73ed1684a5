/* Describes the positions of bodies in sentences. `viewer` is called "you". The functions that return a size_t
 * return the work done, in steps. */
#pragma once

#include "core/space/collision_world_state.h"

/* Appends a phrase such as "on the ledge, at its east edge", or nothing if `object` has no body. `viewer` may be
 * nullptr. */
size_t position_describe_object(Buffer *out, const World *world, const Object *object, const Object *viewer);

/* Appends the phrase of position_describe_object for a body that is already loaded. `viewer` may be nullptr. */
void position_describe_body(Buffer *out, CollisionWorld *collision_world, const Body *body, const Object *viewer);

/* Appends one sentence for each of the first few occupied positions in `room`. `viewer` may be nullptr. */
size_t position_describe_room(Buffer *out, const World *world, const Object *room, const Object *viewer);

/* Appends the text form of `view`: the size of the viewer's room, and each body's position, distance and size. */
size_t position_describe_view(Buffer *out, World *world, Object *viewer);
