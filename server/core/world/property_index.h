/* Indexes from a property to the objects that have it, for message scripts, groups and ENGINE_home. They are updated on
 * every property write, so they follow rollbacks and restores. Only the objects that own a property are indexed; those
 * that inherit it are found through their prototypes. */
#pragma once

#include "core/world/world_state.h"

/* Returns the objects that have or inherit the message script or group property `name`, in order of id, except
 * definitions and the far sides of doors. The caller frees the array. */
[[nodiscard]] ObjectIds world_find_objects_with_property(const World *world, Name name);

/* Returns the existing definitions whose own ENGINE_home is `location`, in order of id. The caller frees the array. */
[[nodiscard]] ObjectIds world_find_definitions_by_location(const World *world, const Object *location);

/* For core/world only: records that `object` has gained (`is_owned`) or lost its own property `name`. */
void property_index_update_owner(World *world, Object *object, Name name, bool is_owned);

/* For core/world only: records that the ENGINE_home of `object` changes from `old_location` to `new_location`. */
void property_index_update_location(World *world, const Object *object, Value old_location, Value new_location);
