/* The physical state of one object, as a CollisionWorld holds it. */
#pragma once

#include "core/space/geometry.h"
#include "core/world/object.h"

/* GMCP sends these values to clients, and the predicates below depend on their order. */
typedef enum : uint8_t {
    BODY_TERRAIN = 0, /* solid and immovable */
    BODY_RIGID = 1,   /* solid and movable */
    BODY_BEING = 2,   /* movable; blocks every moving body except another being */
    BODY_LOOSE = 3,   /* an ordinary thing: it falls, and blocks nothing */
    BODY_FIXTURE = 4, /* has a position, and no physics */
    BODY_VOLUME = 5,  /* a trigger volume */
    BODY_HOLE = 6,    /* an exit that leads down */
} BodyKind;

constexpr int BODY_KIND_COUNT = BODY_HOLE + 1;

typedef struct Body {
    Object *object;
    BodyKind kind;
    Point position;          /* the origin of the shape, in room coordinates */
    Point displacement;      /* since the collision world was loaded */
    Box bounds;              /* encloses all of its colliders */
    uint32_t first_collider; /* index into CollisionWorld.colliders */
    uint32_t collider_count;
    uint32_t slotted_count;      /* how many of the bodies directly after this one are in its slots */
    uint32_t holder_offset;      /* how many bodies earlier the owner of its slot is; 0 if it is in no slot */
    double velocity[AXIS_COUNT]; /* in metres per second, relative to its support */
    double mass;                 /* in kilograms */
    double friction;             /* coefficient of friction */
    double bounce;               /* coefficient of restitution, from 0 to 1 */
    double gravity_scale;
    uint8_t locked_axes_mask; /* bit 1 << axis is set if it cannot move along that axis */
    bool is_grounded;         /* set by the physics step if it rests on a support */
    bool is_velocity_dirty;   /* the physics step must store its velocity */
} Body;

/* Returns whether bodies of `kind` can block others. Only those are in the spatial hash. */
static inline bool body_kind_is_obstacle(BodyKind kind) { return kind <= BODY_BEING; }

static inline bool body_is_solid(const Body *body) { return body->kind <= BODY_RIGID; }
static inline bool body_can_move(const Body *body) { return body->kind >= BODY_RIGID && body->kind <= BODY_LOOSE; }

/* Returns whether `obstacle`, whose kind satisfies body_kind_is_obstacle, blocks the motion of `mover`. */
static inline bool body_blocks(const Body *obstacle, const Body *mover) {
    return obstacle != mover && (body_is_solid(obstacle) || mover->kind != BODY_BEING);
}
