#include "core/space/pathfinding.h"

#include <assert.h>

#include "core/space/body_placement.h"
#include "core/space/collision_world.h"
#include "core/space/spatial_properties.h"
#include "core/space/trigger_volumes.h"

/* The highest step, up or down, that a being takes without climbing. */
constexpr Length MAX_STEP_HEIGHT = 50 * CENTIMETRE;

/* The largest horizontal gap across which a being can act on a body. */
constexpr Length MAX_REACH_DISTANCE = METRE;

constexpr uint32_t MAX_NODE_COUNT = 4000;

/* Once an acceptable node is found, the search adds about this many more to look for a better score. */
constexpr uint32_t EXTRA_NODE_COUNT = 150;

/* The range of a node's score. Lower is better. */
constexpr Length SCORE_BEST = 0;
constexpr Length SCORE_REJECTED = INT32_MAX;

/* A position that the being can walk to. */
typedef struct {
    Box box;               /* the being's bounds there */
    uint32_t parent_index; /* node 0 is the start */
} PathNode;

typedef struct PathSearch PathSearch;

/* A greedy best-first search over the placement grid. */
struct PathSearch {
    CollisionWorld *collision_world;
    Body *being;
    Length (*score_position)(PathSearch *search, Box bounds); /* rates `bounds` as a destination */
    Box goal;                                                 /* the nodes nearest to this box are expanded first */
    const Body *target;                                       /* may be nullptr */
    Point push_heading;                                       /* for walk_into_reach */
    Length height;    /* the maximum climb for walk_and_climb_onto; the starting height for walk_off_edge */
    Box final_bounds; /* set by `score_position`: where the being moves after it reaches the best node */
    Array(PathNode) nodes;
    GHashTable *visited;   /* the position keys of `nodes` */
    GSequence *open_queue; /* indexes of the nodes not yet expanded, nearest first */
};

/* Returns `from` moved horizontally to the next grid line. `direction` is 0 for south, 1 for east, 2 for north and 3
 * for west. */
static Box get_neighbour(Box from, int direction) {
    Axis axis = direction & 1 ? X : Z;
    Length grid_line = direction & 2 ? (from.min[axis] + PLACEMENT_GRID_SPACING - 1) / PLACEMENT_GRID_SPACING - 1
                                     : from.min[axis] / PLACEMENT_GRID_SPACING + 1;
    Point offset = {};
    offset.xyz[axis] = grid_line * PLACEMENT_GRID_SPACING - from.min[axis];
    return box_translate(from, offset);
}

typedef enum : uint8_t { STEP_SUPPORTED, STEP_UNSUPPORTED, STEP_BLOCKED } StepResult;

/* Tests a step from `from` to `to`, and moves `to` onto the ground if that is within MAX_STEP_HEIGHT. */
static StepResult try_step(const PathSearch *search, Box from, Box *to) {
    CollisionWorld *collision_world = search->collision_world;
    Length foot_height = from.min[Y];
    Length ground_height = foot_height <= MAX_STEP_HEIGHT ? 0 : -1; /* -1 if no ground is in range */
    collision_world_query_region(collision_world, box_expand(box_union(from, *to), MAX_STEP_HEIGHT));
    array_each (collider, &collision_world->query_results) {
        Box box = (*collider)->box;
        if (body_is_solid(collision_world_get_owner(collision_world, *collider)) &&
            box_overlaps_across_axis(box, *to, Y) && ABS(box.max[Y] - foot_height) <= MAX_STEP_HEIGHT)
            ground_height = MAX(ground_height, box.max[Y]);
    }
    if (ground_height >= 0) *to = box_translate(*to, (Point){{0, ground_height - foot_height, 0}});
    Box path = box_union(from, *to);
    path.min[Y] = MAX(foot_height, ground_height);
    if (!box_is_inside(*to, collision_world->bounds) ||
        !collision_world_is_region_empty(collision_world, path, nullptr))
        return STEP_BLOCKED;
    return ground_height < 0 || collision_world_find_hole_under(collision_world, *to) ? STEP_UNSUPPORTED
                                                                                      : STEP_SUPPORTED;
}

/* Orders node indexes by horizontal Manhattan distance to the goal, and then by index. */
static int compare_nodes(gconstpointer left, gconstpointer right, gpointer data) {
    const PathSearch *search = data;
    int64_t distances[2];
    for (int i = 0; i < 2; i++) {
        Box box = search->nodes.items[GPOINTER_TO_UINT(i ? right : left)].box;
        distances[i] = (int64_t)MAX(box_get_gap(box, search->goal, X), 0) + MAX(box_get_gap(box, search->goal, Z), 0);
    }
    return distances[0] != distances[1] ? COMPARE(distances[0], distances[1]) : COMPARE(left, right);
}

/* Returns a key for the position of `box`, to the centimetre. GLib hashes only the low 32 bits of a key, so the base
 * is chosen to make all three axes affect them. */
static gpointer make_position_key(Box box) {
    constexpr uint64_t BASE = MAX_DISTANCE_METRES * 100 + 3;
    uint64_t key = 1;
    for (Axis axis = X; axis < AXIS_COUNT; axis++) key = key * BASE + (uint64_t)(box.min[axis] / CENTIMETRE);
    return GSIZE_TO_POINTER(key);
}

static void add_node(PathSearch *search, Box box, uint32_t parent_index) {
    if (!g_hash_table_add(search->visited, make_position_key(box))) return;
    array_push(&search->nodes, (PathNode){box, parent_index});
    g_sequence_insert_sorted(search->open_queue, GUINT_TO_POINTER(search->nodes.count - 1), compare_nodes, search);
    search->collision_world->work_count += 50;
}

static void move_to_node(PathSearch *search, uint32_t node_index) {
    const PathNode *nodes = search->nodes.items;
    for (uint32_t index = node_index; index; index = nodes[index].parent_index)
        trigger_volumes_record_path(search->collision_world, search->being,
                                    box_union(nodes[index].box, nodes[nodes[index].parent_index].box));
    body_place_at(search->collision_world, search->being, nodes[node_index].box);
}

/* Adds nodes that cross most of an open floor in a straight line along each axis, so that a long walk needs few
 * nodes. */
static void add_shortcuts(PathSearch *search) {
    CollisionWorld *collision_world = search->collision_world;
    for (Axis axis = X; axis < AXIS_COUNT; axis += HORIZONTAL_AXIS_STRIDE) {
        Box from = search->nodes.items[search->nodes.count - 1].box;
        int sign = from.min[axis] < search->goal.min[axis] ? 1 : -1;
        for (int step_count = box_get_gap(from, search->goal, axis) / PLACEMENT_GRID_SPACING - 4;
             step_count > 8 && !from.min[Y]; step_count /= 2) {
            Point offset = {};
            offset.xyz[axis] = sign * step_count * PLACEMENT_GRID_SPACING;
            Box to = box_translate(from, offset), path = box_union(from, to);
            bool is_clear = box_is_inside(to, collision_world->bounds) &&
                            collision_world_is_region_empty(collision_world, path, nullptr);
            array_each (hole, &collision_world->hole_indexes)
                is_clear = is_clear && !box_overlaps(collision_world->bodies.items[*hole].bounds, path);
            if (!is_clear) continue;
            add_node(search, to, search->nodes.count - 1);
            break;
        }
    }
}

/* Runs `search`, and moves the being to the best node. Returns false if every node was rejected. An unsupported
 * being cannot step to neighbouring nodes. */
static bool search_and_walk(PathSearch *search) {
    g_autoptr(GHashTable) visited = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GSequence) open_queue = g_sequence_new(nullptr);
    search->visited = visited;
    search->open_queue = open_queue;
    SweepResult support = collision_world_query_and_sweep(search->collision_world, search->being, Y, -1);
    Length best_score = SCORE_REJECTED;
    uint32_t best_index = 0;
    uint32_t max_node_count = MAX_NODE_COUNT;
    add_node(search, search->being->bounds, 0);
    assert(search->nodes.items);
    add_shortcuts(search);
    while (best_score != SCORE_BEST && !g_sequence_is_empty(open_queue) &&
           !collision_world_is_over_work_limit(search->collision_world)) {
        uint32_t index = GPOINTER_TO_UINT(g_sequence_get(g_sequence_get_begin_iter(open_queue)));
        g_sequence_remove(g_sequence_get_begin_iter(open_queue));
        Box from = search->nodes.items[index].box;
        Length score = search->score_position(search, from);
        if (score < best_score) best_index = index;
        if (score != SCORE_REJECTED) max_node_count = MIN(max_node_count, search->nodes.count + EXTRA_NODE_COUNT);
        best_score = MIN(best_score, score);
        for (int direction = 0; direction < 4 && !support.distance && search->nodes.count < max_node_count;
             direction++) {
            Box to = get_neighbour(from, direction);
            if (!g_hash_table_contains(visited, make_position_key(to)) && try_step(search, from, &to) == STEP_SUPPORTED)
                add_node(search, to, index);
        }
    }
    if (best_index) move_to_node(search, best_index);
    array_free(&search->nodes);
    return best_score != SCORE_REJECTED;
}

/* Returns whether a horizontal line from `bounds` to the target is free of solids, at the height of the target's top
 * or centre, clamped to the being's own height. */
static bool has_clear_reach(const PathSearch *search, Box bounds) {
    Box target = search->goal, reach_line = {};
    for (Axis axis = X; axis < AXIS_COUNT; axis += HORIZONTAL_AXIS_STRIDE) {
        Length from = box_get_centre(bounds, axis), to = CLAMP(from, target.min[axis], target.max[axis]);
        reach_line.min[axis] = MIN(from, to);
        reach_line.max[axis] = MAX(from, to);
    }
    const Length heights[] = {target.max[Y], box_get_centre(target, Y)};
    const Body *holder = search->target - search->target->holder_offset;
    for (size_t i = 0; i < G_N_ELEMENTS(heights); i++) {
        reach_line.max[Y] = CLAMP(heights[i], bounds.min[Y] + 1, bounds.max[Y]);
        reach_line.min[Y] = reach_line.max[Y] - 1;
        if (collision_world_is_region_empty(search->collision_world, reach_line, holder)) return true;
    }
    return false;
}

/* Returns whether `bounds` is within the 2 m that `pushed` would cross if it moved along `heading`. */
static bool is_in_push_path(Box bounds, Box pushed, Point heading) {
    Point offset = {{heading.xyz[X] * 2 * METRE, 0, heading.xyz[Z] * 2 * METRE}};
    return !point_is_zero(offset) && box_overlaps(bounds, box_union(pushed, box_translate(pushed, offset)));
}

static Length score_reach(PathSearch *search, Box bounds) {
    Box target = search->goal;
    Length gap = box_get_horizontal_gap(bounds, target);
    if (gap > MAX_REACH_DISTANCE || target.min[Y] >= bounds.max[Y] || target.max[Y] < bounds.min[Y] - MAX_STEP_HEIGHT ||
        is_in_push_path(bounds, target, search->push_heading) || !has_clear_reach(search, bounds))
        return SCORE_REJECTED;
    Point opposite_heading = point_get_offset(search->push_heading, (Point){});
    if (!point_is_zero(opposite_heading))
        return is_in_push_path(bounds, target, opposite_heading) ? SCORE_BEST : 1 + MAX(gap, 0);
    bool is_start = search->nodes.count == 1;
    return is_start || gap < PLACEMENT_GRID_SPACING ? SCORE_BEST : gap;
}

bool walk_into_reach(CollisionWorld *collision_world, Body *being, const Body *target, Point push_heading) {
    return search_and_walk(&(PathSearch){.collision_world = collision_world,
                                         .being = being,
                                         .score_position = score_reach,
                                         .goal = target->bounds,
                                         .target = target,
                                         .push_heading = push_heading});
}

static Length score_destination(PathSearch *search, Box bounds) {
    Length distance =
        MAX(ABS(box_get_centre(bounds, X) - search->goal.min[X]), ABS(box_get_centre(bounds, Z) - search->goal.min[Z]));
    return distance <= PLACEMENT_GRID_SPACING / 2 ? SCORE_BEST : SCORE_REJECTED;
}

bool walk_to_point(CollisionWorld *collision_world, Body *being, Point destination) {
    return search_and_walk(&(PathSearch){.collision_world = collision_world,
                                         .being = being,
                                         .score_position = score_destination,
                                         .goal = box_from_point(destination)});
}

static Length score_climb(PathSearch *search, Box bounds) {
    body_each_collider (collider, search->collision_world, search->target) {
        if (ABS(collider->box.max[Y] - bounds.min[Y]) > search->height ||
            box_get_horizontal_gap(bounds, collider->box) >= PLACEMENT_GRID_SPACING)
            continue;
        Box inset = box_expand(collider->box, -PLACEMENT_GRID_SPACING / 2);
        bool fits_inset =
            box_get_size(inset, X) >= box_get_size(bounds, X) && box_get_size(inset, Z) >= box_get_size(bounds, Z);
        Box top = box_translate(bounds, box_get_offset_into(bounds, fits_inset ? inset : collider->box));
        top = box_translate(top, (Point){{0, collider->box.max[Y] - top.min[Y], 0}});
        search->final_bounds = top;
        Box path = box_union(bounds, top);
        path.min[Y] = MAX(bounds.min[Y], top.min[Y]);
        if (box_is_inside(top, search->collision_world->bounds) &&
            collision_world_is_region_empty(search->collision_world, path, nullptr))
            return SCORE_BEST;
    }
    return SCORE_REJECTED;
}

bool walk_and_climb_onto(CollisionWorld *collision_world, Body *being, const Body *target, Length max_climb_height) {
    PathSearch search = {.collision_world = collision_world,
                         .being = being,
                         .score_position = score_climb,
                         .goal = target->bounds,
                         .target = target,
                         .height = max_climb_height};
    if (!search_and_walk(&search)) return false;
    body_place_at(collision_world, being, search.final_bounds);
    return true;
}

static Length score_edge(PathSearch *search, Box bounds) {
    for (int direction = 0; direction < 4; direction++) {
        search->final_bounds = get_neighbour(bounds, direction);
        StepResult result = try_step(search, bounds, &search->final_bounds);
        if (result == STEP_SUPPORTED ? search->final_bounds.min[Y] < search->height
                                     : result == STEP_UNSUPPORTED && bounds.min[Y] > MAX_STEP_HEIGHT)
            return SCORE_BEST;
    }
    return SCORE_REJECTED;
}

bool walk_off_edge(CollisionWorld *collision_world, Body *being, bool climbs_down) {
    PathSearch search = {.collision_world = collision_world,
                         .being = being,
                         .score_position = score_edge,
                         .goal = being->bounds,
                         .height = being->bounds.min[Y]};
    if (!being->bounds.min[Y] || !search_and_walk(&search)) return false;
    body_place_at(collision_world, being, search.final_bounds);
    Point drop = {};
    if (climbs_down)
        drop.xyz[Y] = -collision_world_query_and_sweep(collision_world, being, Y, -being->bounds.min[Y]).distance;
    trigger_volumes_record_path(collision_world, being, box_union(being->bounds, box_translate(being->bounds, drop)));
    body_place_at(collision_world, being, box_translate(being->bounds, drop));
    return true;
}
