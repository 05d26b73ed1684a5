#include "core/space/body_placement.h"

#include "core/space/body_properties.h"
#include "core/space/collision_world.h"
#include "core/space/spatial_properties.h"
#include "core/world/exits.h"
#include "core/world/property.h"

/* The greatest distance, in grid steps, of a placement from the preferred position. */
constexpr int MAX_SEARCH_RING_COUNT = 8;

typedef struct {
    CollisionWorld *collision_world;
    const Body *body;
    Box start;                    /* the preferred bounds */
    const Body *required_support; /* nullptr for any support */
    const Body *holder;           /* if not nullptr, no other solid body may be between `start` and the result */
} PlacementRequest;

void body_place_at(CollisionWorld *collision_world, Body *body, Box bounds) {
    collision_world_move_body(collision_world, body,
                              point_get_offset(box_get_min_corner(body->bounds), box_get_min_corner(bounds)));
    memset(body->velocity, 0, sizeof body->velocity);
    spatial_store_point(collision_world->world, body->object, NAME_position, body->position);
    body_store(collision_world, body);
}

/* Returns whether `candidate` is inside the room, unobstructed and supported. */
static bool is_valid_placement(const PlacementRequest *request, Box candidate) {
    CollisionWorld *collision_world = request->collision_world;
    Box centre = box_get_centre_at_height(candidate, candidate.min[Y]);
    bool is_supported = !candidate.min[Y] && !request->required_support;
    if (!box_is_inside(candidate, collision_world->bounds) ||
        collision_world_find_hole_under(collision_world, candidate))
        return false;
    collision_world_query_region(collision_world, candidate);
    array_each (collider, &collision_world->query_results) {
        const Body *other = collision_world_get_owner(collision_world, *collider);
        bool is_blocking = other != request->body && (body_is_solid(other) || request->body->kind != BODY_LOOSE);
        if (is_blocking && box_overlaps((*collider)->box, candidate)) return false;
        is_supported |= body_is_solid(other) && other != request->body &&
                        (!request->required_support || other == request->required_support) &&
                        (*collider)->box.max[Y] == candidate.min[Y] &&
                        box_get_horizontal_gap((*collider)->box, centre) <= 0;
    }
    if (!is_supported || !request->holder) return is_supported;
    Box line = box_union(centre, box_get_centre_at_height(request->start, candidate.max[Y]));
    collision_world_query_region(collision_world, line);
    array_each (collider, &collision_world->query_results) {
        const Body *other = collision_world_get_owner(collision_world, *collider);
        if (other != request->body && other != request->holder && body_is_solid(other) &&
            box_overlaps((*collider)->box, line))
            return false;
    }
    return true;
}

/* Sets `candidate` to the first valid placement, and returns false if there is none. Searches square rings of
 * growing size around the start, each from the centres of its sides to its corners. */
static bool find_placement(const PlacementRequest *request, Box *candidate) {
    for (int ring = 0; ring <= MAX_SEARCH_RING_COUNT; ring++) {
        for (int i = 0; i < (ring ? 8 * ring + 4 : 1); i++) {
            int side = i % 4;
            int along = (i / 4 + 1) / 2 * (i / 4 % 2 ? 1 : -1); /* 0, 1, -1, 2, -2, ... */
            int outward = side & 2 ? -ring : ring;
            Point offset = {{(side & 1 ? along : outward) * PLACEMENT_GRID_SPACING, 0,
                             (side & 1 ? outward : along) * PLACEMENT_GRID_SPACING}};
            *candidate = box_translate(request->start, offset);
            if (is_valid_placement(request, *candidate)) return true;
        }
    }
    return false;
}

/* Returns `box` moved horizontally to the centre of `target`, with its bottom at `height`. */
static Box centre_box_over(Box box, Box target, Length height) {
    return box_translate(box, (Point){{box_get_centre(target, X) - box_get_centre(box, X), height - box.min[Y],
                                       box_get_centre(target, Z) - box_get_centre(box, Z)}});
}

static Box clamp_box(Box box, Box bounds) { return box_translate(box, box_get_offset_into(box, bounds)); }

static Box snap_to_grid(Box box) {
    return box_translate(box,
                         (Point){{-(box.min[X] % PLACEMENT_GRID_SPACING), 0, -(box.min[Z] % PLACEMENT_GRID_SPACING)}});
}

/* Returns the height of the highest solid surface under `box`, or 0 for the floor. */
static Length find_ground_height(CollisionWorld *collision_world, Box box) {
    Length ground = 0;
    Box column = box;
    column.min[Y] = 0;
    collision_world_query_region(collision_world, column);
    array_each (collider, &collision_world->query_results)
        if (body_is_solid(collision_world_get_owner(collision_world, *collider)) &&
            (*collider)->box.max[Y] <= box.min[Y] && box_overlaps_across_axis((*collider)->box, box, Y))
            ground = MAX(ground, (*collider)->box.max[Y]);
    return ground;
}

/* Returns where an object that comes from the room `origin` appears: at the body of the exit that leads back, or
 * else at the foot of the wall that this exit points to, or else at the room's `entry` or centre. */
static Box find_entrance(CollisionWorld *collision_world, const Object *origin) {
    Point heading = {}, point = {};
    Object *exit;
    for (uint32_t cursor = 0; (exit = room_get_next_exit(collision_world->room, &cursor));) {
        if (!origin || exit_get_destination(collision_world->world, exit) != origin) continue;
        const Body *body = collision_world_find_body(collision_world, exit);
        if (body) return body->bounds;
        direction_get_heading(exit_get_direction(exit), &heading);
    }
    if (!point_is_zero(heading) || !spatial_parse_point(object_get_property(collision_world->room, NAME_entry), &point))
        for (Axis axis = X; axis < AXIS_COUNT; axis += HORIZONTAL_AXIS_STRIDE)
            point.xyz[axis] = box_get_centre(collision_world->bounds, axis) * (1 + heading.xyz[axis]);
    return box_from_point(point);
}

/* Gives `object` a position, without which an ordinary thing has no body, and loads its room. */
static Body *load_with_temporary_position(CollisionWorld *collision_world, World *world, Object *object) {
    spatial_store_point(world, object, NAME_position, (Point){});
    return collision_world_load_around(collision_world, world, object);
}

static void place_arrival(World *world, Object *object, Object *origin) {
    g_auto(CollisionWorld) collision_world = {};
    Body *body = load_with_temporary_position(&collision_world, world, object);
    const Body *holder = collision_world_find_body(&collision_world, origin);
    if (!body) return;
    Box anchor = holder ? holder->bounds : find_entrance(&collision_world, object_get_room(origin));
    Box start = clamp_box(centre_box_over(body->bounds, anchor, anchor.min[Y]), collision_world.bounds);
    if (body->kind != BODY_LOOSE) start = snap_to_grid(start);
    start = box_translate(start, (Point){{0, find_ground_height(&collision_world, start) - start.min[Y], 0}});
    PlacementRequest request = {.collision_world = &collision_world, .body = body, .start = start, .holder = holder};
    Box candidate;
    bool is_found = find_placement(&request, &candidate);
    body_place_at(&collision_world, body, is_found ? candidate : start);
}

void body_place_after_move(World *world, Object *object, Object *origin) {
    if (room_has_size(origin)) {
        world_set_property(world, object, NAME_position, NIL, object->zone);
        world_set_property(world, object, NAME_velocity, NIL, object->zone);
    }
    /* An object that was given a position while it was elsewhere keeps that position. */
    if (room_has_size(object->location) &&
        !spatial_parse_point(property_get_value(object_get_own_property(object, NAME_position)), &(Point){}))
        place_arrival(world, object, origin);
}

bool body_place_on_top(CollisionWorld *collision_world, Body *body, const Body *target, Box preferred) {
    Box top = target->bounds;
    Box start = centre_box_over(body->bounds, preferred, top.min[Y]);
    Point inward = box_get_offset_into(start, top);
    for (Axis axis = X; axis < AXIS_COUNT; axis += HORIZONTAL_AXIS_STRIDE)
        if (box_get_size(start, axis) > box_get_size(top, axis))
            inward.xyz[axis] = box_get_centre(top, axis) - box_get_centre(start, axis);
    inward.xyz[Y] = box_get_size(top, Y);
    PlacementRequest request = {.collision_world = collision_world,
                                .body = body,
                                .start = box_translate(start, inward),
                                .required_support = target};
    Box candidate;
    if (!find_placement(&request, &candidate)) return false;
    body_place_at(collision_world, body, candidate);
    return true;
}

bool body_place_under_ceiling(World *world, Object *object, const Body *previous) {
    g_auto(CollisionWorld) collision_world = {};
    Body *body = collision_world_load_single_body(&collision_world, world, object);
    if (!body) return false;
    Box centred = centre_box_over(body->bounds, previous->bounds, collision_world.bounds.max[Y]);
    body_place_at(&collision_world, body, clamp_box(centred, collision_world.bounds));
    body->velocity[Y] = previous->velocity[Y];
    body_store(&collision_world, body);
    return true;
}
