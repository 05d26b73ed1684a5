/* Projects a room's bodies to two dimensions, as the draw list that the terminal and the browser both paint.
 * docs/space.md gives the formulas. */
#pragma once

#include "core/space/collision_world.h"
#include "core/space/spatial_properties.h"

/* What a body's depth probe, a short ray toward the viewer whose length is the `whisker` property, has hit. */
typedef enum : uint8_t { DEPTH_PROBE_NOTHING, DEPTH_PROBE_BODY, DEPTH_PROBE_TERRAIN } DepthProbeHit;

/* The inputs for projecting one box. */
typedef struct {
    double position[AXIS_COUNT]; /* in metres */
    double offset[AXIS_COUNT];   /* in metres; subtracted from `position` */
    double tile_size;            /* pixels per metre */
    double z_step;               /* z indexes per metre of height */
    double height_metres;        /* of the box */
    DepthProbeHit probe_hit;
    int64_t hit_z_index; /* of the body that the depth probe hit */
} ProjectionInput;

typedef struct {
    double x;        /* in pixels */
    double y;        /* in pixels, increasing downward */
    int64_t z_index; /* higher is painted later */
} ProjectedPoint;

ProjectedPoint projection_apply(const ProjectionInput *projection);

/* In pixels, with y increasing downward. */
typedef struct {
    double x;
    double y;
    double width;
    double height;
} Rectangle;

/* One projected collider of a body. */
typedef struct {
    Object *object;
    BodyKind kind;
    Rectangle area;         /* the top face, and below it the front face */
    double top_face_height; /* in pixels */
    int64_t z_index;
    Mesh mesh;         /* for the current viewer; `glyph` and `colour` are always set */
    Mesh default_mesh; /* for every viewer except `object` */
    Box box;           /* the collider, in room coordinates */
    Point position;    /* of the body */
    bool hides_viewer; /* omit the part that is inside DrawList.cutaway */
} Sprite;

typedef struct {
    Array(Sprite) sprites; /* in painting order */
    Rectangle floor;       /* the north wall rises from its top edge */
    double wall_height;    /* in pixels */
    double tile_size;      /* pixels per metre */
    Rectangle cutaway;     /* the area around the viewer; zero if the viewer has no body */
    size_t work_count;     /* in script steps, for the caller to charge */
    CollisionWorld collision_world;
    bool is_shareable; /* no body was added only because it is the viewer */
} DrawList;

constexpr int MAX_SPRITE_COUNT = 1500;

/* Builds what `viewer` sees. Returns false if its room has no size, or is dark. The caller clears `list` in either
 * case. */
bool draw_list_build(DrawList *list, World *world, Object *viewer);

/* Adapts `list` to another `viewer`. The world must not have changed since `list` was built. Returns false if
 * `viewer` needs a new list. */
[[nodiscard]] bool draw_list_set_viewer(DrawList *list, Object *viewer);

static inline void draw_list_clear(DrawList *list) {
    array_free(&list->sprites);
    collision_world_clear(&list->collision_world);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DrawList, draw_list_clear)

/* Returns the `position` that `object` would have if its sprite were dragged by `x` and `y` pixels: at the same
 * height, and inside the room. Returns NIL if it has no body of its own, or a distance is not finite. The caller
 * owns the value. */
[[nodiscard]] Value projection_get_dragged_position(World *world, Object *object, double x, double y);
