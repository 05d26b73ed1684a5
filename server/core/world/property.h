/* Writing properties. Each write is logged for undo, marked dirty, charged to the byte quota of `quota_zone`, and
 * applied to the indexes and caches. These functions check no permission and enforce no quota. object.h has the
 * functions that read properties. */
#pragma once

#include "core/world/world_state.h"

/* Sets the property `name` of `object`, and takes ownership of `value`. NIL removes the object's own property, so that
 * it inherits the prototype's. */
void world_set_property(World *world, Object *object, Name name, Value value, Zone quota_zone);

/* Sets the property `name` of `object` to a list of the `count` `numbers`, charged to the zone of `object`. It avoids
 * allocation where it can overwrite the current list. */
void world_set_number_list(World *world, Object *object, Name name, const Value *numbers, uint32_t count);

/* Sets the entry `key` of `table`, which may be nested or belong to no property. NIL removes the entry. Takes ownership
 * of `key` and `value`. The whole property that contains `table` is then charged to `quota_zone`. */
void world_set_table_entry(World *world, Table *table, Value key, Value value, Zone quota_zone);

/* Calls world_set_table_entry on the table that is the own property `name` of `object`. Creates the property if it is
 * absent, and removes it if the table becomes empty. */
void world_set_property_entry(World *world, Object *object, Name name, Value key, Value value, Zone quota_zone);

/* Counts the new `object` in the usage of `player` for as long as it exists. Does nothing if `player` is 0. */
void world_set_creator(World *world, Object *object, ObjectId player);

/* For core/world only: sets a property with no undo entry and no dirty mark. Takes ownership of `value`, and returns
 * the previous value, which the caller owns. */
[[nodiscard]] Value property_swap(World *world, Object *object, Name name, Value value, Zone quota_zone);

/* For core/world only: sets a table entry with no undo entry and no dirty mark. Takes ownership of `value`, and
 * returns the previous value, which the caller owns. If `table` is in a property, exchanges `*quota_zone` with the
 * quota zone of that property. */
[[nodiscard]] Value property_swap_entry(World *world, Table *table, Value key, Value value, Zone *quota_zone);
