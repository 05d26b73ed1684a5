#include "core/space/collision_world.h"

#include <assert.h>

#include "core/space/body_properties.h"
#include "core/space/spatial_properties.h"
#include "core/world/exits.h"

/* A grid cell is 1 << 15 units, or 3.3 m, on each side. */
constexpr int CELL_SIZE_BITS = 15;

/* A collider that spans more cells than this is kept in a separate list. A query that spans more scans all
 * colliders. */
constexpr int MAX_SPANNED_CELL_COUNT = 64;

/* Puts the floor inside a layer of cells, so that a query around a body on the floor visits only one layer. */
constexpr Length GRID_ORIGIN_OFFSET = METRE;

/* Returns the inclusive range of cell coordinates that `box` touches. */
static inline Box get_cell_range(Box box) {
    const LengthVector origin = {GRID_ORIGIN_OFFSET, GRID_ORIGIN_OFFSET, GRID_ORIGIN_OFFSET};
    return (Box){(box.min + origin) >> CELL_SIZE_BITS, (box.max + origin) >> CELL_SIZE_BITS};
}

static inline bool spans_too_many_cells(Box cells) {
    return (int64_t)(box_get_size(cells, X) + 1) * (box_get_size(cells, Y) + 1) * (box_get_size(cells, Z) + 1) >
           MAX_SPANNED_CELL_COUNT;
}

static inline uint32_t *get_bucket(const CollisionWorld *collision_world, Length x, Length y, Length z) {
    uint32_t hash = (uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca77U + (uint32_t)z * 0xc2b2ae3dU;
    return &collision_world->buckets[(hash >> 10) & collision_world->bucket_mask];
}

/* Adds the collider to each cell of its swept box that is not in `hashed_cells`, which may be nullptr. */
static void hash_collider(CollisionWorld *collision_world, const Collider *collider, const Box *hashed_cells) {
    uint32_t index = (uint32_t)(collider - collision_world->colliders.items);
    Box cells = get_cell_range(collider->swept_box);
    if (spans_too_many_cells(cells)) {
        if (!hashed_cells || !spans_too_many_cells(*hashed_cells))
            array_push(&collision_world->large_collider_indexes, index);
        return;
    }
    for (Length x = cells.min[X]; x <= cells.max[X]; x++) {
        for (Length y = cells.min[Y]; y <= cells.max[Y]; y++) {
            for (Length z = cells.min[Z]; z <= cells.max[Z]; z++) {
                if (hashed_cells && box_touches(*hashed_cells, box_from_point((Point){{x, y, z}}))) continue;
                uint32_t *bucket = get_bucket(collision_world, x, y, z);
                array_push(&collision_world->grid_entries, (GridEntry){index, *bucket});
                *bucket = collision_world->grid_entries.count;
            }
        }
    }
}

/* Initialises `collision_world` with the room's own properties and no bodies. Returns false if `room` has no valid
 * `size`. */
static bool init_from_room(CollisionWorld *collision_world, World *world, Object *room) {
    *collision_world = (CollisionWorld){.world = world, .room = room};
    Point size;
    if (!room_has_size(room) || spatial_validate_value(NAME_size, object_get_property(room, NAME_size)) ||
        !spatial_parse_point(object_get_property(room, NAME_size), &size))
        return false;
    collision_world->bounds = box_union((Box){}, box_from_point(size));
    collision_world->gravity = spatial_parse_number(NAME_gravity, object_get_property(room, NAME_gravity), 9.8);
    collision_world->friction = spatial_parse_number(NAME_friction, object_get_property(room, NAME_friction), 0.5);
    collision_world->bounce = spatial_parse_number(NAME_bounce, object_get_property(room, NAME_bounce), 0);
    return true;
}

static void load_bodies(CollisionWorld *collision_world) {
    uint32_t object_count = 0;
    contents_each (object, collision_world->room) object_count++;
    collision_world->bodies.items = g_new0(Body, object_count);
    collision_world->bodies.capacity = object_count;
    collision_world->colliders.items = g_new(Collider, object_count);
    collision_world->colliders.capacity = object_count;
    contents_each (object, collision_world->room) body_load(collision_world, object);
}

bool collision_world_load(CollisionWorld *collision_world, World *world, Object *room) {
    if (!init_from_room(collision_world, world, room)) return false;
    load_bodies(collision_world);
    collision_world->bucket_mask = (4U << g_bit_storage(collision_world->colliders.count)) - 1;
    collision_world->buckets = g_new0(uint32_t, collision_world->bucket_mask + 1);
    for (uint32_t i = 0; i < collision_world->bodies.count; i++) {
        const Body *body = &collision_world->bodies.items[i];
        if (body->kind == BODY_VOLUME) array_push(&collision_world->volume_indexes, i);
        if (body->kind == BODY_HOLE && !object_is_property_true(body->object, NAME_closed) &&
            exit_get_destination(world, body->object))
            array_push(&collision_world->hole_indexes, i);
        if (!body_kind_is_obstacle(body->kind)) continue;
        body_each_collider (collider, collision_world, body) hash_collider(collision_world, collider, nullptr);
    }
    return true;
}

Body *collision_world_load_single_body(CollisionWorld *collision_world, World *world, Object *object) {
    if (init_from_room(collision_world, world, object->location)) body_load(collision_world, object);
    return collision_world->bodies.items;
}

void collision_world_clear(CollisionWorld *collision_world) {
    array_free(&collision_world->bodies);
    array_free(&collision_world->colliders);
    array_free(&collision_world->volume_indexes);
    array_free(&collision_world->hole_indexes);
    array_free(&collision_world->query_results);
    array_free(&collision_world->grid_entries);
    array_free(&collision_world->large_collider_indexes);
    g_clear_pointer(&collision_world->buckets, g_free);
}

Body *collision_world_find_body(const CollisionWorld *collision_world, const Object *object) {
    for (; object && object != collision_world->room; object = object->location)
        array_each (body, &collision_world->bodies)
            if (body->object == object) return body;
    return nullptr;
}

Body *collision_world_load_around(CollisionWorld *collision_world, World *world, Object *object) {
    Object *room = object ? object_get_room(object->location) : nullptr;
    return collision_world_load(collision_world, world, room) ? collision_world_find_body(collision_world, object)
                                                              : nullptr;
}

static inline void add_if_touching(CollisionWorld *collision_world, Collider *collider, Box region) {
    collision_world->work_count++;
    if (!box_touches(collider->swept_box, region) || collider->last_query_id == collision_world->query_id) return;
    collider->last_query_id = collision_world->query_id;
    array_push(&collision_world->query_results, collider);
}

/* `first_entry` is the value of a bucket: the index of its first GridEntry plus 1, or 0. */
static inline void query_bucket(CollisionWorld *collision_world, uint32_t first_entry, Box region) {
    for (uint32_t next = first_entry; next;) {
        const GridEntry *entry = &collision_world->grid_entries.items[next - 1];
        add_if_touching(collision_world, &collision_world->colliders.items[entry->collider_index], region);
        next = entry->next;
    }
}

void collision_world_query_region(CollisionWorld *collision_world, Box region) {
    assert(collision_world->buckets);
    Box cells = get_cell_range(region);
    collision_world->query_results.count = 0;
    collision_world->query_id++;
    if (spans_too_many_cells(cells)) {
        array_each (collider, &collision_world->colliders)
            if (body_kind_is_obstacle(collision_world_get_owner(collision_world, collider)->kind))
                add_if_touching(collision_world, collider, region);
        return;
    }
    array_each (index, &collision_world->large_collider_indexes)
        add_if_touching(collision_world, &collision_world->colliders.items[*index], region);
    for (Length x = cells.min[X]; x <= cells.max[X]; x++)
        for (Length y = cells.min[Y]; y <= cells.max[Y]; y++)
            for (Length z = cells.min[Z]; z <= cells.max[Z]; z++)
                query_bucket(collision_world, *get_bucket(collision_world, x, y, z), region);
}

void collision_world_move_body(CollisionWorld *collision_world, Body *body, Point offset) {
    for (Body *member = body; member <= body + body->slotted_count; member++) {
        member->position.xyz += offset.xyz;
        member->displacement.xyz += offset.xyz;
        member->bounds = box_translate(member->bounds, offset);
        body_each_collider (collider, collision_world, member) {
            Box hashed_cells = get_cell_range(collider->swept_box);
            collider->box = box_translate(collider->box, offset);
            collider->swept_box = box_union(collider->swept_box, collider->box);
            Box cells = get_cell_range(collider->swept_box);
            if (body_kind_is_obstacle(member->kind) && collision_world->buckets &&
                length_vector_is_nonzero((hashed_cells.min ^ cells.min) | (hashed_cells.max ^ cells.max)))
                hash_collider(collision_world, collider, &hashed_cells);
        }
    }
}

bool collision_world_is_region_empty(CollisionWorld *collision_world, Box box, const Body *ignored) {
    collision_world_query_region(collision_world, box);
    array_each (collider, &collision_world->query_results) {
        const Body *owner = collision_world_get_owner(collision_world, *collider);
        if (owner != ignored && body_is_solid(owner) && box_overlaps((*collider)->box, box)) return false;
    }
    return true;
}

SweepResult collision_world_sweep(CollisionWorld *collision_world, const Body *body, Axis axis, Length distance) {
    bool is_positive = distance > 0;
    Length wall_distance =
        is_positive ? collision_world->bounds.max[axis] - body->bounds.max[axis] : body->bounds.min[axis];
    SweepResult sweep = {.distance = MIN(ABS(distance), MAX(wall_distance, 0)),
                         .is_blocked = wall_distance <= ABS(distance)};
    collision_world->work_count += (size_t)collision_world->query_results.count * body->collider_count;
    array_each (candidate, &collision_world->query_results) {
        Body *other = collision_world_get_owner(collision_world, *candidate);
        if (!body_blocks(other, body)) continue;
        Box box = (*candidate)->box;
        body_each_collider (own_collider, collision_world, body) {
            Length gap =
                is_positive ? box.min[axis] - own_collider->box.max[axis] : own_collider->box.min[axis] - box.max[axis];
            if (gap < 0 || gap > sweep.distance || !box_overlaps_across_axis(own_collider->box, box, axis)) continue;
            /* At equal distances, the room's boundary wins, and then the body that entered the room first. */
            if (gap < sweep.distance || !sweep.is_blocked || (sweep.obstacle && other < sweep.obstacle))
                sweep = (SweepResult){.distance = gap, .is_blocked = true, .obstacle = other};
        }
    }
    return sweep;
}

SweepResult collision_world_query_and_sweep(CollisionWorld *collision_world, const Body *body, Axis axis,
                                            Length distance) {
    Point offset = {};
    offset.xyz[axis] = distance;
    collision_world_query_region(collision_world, box_union(body->bounds, box_translate(body->bounds, offset)));
    return collision_world_sweep(collision_world, body, axis, distance);
}

Body *collision_world_find_hole_under(CollisionWorld *collision_world, Box bounds) {
    Box centre = box_get_centre_at_height(bounds, 0);
    collision_world->work_count += collision_world->hole_indexes.count;
    array_each (index, &collision_world->hole_indexes) {
        Body *hole = &collision_world->bodies.items[*index];
        if (bounds.min[Y] == hole->bounds.min[Y] && box_get_horizontal_gap(centre, hole->bounds) < 0 &&
            box_get_size(bounds, X) <= box_get_size(hole->bounds, X) &&
            box_get_size(bounds, Z) <= box_get_size(hole->bounds, Z))
            return hole;
    }
    return nullptr;
}

bool direction_get_heading(Slice direction, Point *heading) {
    /* Indexed like DIRECTIONS, whose last entries ("in" and "out") have no vector. */
    static const Point HEADINGS[] = {{{0, 0, -1}}, {{1, 0, 0}},  {{0, 0, 1}},   {{-1, 0, 0}}, {{1, 0, -1}},
                                     {{1, 0, 1}},  {{-1, 0, 1}}, {{-1, 0, -1}}, {{0, 1, 0}},  {{0, -1, 0}}};
    static_assert(G_N_ELEMENTS(HEADINGS) == DIRECTION_COUNT - 2);
    const Direction *entry = direction_find(direction);
    if (!entry || entry - DIRECTIONS >= (ptrdiff_t)G_N_ELEMENTS(HEADINGS)) return false;
    *heading = HEADINGS[entry - DIRECTIONS];
    return true;
}
