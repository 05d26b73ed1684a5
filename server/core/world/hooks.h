/* Two caches that make the cost of dispatch depend on the scripts that run, not on the objects present: the hooks of
 * each scripted object, and the listeners of each room. Both are updated incrementally when an object moves or when an
 * object with no derived objects changes. A change to a prototype increments World.script_epoch instead, and each cache
 * is rebuilt when it is next read. */
#pragma once

#include "core/world/world_state.h"

/* Returns every script that `object` has or inherits. The result is valid until any script changes. */
const Hooks *world_get_hooks(World *world, Object *object);

/* Returns the objects directly in `room` that have a script on the witness hook `hook`, in order of arrival, and sets
 * `count` to their number. The array is valid until an object moves or a script changes; a copied `first_hook` is valid
 * until World.script_edit_count changes. */
const Listener *world_get_listeners(World *world, Object *room, Name hook, uint32_t *count);

/* Returns the Name of `hook`, or NAME_NONE if no object has ever had a script on it. A cached result is valid until
 * World.hook_count changes. */
Name world_find_hook(const World *world, Slice hook);

/* The following functions are for core/world only. */

/* Adds `object` to the listeners of its location. Call it after `object` has arrived. */
void hooks_add_listener(World *world, Object *object);

/* Removes `object` from the listeners of its location. Call it before `object` leaves. */
void hooks_remove_listener(World *world, Object *object);

/* These two calls must surround each change of a property of `object` to or from a script. */
void hooks_begin_script_change(World *world, Object *object);
void hooks_end_script_change(World *world, Object *object, Name property);
