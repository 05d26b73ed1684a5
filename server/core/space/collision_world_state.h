/* The data of a CollisionWorld: the bodies of one room, and a spatial hash of them. See collision_world.h. */
#pragma once

#include "core/space/body.h"
#include "core/world/world_state.h"

/* One box of a body's shape. */
typedef struct {
    Box box;
    Box swept_box; /* encloses every position that `box` has had */
    uint32_t body_index;
    uint32_t last_query_id; /* the last query that returned it, which prevents duplicates */
} Collider;

/* A node of a bucket's linked list. */
typedef struct {
    uint32_t collider_index;
    uint32_t next; /* index of the next entry plus 1; 0 at the end */
} GridEntry;

typedef Array(uint32_t) IndexArray;

typedef struct {
    World *world;
    Object *room;
    Box bounds;         /* the room's interior; `min` is the origin */
    double gravity;     /* in metres per second squared */
    double friction;    /* of the floor */
    double bounce;      /* of the floor, walls and ceiling */
    Array(Body) bodies; /* in the order in which they entered the room */
    Array(Collider) colliders;
    IndexArray volume_indexes;       /* into `bodies` */
    IndexArray hole_indexes;         /* into `bodies`; only the holes that are open */
    Array(Collider *) query_results; /* of the last collision_world_query_region */
    size_t work_count;               /* in script steps, for the caller to charge */

    /* The spatial hash of the obstacles' colliders. */
    uint32_t *buckets;    /* index of each bucket's first entry plus 1; 0 if it is empty */
    uint32_t bucket_mask; /* the bucket count minus 1 */
    uint32_t query_id;    /* increases with each query */
    Array(GridEntry) grid_entries;
    IndexArray large_collider_indexes; /* colliders that span too many cells to be hashed */
} CollisionWorld;

static inline Body *collision_world_get_owner(const CollisionWorld *collision_world, const Collider *collider) {
    return &collision_world->bodies.items[collider->body_index];
}

/* Loops with `collider` pointing at each collider of `body`. */
#define body_each_collider(collider, collision_world, body)                                \
    for (Collider *collider = (collision_world)->colliders.items + (body)->first_collider; \
         collider < (collision_world)->colliders.items + (body)->first_collider + (body)->collider_count; collider++)

/* Returns whether a physics step or path search must stop, because too many bodies are close together. */
static inline bool collision_world_is_over_work_limit(const CollisionWorld *collision_world) {
    constexpr size_t BASE_WORK_LIMIT = 2000000;
    constexpr size_t WORK_LIMIT_PER_BODY = 200;
    return collision_world->work_count > BASE_WORK_LIMIT + WORK_LIMIT_PER_BODY * collision_world->bodies.count;
}
