#include "core/space/position_description.h"

#include "core/space/collision_world.h"
#include "core/space/geometry.h"
#include "core/text/english.h"
#include "core/text/object_names.h"
#include "core/world/visibility.h"

constexpr uint32_t MAX_DESCRIBED_BODY_COUNT = 48;
constexpr uint32_t MAX_DESCRIBED_PLAYER_COUNT = 8;
constexpr uint32_t MAX_SENTENCE_COUNT = 12;

/* A body nearer than this to a wall or landmark is described as being beside it. */
constexpr Length NEARBY_DISTANCE = METRE;

/* A body nearer than this to the edge of its support is at that edge. Heights up to this are not described. */
constexpr Length EDGE_DISTANCE = METRE / 2;

/* For each axis, the names of the negative and the positive direction. */
static const char *const DIRECTION_NAMES[AXIS_COUNT][2] = {{"west", "east"}, {"down", "up"}, {"north", "south"}};

static void append_name(Buffer *out, const char *prefix, const Object *object, const Object *viewer) {
    buffer_append_string(out, prefix);
    if (object == viewer)
        buffer_append_string(out, "you");
    else
        object_names_append_definite(out, object);
}

static void append_metres(Buffer *out, Length length) {
    int tenths = (ABS(length) + METRE / 20) / (METRE / 10);
    buffer_printf(out, tenths % 10 ? "%d.%d m" : "%d m", tenths / 10, tenths % 10);
}

static bool is_visible(const Body *body) { return body->kind != BODY_VOLUME && object_is_listed(body->object); }

/* Returns the name of the side of `outer`, along `axis`, that `inner` is nearer to than `max_distance`. Returns ""
 * for neither or both. */
static const char *get_nearby_side(Box inner, Box outer, Axis axis, Length max_distance) {
    bool is_near_min = inner.min[axis] - outer.min[axis] < max_distance;
    bool is_near_max = outer.max[axis] - inner.max[axis] < max_distance;
    return is_near_min == is_near_max ? "" : DIRECTION_NAMES[axis][is_near_max];
}

static void append_room_region(Buffer *out, const CollisionWorld *collision_world, Box box) {
    const char *x_side = get_nearby_side(box, collision_world->bounds, X, NEARBY_DISTANCE);
    const char *z_side = get_nearby_side(box, collision_world->bounds, Z, NEARBY_DISTANCE);
    if (*x_side || *z_side) {
        Name outdoors = name_table_find(collision_world->world->names, SLICE("outdoors"));
        bool is_outdoors = object_is_property_true(collision_world->room, outdoors);
        if (*x_side && *z_side)
            buffer_printf(out, "in the %s%s corner", z_side, x_side);
        else
            buffer_printf(out, is_outdoors ? "at the %s%s end" : "by the %s%s wall", z_side, x_side);
        return;
    }
    Box centre = box_get_centre_at_height(box, 0);
    x_side = get_nearby_side(centre, collision_world->bounds, X, box_get_size(collision_world->bounds, X) / 3);
    z_side = get_nearby_side(centre, collision_world->bounds, Z, box_get_size(collision_world->bounds, Z) / 3);
    buffer_printf(out, *x_side || *z_side ? "toward the %s%s" : "near the middle", z_side, x_side);
}

/* Appends the edge or corner of `support` that `box` is at, if any. An edge against a wall does not count. */
static void append_support_edge(Buffer *out, const CollisionWorld *collision_world, Box box, Box support) {
    const char *sides[AXIS_COUNT] = {};
    for (Axis axis = X; axis < AXIS_COUNT; axis += HORIZONTAL_AXIS_STRIDE) {
        if (support.min[axis] <= 0) support.min[axis] = -METRE;
        if (support.max[axis] >= collision_world->bounds.max[axis]) support.max[axis] += METRE;
        sides[axis] = get_nearby_side(box, support, axis, EDGE_DISTANCE);
    }
    if (*sides[X] || *sides[Z])
        buffer_printf(out, *sides[X] && *sides[Z] ? ", at its %s%s corner" : ", at its %s%s edge", sides[Z], sides[X]);
}

static void update_best_landmark(const Body *body, const Body *other, const Body **best) {
    Length gap = box_get_horizontal_gap(body->bounds, other->bounds);
    bool is_prominent = other->kind == BODY_HOLE
                            ? other->bounds.min[Y] == body->bounds.min[Y]
                            : other->bounds.max[Y] > body->bounds.min[Y] + EDGE_DISTANCE &&
                                  (body_can_move(body) || other->bounds.max[Y] > body->bounds.max[Y]);
    if (other == body || gap >= NEARBY_DISTANCE || !is_prominent || !is_visible(other)) return;
    Length best_gap = *best ? box_get_horizontal_gap(body->bounds, (*best)->bounds) : NEARBY_DISTANCE;
    if (gap < best_gap || (gap == best_gap && other < *best)) *best = other;
}

/* Returns the nearest terrain that rises beside `body`, or hole that opens beside it, or nullptr. */
static const Body *find_landmark(CollisionWorld *collision_world, const Body *body) {
    const Body *best = nullptr;
    collision_world_query_region(collision_world, box_expand(body->bounds, NEARBY_DISTANCE));
    array_each (collider, &collision_world->query_results)
        if (collision_world_get_owner(collision_world, *collider)->kind == BODY_TERRAIN)
            update_best_landmark(body, collision_world_get_owner(collision_world, *collider), &best);
    array_each (index, &collision_world->hole_indexes)
        update_best_landmark(body, &collision_world->bodies.items[*index], &best);
    return best;
}

static void append_relative_position(Buffer *out, Box box, const Body *landmark) {
    const char *sides[AXIS_COUNT];
    for (Axis axis = X; axis < AXIS_COUNT; axis++)
        sides[axis] = box_get_gap(box, landmark->bounds, axis) < 0
                          ? ""
                          : DIRECTION_NAMES[axis][box.min[axis] > landmark->bounds.min[axis]];
    bool is_behind = !*sides[X] && sides[Z] == DIRECTION_NAMES[Z][0] && landmark->kind == BODY_TERRAIN;
    if (is_behind)
        buffer_append_string(out, "behind ");
    else if (*sides[X] || *sides[Z])
        buffer_printf(out, "just %s%s of ", sides[Z], sides[X]);
    else
        buffer_append_string(out, landmark->kind == BODY_HOLE ? "over " : "under ");
    object_names_append_definite(out, landmark->object);
    if (is_behind) buffer_append_string(out, ", on its north side");
}

void position_describe_body(Buffer *out, CollisionWorld *collision_world, const Body *body, const Object *viewer) {
    if (body->holder_offset) {
        append_name(out, "on ", (body - body->holder_offset)->object, viewer);
        return;
    }
    SweepResult support = collision_world_query_and_sweep(collision_world, body, Y, -1);
    if (support.obstacle && !support.distance && is_visible(support.obstacle)) {
        append_name(out, "on ", support.obstacle->object, viewer);
        if (body->bounds.min[Y] > EDGE_DISTANCE)
            append_support_edge(out, collision_world, body->bounds, support.obstacle->bounds);
        return;
    }
    if (body->bounds.min[Y] >= METRE / 10) {
        append_metres(out, body->bounds.min[Y]);
        buffer_append_string(out, body_can_move(body) && support.distance ? " up in the air, " : " up, ");
    }
    const Body *landmark = find_landmark(collision_world, body);
    if (landmark)
        append_relative_position(out, body->bounds, landmark);
    else
        append_room_region(out, collision_world, body->bounds);
}

/* Casting away const is safe: a collision world changes objects only in body_store, which this module never calls. */
static bool load_read_only(CollisionWorld *collision_world, const World *world, const Object *room) {
    return collision_world_load(collision_world, (World *)world, (Object *)room);
}

size_t position_describe_object(Buffer *out, const World *world, const Object *object, const Object *viewer) {
    g_auto(CollisionWorld) collision_world = {};
    const Body *body = load_read_only(&collision_world, world, object_get_room(object->location))
                           ? collision_world_find_body(&collision_world, object)
                           : nullptr;
    if (body) position_describe_body(out, &collision_world, body, viewer);
    return collision_world.work_count;
}

/* Objects whose positions have the same description, and which share a sentence. */
typedef struct {
    Buffer description;
    Objects objects;
} PositionGroup;

static bool are_few_and_distinct(const Objects *objects) {
    constexpr uint32_t MAX_NAMED_COUNT = 5;
    for (uint32_t i = 0; i < MIN(objects->count, MAX_NAMED_COUNT); i++)
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (slice_equals(object_names_get_brief(objects->items[i]),
                             object_names_get_brief(objects->items[earlier])))
                return false;
    return objects->count <= MAX_NAMED_COUNT;
}

/* Appends the capitalised names of `objects`, followed by "is" or "are". */
static void append_subject(Buffer *out, const Objects *objects, const Object *viewer) {
    size_t start_offset = out->length;
    const Object *first = objects->items[0];
    if (are_few_and_distinct(objects))
        for (uint32_t i = 0; i < objects->count; i++)
            append_name(out, english_get_list_separator(i, objects->count), objects->items[i], viewer);
    else
        object_names_append_list(out, objects);
    if (out->length > start_offset) out->data[start_offset] = g_ascii_toupper(out->data[start_offset]);
    buffer_append_string(out, first == viewer || object_names_is_plural_list(objects) ? " are " : " is ");
}

static void describe_group(PositionGroup *group, CollisionWorld *collision_world, const Body *body,
                           const Object *viewer) {
    position_describe_body(&group->description, collision_world, body, viewer);
    if (body->kind != BODY_TERRAIN || box_get_size(body->bounds, Y) <= EDGE_DISTANCE) return;
    buffer_append_string(&group->description, ", and ");
    append_metres(&group->description, box_get_size(body->bounds, Y));
    buffer_append_string(&group->description, " high");
}

/* Fills `visible` with the viewer's body and then the other visible bodies, in order of arrival, and sets `count`.
 * Returns how many were omitted because of the limits. */
static uint32_t list_visible_bodies(const CollisionWorld *collision_world, const Object *viewer, const Body **visible,
                                    uint32_t *count) {
    uint32_t omitted_count = 0, player_count = 0;
    *count = 0;
    const Body *viewer_body = viewer && viewer->location == collision_world->room
                                  ? collision_world_find_body(collision_world, viewer)
                                  : nullptr;
    if (viewer_body) visible[(*count)++] = viewer_body;
    array_each (body, &collision_world->bodies) {
        if (body == viewer_body || !is_visible(body)) continue;
        bool is_player = body->object->flags & OBJECT_PLAYER;
        player_count += is_player;
        if (*count < MAX_DESCRIBED_BODY_COUNT && (!is_player || player_count <= MAX_DESCRIBED_PLAYER_COUNT))
            visible[(*count)++] = body;
        else
            omitted_count++;
    }
    return omitted_count;
}

size_t position_describe_room(Buffer *out, const World *world, const Object *room, const Object *viewer) {
    g_auto(CollisionWorld) collision_world = {};
    if (!load_read_only(&collision_world, world, room)) return 0;
    const Body *visible[MAX_DESCRIBED_BODY_COUNT];
    PositionGroup groups[MAX_DESCRIBED_BODY_COUNT] = {};
    uint32_t count, group_count = 0;
    uint32_t omitted_count = list_visible_bodies(&collision_world, viewer, visible, &count);
    for (uint32_t i = 0; i < count; i++) {
        describe_group(&groups[group_count], &collision_world, visible[i], viewer);
        /* The viewer, if present, is alone in group 0. The search ends at the new description at the latest. */
        uint32_t group_index = i && visible[0]->object == viewer ? 1 : 0;
        while (!slice_equals(buffer_get_slice(&groups[group_index].description),
                             buffer_get_slice(&groups[group_count].description)))
            group_index++;
        array_push(&groups[group_index].objects, visible[i]->object);
        if (group_index == group_count)
            group_count++;
        else
            buffer_free(&groups[group_count].description);
    }
    for (uint32_t i = 0; i < group_count; i++) {
        if (i < MAX_SENTENCE_COUNT) {
            if (i) buffer_append_byte(out, ' ');
            append_subject(out, &groups[i].objects, viewer);
            buffer_printf(out, "%s.", buffer_get_string(&groups[i].description));
        }
        buffer_free(&groups[i].description);
        array_free(&groups[i].objects);
    }
    if (omitted_count || group_count > MAX_SENTENCE_COUNT) buffer_append_string(out, " There is more, here and there.");
    return collision_world.work_count + (size_t)count * 100;
}

static void append_size(Buffer *out, Box box, bool is_flat) {
    append_metres(out, box_get_size(box, X));
    buffer_append_string(out, is_flat ? " west to east and " : " west to east, ");
    append_metres(out, box_get_size(box, Z));
    buffer_append_string(out, " north to south");
    if (is_flat) return;
    buffer_append_string(out, " and ");
    append_metres(out, box_get_size(box, Y));
    buffer_append_string(out, " high");
}

/* Appends the offset from `viewer` to `box`: horizontally between their centres, and vertically between their
 * bottoms. */
static void append_distance(Buffer *out, Box box, Box viewer) {
    static const Axis AXIS_ORDER[] = {X, Z, Y};
    const char *separator = ": ";
    for (size_t i = 0; i < AXIS_COUNT; i++) {
        Axis axis = AXIS_ORDER[i];
        Length distance =
            axis == Y ? box.min[Y] - viewer.min[Y] : box_get_centre(box, axis) - box_get_centre(viewer, axis);
        if (ABS(distance) < METRE / 10) continue;
        buffer_append_string(out, separator);
        append_metres(out, distance);
        buffer_printf(out, " %s", DIRECTION_NAMES[axis][distance > 0]);
        separator = ", ";
    }
    if (*separator == ',') buffer_append_string(out, " from you");
}

size_t position_describe_view(Buffer *out, World *world, Object *viewer) {
    g_auto(CollisionWorld) collision_world = {};
    if (!collision_world_load(&collision_world, world, object_get_room(viewer))) return 0;
    const Body *visible[MAX_DESCRIBED_BODY_COUNT];
    uint32_t count;
    uint32_t omitted_count = list_visible_bodies(&collision_world, viewer, visible, &count);
    buffer_append_string(out, "This place is ");
    append_size(out, collision_world.bounds, false);
    buffer_append_byte(out, '.');
    for (uint32_t i = 0; i < count; i++) {
        Object *object = visible[i]->object;
        buffer_append_byte(out, '\n');
        append_subject(out, &(Objects){.items = &object, .count = 1}, viewer);
        position_describe_body(out, &collision_world, visible[i], viewer);
        if (visible[0]->object == viewer) append_distance(out, visible[i]->bounds, visible[0]->bounds);
        if (body_is_solid(visible[i]) || visible[i]->kind == BODY_HOLE) {
            buffer_append_string(out, ". It is ");
            append_size(out, visible[i]->bounds, visible[i]->kind == BODY_HOLE);
        }
        buffer_append_byte(out, '.');
    }
    if (omitted_count) buffer_printf(out, "\nThere are %u more.", omitted_count);
    return collision_world.work_count + (size_t)count * 100;
}
