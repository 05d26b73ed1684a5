/* Loads the bodies of one room from their properties, and answers collision queries about them.
 *
 * A CollisionWorld is loaded for one operation and then cleared, so it never has to follow rollbacks, reloads or
 * restarts. Each of the three load functions initialises it, even on failure, and the caller clears it. Queries need
 * the spatial hash, which collision_world_load_single_body does not build. */
#pragma once

#include "core/space/collision_world_state.h"

/* Loads all bodies in `room`. Returns false, leaving no bodies, if `room` is nullptr or has no valid `size`. */
bool collision_world_load(CollisionWorld *collision_world, World *world, Object *room);

/* Loads the room that directly or indirectly contains `object`, and returns collision_world_find_body of `object`. */
Body *collision_world_load_around(CollisionWorld *collision_world, World *world, Object *object);

/* Loads only the body of `object` and those in its slots. Returns nullptr unless `object` has a body and is directly
 * in a room with a `size`. */
Body *collision_world_load_single_body(CollisionWorld *collision_world, World *world, Object *object);

void collision_world_clear(CollisionWorld *collision_world);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CollisionWorld, collision_world_clear)

/* Returns the body of `object`, or else that of its innermost container which has one, or nullptr. */
Body *collision_world_find_body(const CollisionWorld *collision_world, const Object *object);

/* Replaces `query_results` with the colliders of the obstacles that touch `region`, or did so before they moved. */
void collision_world_query_region(CollisionWorld *collision_world, Box region);

/* Moves `body` and the bodies in its slots by `offset`. No property changes until body_store. */
void collision_world_move_body(CollisionWorld *collision_world, Body *body, Point offset);

/* Returns whether no solid body except `ignored`, which may be nullptr, overlaps `box`. Replaces `query_results`. */
bool collision_world_is_region_empty(CollisionWorld *collision_world, Box box, const Body *ignored);

typedef struct {
    Length distance; /* how far the body can move; never negative */
    bool is_blocked; /* it touches an obstacle or the room's boundary at `distance` */
    Body *obstacle;  /* nullptr if it is not blocked, or is blocked by the room's boundary */
} SweepResult;

/* Returns how far `body` can move along `axis`, up to the signed `distance`, among the colliders in `query_results`.
 * Colliders that it already overlaps do not block it. */
SweepResult collision_world_sweep(CollisionWorld *collision_world, const Body *body, Axis axis, Length distance);

/* Queries the region along the move, and then calls collision_world_sweep. */
SweepResult collision_world_query_and_sweep(CollisionWorld *collision_world, const Body *body, Axis axis,
                                            Length distance);

/* Returns the open hole that a body with `bounds` would fall through, or nullptr. */
Body *collision_world_find_hole_under(CollisionWorld *collision_world, Box bounds);

/* Sets `heading` to -1, 0 or 1 on each axis. Returns false, leaving `heading` unchanged, for a `direction` such as
 * "in" that has no vector. */
bool direction_get_heading(Slice direction, Point *heading);
