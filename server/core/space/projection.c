#include "core/space/projection.h"

#include <math.h>
#include <stdlib.h>

#include "core/text/object_names.h"
#include "core/world/visibility.h"

static const Rgb DEFAULT_COLOURS[BODY_KIND_COUNT] = {
    [BODY_TERRAIN] = 0xc8c0b0, [BODY_RIGID] = 0xe0c040,  [BODY_BEING] = 0x50c050, [BODY_LOOSE] = 0x40c8d0,
    [BODY_FIXTURE] = 0xd060d0, [BODY_VOLUME] = 0xe05050, [BODY_HOLE] = 0x5080f0,
};
constexpr Rgb VIEWER_COLOUR = 0xffffff;

ProjectedPoint projection_apply(const ProjectionInput *projection) {
    const double *position = projection->position, *offset = projection->offset;
    double z_index = projection->probe_hit == DEPTH_PROBE_TERRAIN
                         ? trunc(position[Y] + 1.1 * offset[Y]) * projection->z_step - 1
                         : (position[Y] - offset[Y] + projection->height_metres) * projection->z_step + 2;
    return (ProjectedPoint){.x = (position[X] - offset[X]) * projection->tile_size,
                            .y = ((position[Z] - offset[Z]) - (position[Y] - offset[Y])) * projection->tile_size,
                            .z_index = projection->probe_hit == DEPTH_PROBE_BODY ? projection->hit_z_index - 1
                                                                                 : (int64_t)z_index};
}

/* Returns the numeric property `name` of `object`, which may be nullptr, or else of `room`, or else `default_value`. */
static double get_drawing_property(const Object *object, const Object *room, Name name, double default_value) {
    return spatial_parse_number(name, object_get_property(object, name),
                                spatial_parse_number(name, object_get_property(room, name), default_value));
}

static double get_tile_size(const Object *room) { return get_drawing_property(nullptr, room, NAME_tile_size, 16); }

static ProjectionInput make_projection_input(const CollisionWorld *collision_world, const Object *object, Box box) {
    ProjectionInput projection = {
        .position = {length_to_metres(box.min[X]), length_to_metres(box.min[Y]), length_to_metres(box.min[Z])},
        .tile_size = get_tile_size(collision_world->room),
        .z_step = get_drawing_property(object, collision_world->room, NAME_z_step, 10),
        .height_metres = length_to_metres(box_get_size(box, Y))};
    projection.position[Y] += get_drawing_property(object, collision_world->room, NAME_height_level, 0);
    spatial_parse_vector(object_get_property(object, NAME_offset), MAX_DISTANCE_METRES, projection.offset);
    return projection;
}

static Rectangle project_box(const ProjectionInput *projection, Box box) {
    ProjectedPoint corner = projection_apply(projection);
    double tile_size = projection->tile_size, height = projection->height_metres * tile_size;
    return (Rectangle){.x = corner.x,
                       .y = corner.y - height,
                       .width = length_to_metres(box_get_size(box, X)) * tile_size,
                       .height = length_to_metres(box_get_size(box, Z)) * tile_size + height};
}

static bool is_drawn(const Body *body) {
    return body->kind == BODY_VOLUME ? object_is_property_true(body->object, NAME_mesh)
                                     : object_is_listed(body->object);
}

/* Returns the nearest drawn body directly in front of `body`, the oldest if several are as near, or nullptr. */
static const Body *cast_depth_probe(CollisionWorld *collision_world, const Body *body) {
    Box probe = body->bounds;
    probe.min[Z] = probe.max[Z];
    probe.max[Z] += length_from_metres(get_drawing_property(body->object, collision_world->room, NAME_whisker, 1.1));
    const Body *hit_body = nullptr;
    Length nearest_z = 0;
    collision_world_query_region(collision_world, probe);
    array_each (collider, &collision_world->query_results) {
        const Body *other = collision_world_get_owner(collision_world, *collider);
        Length front_z = (*collider)->box.min[Z];
        if (other->bounds.min[Z] < probe.min[Z] || !box_overlaps((*collider)->box, probe) || !is_drawn(other)) continue;
        if (hit_body && (front_z > nearest_z || (front_z == nearest_z && other->object->id > hit_body->object->id)))
            continue;
        hit_body = other;
        nearest_z = front_z;
    }
    return hit_body;
}

/* Returns the first letter of the last word of the object's brief, before any "of": "c" for a wooden crate. The
 * letter is uppercase for a being. */
static gunichar get_initial(const Object *object) {
    Slice brief = object_names_get_brief(object);
    const char *of_phrase = memmem(brief.data, brief.length, " of ", strlen(" of "));
    gunichar initial = '*';
    for (const char *cursor = brief.data; cursor < (of_phrase ? of_phrase : slice_get_end(brief)); cursor++)
        if (g_ascii_isalpha(*cursor) && (cursor == brief.data || cursor[-1] == ' ')) initial = (gunichar)*cursor;
    return object->flags & OBJECT_BEING ? g_unichar_toupper(initial) : g_unichar_tolower(initial);
}

/* For each ASCII character, the brief that it stands for in this picture. */
typedef struct {
    Slice briefs[128];
} LetterAssignments;

/* Returns the object's initial, unless that stands for another brief, and then the last unassigned letter of its
 * brief. */
static gunichar assign_letter(const Object *object, LetterAssignments *assignments) {
    Slice brief = object_names_get_brief(object);
    gunichar initial = get_initial(object);
    for (size_t i = 0; i <= brief.length; i++) {
        uint8_t letter = i ? (uint8_t)brief.data[brief.length - i] : (uint8_t)initial;
        if (i && !g_ascii_isalpha(letter)) continue;
        if (!assignments->briefs[letter].data) assignments->briefs[letter] = brief;
        if (slice_equals(assignments->briefs[letter], brief)) return letter;
    }
    return initial;
}

static Mesh get_mesh(const Body *body, LetterAssignments *assignments) {
    Mesh mesh = {.glyph = body->kind == BODY_HOLE ? '>' : 0, .colour = DEFAULT_COLOURS[body->kind]};
    spatial_parse_mesh(object_get_property(body->object, NAME_mesh), &mesh);
    if (!mesh.glyph) mesh.glyph = assign_letter(body->object, assignments);
    return mesh;
}

/* Adds a sprite for each collider of `body`, and records its z index in `z_indexes`, which must already hold those
 * of the bodies in front of it. The z index of terrain depends only on its height. */
static void add_sprites(DrawList *list, CollisionWorld *collision_world, const Body *body, Mesh mesh,
                        int64_t *z_indexes) {
    ProjectionInput body_projection = make_projection_input(collision_world, body->object, body->bounds);
    const Body *hit_body = body->kind == BODY_TERRAIN ? nullptr : cast_depth_probe(collision_world, body);
    if (hit_body) {
        body_projection.probe_hit = hit_body->kind == BODY_TERRAIN ? DEPTH_PROBE_TERRAIN : DEPTH_PROBE_BODY;
        body_projection.hit_z_index = z_indexes[hit_body - collision_world->bodies.items];
    }
    int64_t z_index = body->kind == BODY_TERRAIN
                          ? (int64_t)(trunc(body_projection.position[Y]) * body_projection.z_step)
                          : projection_apply(&body_projection).z_index;
    z_indexes[body - collision_world->bodies.items] = z_index;
    body_each_collider (collider, collision_world, body) {
        ProjectionInput projection = body->collider_count == 1
                                         ? body_projection
                                         : make_projection_input(collision_world, body->object, collider->box);
        array_push(&list->sprites,
                   (Sprite){.object = body->object,
                            .kind = body->kind,
                            .area = project_box(&projection, collider->box),
                            .top_face_height = length_to_metres(box_get_size(collider->box, Z)) * list->tile_size,
                            .z_index = z_index,
                            .mesh = mesh,
                            .default_mesh = mesh,
                            .box = collider->box,
                            .position = body->position});
    }
}

static int compare_front_to_back(const void *left, const void *right) {
    const Body *a = *(const Body *const *)left, *b = *(const Body *const *)right;
    return a->bounds.min[Z] != b->bounds.min[Z] ? COMPARE(b->bounds.min[Z], a->bounds.min[Z]) : COMPARE(a, b);
}

static void add_bodies(DrawList *list, CollisionWorld *collision_world, const Object *viewer) {
    Array(const Body *) drawn = {};
    uint32_t collider_count = 0;
    list->is_shareable = true;
    array_each (body, &collision_world->bodies) {
        bool is_drawable = is_drawn(body);
        if (is_drawable) collider_count += body->collider_count;
        bool is_shown = is_drawable && collider_count < MAX_SPRITE_COUNT;
        if (is_shown || body->object == viewer) array_push(&drawn, body);
        if (!is_shown && body->object == viewer) list->is_shareable = false;
    }
    g_autofree Mesh *meshes = g_new(Mesh, collision_world->bodies.count);
    LetterAssignments assignments = {};
    array_each (body, &drawn) meshes[*body - collision_world->bodies.items] = get_mesh(*body, &assignments);
    array_sort(&drawn, compare_front_to_back);
    g_autofree int64_t *z_indexes = g_new0(int64_t, collision_world->bodies.count);
    array_each (body, &drawn)
        add_sprites(list, collision_world, *body, meshes[*body - collision_world->bodies.items], z_indexes);
    array_free(&drawn);
}

static int compare_sprites(const void *left, const void *right) {
    const Sprite *a = left, *b = right;
    if (a->z_index != b->z_index) return COMPARE(a->z_index, b->z_index);
    int order = COMPARE(a->area.y + a->area.height, b->area.y + b->area.height);
    if (!order) order = COMPARE(a->object->id, b->object->id);
    return order ? order : COMPARE(a->area.x, b->area.x);
}

/* Returns whether `front` is between the viewer and part of `back`. The tolerance of one unit is the height of a
 * hole, which must be below everything that stands on it. */
static inline bool occludes(const Box *front, const Box *back) {
    return front->min[X] < back->max[X] && back->min[X] < front->max[X] &&
           (back->max[Z] <= front->min[Z] || back->max[Y] <= front->min[Y] + 1) &&
           front->min[Z] - front->max[Y] < back->max[Z] - back->min[Y] &&
           back->min[Z] - back->max[Y] < front->max[Z] - front->min[Y];
}

/* Appends `sorted[index]` to the list, after the sprites that it occludes: a z index alone cannot put a body behind
 * one sprite and in front of another. In `sorted`, the `object` of an emitted sprite is nullptr. Every sprite before
 * `first_pending` has been emitted. */
static void emit_sprite(DrawList *list, Sprite *sorted, uint32_t count, uint32_t first_pending, uint32_t index) {
    Sprite sprite = sorted[index];
    sorted[index].object = nullptr;
    for (uint32_t other = first_pending; other < count; other++)
        if (occludes(&sprite.box, &sorted[other].box) && sorted[other].object)
            emit_sprite(list, sorted, count, first_pending, other);
    list->sprites.items[list->sprites.count++] = sprite;
}

static void sort_for_painting(DrawList *list) {
    array_sort(&list->sprites, compare_sprites);
    uint32_t count = list->sprites.count;
    g_autofree Sprite *sorted = g_memdup2(list->sprites.items, count * sizeof *sorted);
    list->sprites.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (sorted[i].object) emit_sprite(list, sorted, count, i, i);
}

/* Sets the cutaway area, and marks the sprites that hide `viewer` within its `shader_cast` distance. */
static void compute_cutaway(DrawList *list, const Body *viewer) {
    ProjectionInput projection = make_projection_input(&list->collision_world, viewer->object, viewer->bounds);
    Rectangle area = project_box(&projection, viewer->bounds);
    double margin = list->tile_size / 2;
    list->cutaway = (Rectangle){.x = area.x - margin,
                                .y = area.y - margin,
                                .width = area.width + 2 * margin,
                                .height = area.height + 2 * margin};
    Length max_distance = length_from_metres(
        get_drawing_property(viewer->object, list->collision_world.room, NAME_shader_cast, MAX_DISTANCE_METRES));
    array_each (sprite, &list->sprites)
        sprite->hides_viewer = sprite->object != viewer->object && occludes(&sprite->box, &viewer->bounds) &&
                               MAX(box_get_gap(sprite->box, viewer->bounds, Z),
                                   box_get_gap(sprite->box, viewer->bounds, Y)) < max_distance;
}

/* Sets every field that depends on the viewer. Returns false if `viewer` has a body of its own that is not in the
 * list. */
static bool apply_viewer(DrawList *list, const Object *viewer) {
    bool has_sprite = false;
    list->cutaway = (Rectangle){};
    array_each (sprite, &list->sprites) {
        has_sprite |= sprite->object == viewer;
        sprite->mesh = sprite->object == viewer ? (Mesh){.glyph = '@', .colour = VIEWER_COLOUR} : sprite->default_mesh;
        sprite->hides_viewer = false;
    }
    const Body *viewer_body = collision_world_find_body(&list->collision_world, viewer);
    if (viewer_body) compute_cutaway(list, viewer_body);
    return has_sprite || !viewer_body || viewer_body->object != viewer;
}

bool draw_list_build(DrawList *list, World *world, Object *viewer) {
    *list = (DrawList){};
    CollisionWorld *collision_world = &list->collision_world;
    if (!collision_world_load(collision_world, world, object_get_room(viewer)) || room_is_dark(collision_world->room))
        return false;
    Box floor = collision_world->bounds;
    floor.max[Y] = 0;
    ProjectionInput projection = make_projection_input(collision_world, nullptr, floor);
    list->floor = project_box(&projection, floor);
    list->tile_size = projection.tile_size;
    list->wall_height = length_to_metres(collision_world->bounds.max[Y]) * list->tile_size;
    add_bodies(list, collision_world, viewer);
    sort_for_painting(list);
    apply_viewer(list, viewer);
    list->work_count = collision_world->work_count + (size_t)list->sprites.count * 20;
    return true;
}

bool draw_list_set_viewer(DrawList *list, Object *viewer) {
    return list->is_shareable && list->collision_world.room == object_get_room(viewer) && apply_viewer(list, viewer);
}

Value projection_get_dragged_position(World *world, Object *object, double x, double y) {
    g_auto(CollisionWorld) collision_world = {};
    Body *body = collision_world_load_single_body(&collision_world, world, object);
    if (!body || !isfinite(x) || !isfinite(y)) return NIL;
    double tile_size = get_tile_size(collision_world.room), max_metres = MAX_DISTANCE_METRES;
    collision_world_move_body(&collision_world, body,
                              (Point){{length_from_metres(CLAMP(x / tile_size, -max_metres, max_metres)), 0,
                                       length_from_metres(CLAMP(y / tile_size, -max_metres, max_metres))}});
    collision_world_move_body(&collision_world, body, box_get_offset_into(body->bounds, collision_world.bounds));
    return spatial_make_point_value(body->position);
}
