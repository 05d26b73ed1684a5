/* An edit target is the object that stores a builder's edits of an object. For a placed object the target is its
 * definition, where an edit is an override that survives a reload and appears in an export. A spawned object is its
 * own target. */
#pragma once

#include "core/world/world_state.h"

/* Returns the edit target of `object`. Both sides of a door have the same target. */
Object *edit_target_resolve(const World *world, Object *object);

/* Returns the override of `name` if `target` is a definition, and otherwise the own value of `target`. The result is
 * borrowed, and is NIL if there is no such value. */
Value edit_target_get_value(const World *world, const Object *target, Name name);
