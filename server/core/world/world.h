/* Creating and freeing the object store, which holds all game state except timers. world_state.h defines the World, and
 * object.h defines objects. lifecycle.h, property.h, containment.h and inheritance.h change them, and serialization.h
 * saves and restores them. */
#pragma once

#include "core/world/world_state.h"

/* Returns a world with no objects. Restore it as serialization.h describes, even if there are no rows. */
[[nodiscard]] World *world_new();

void world_free(World *world);
