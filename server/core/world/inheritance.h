/* Prototype links, and the reverse index from a prototype to its derived objects. Each derived object pins its
 * prototype. */
#pragma once

#include "core/world/world_state.h"

/* Changes the prototype of `object`, and logs the change for undo. `prototype` may be nullptr, and must not be `object`
 * or inherit from it. */
void world_set_prototype(World *world, Object *object, Object *prototype);

/* Returns the next existing object whose direct prototype is `prototype`, in order of id, or nullptr after the last.
 * `*cursor` starts at 0. */
Object *world_get_next_derived_object(const World *world, const Object *prototype, uint32_t *cursor);

/* Appends to `ids` the ids of `root` and of the existing objects that inherit from it, except definitions and the far
 * sides of doors. A derived object that owns the property `overriding_name` is skipped, with its own descendants. */
void world_append_descendants(const World *world, const Object *root, Name overriding_name, ObjectIds *ids);

/* For core/world only: sets the prototype and updates the reverse index, with no undo entry and no dirty mark. */
void world_link_prototype(World *world, Object *object, Object *prototype);
