/* Counts what each player has caused to exist in each zone. The counts are derived from the ENGINE_creator property of
 * objects and the `player` of timers, so a rollback and a restore both reproduce them. */
#pragma once

#include "core/world/world_state.h"

typedef enum : uint8_t {
    PLAYER_RESOURCE_OBJECTS, /* existing objects */
    PLAYER_RESOURCE_TIMERS,  /* pending waits and delayed wires */
    PLAYER_RESOURCE_COUNT,
} PlayerResource;

int64_t player_usage_get_count(const World *world, ObjectId player, Zone zone, PlayerResource resource);

/* Adds `delta` to a count. Does nothing if `player` is 0. For core/world only. */
void player_usage_add(World *world, ObjectId player, Zone zone, PlayerResource resource, int delta);

/* Adds `delta` to the object count of the creator of `object`, if it has one. For core/world only. */
void player_usage_add_object(World *world, const Object *object, int delta);
