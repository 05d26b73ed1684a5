#include "core/space/body_properties.h"

#include "core/space/geometry.h"
#include "core/space/spatial_properties.h"
#include "core/world/exits.h"
#include "core/world/property.h"
#include "core/world/table.h"

/* The values, borrowed, of an object's properties from NAME_position to NAME_slots. */
typedef struct {
    Value values[NAME_slots - NAME_position + 1];
} BodyProperties;

#define BODY_PROPERTY(properties, name) ((properties)->values[NAME_##name - NAME_position])

#define IS_BODY_PROPERTY(name) (NAME_##name > NAME_position && NAME_##name < NAME_slots)
static_assert(IS_BODY_PROPERTY(velocity) && IS_BODY_PROPERTY(shape) && IS_BODY_PROPERTY(mass) &&
                  IS_BODY_PROPERTY(friction) && IS_BODY_PROPERTY(bounce) && IS_BODY_PROPERTY(gravity_scale) &&
                  IS_BODY_PROPERTY(axis_lock) && IS_BODY_PROPERTY(is_static) && IS_BODY_PROPERTY(is_rigid) &&
                  IS_BODY_PROPERTY(fixed),
              "BodyProperties must cover every name that is read from it");

/* Width, height and depth, in centimetres, of a body with no `shape`. */
static const Length DEFAULT_SIZES_CM[BODY_KIND_COUNT][AXIS_COUNT] = {
    [BODY_TERRAIN] = {100, 100, 100}, [BODY_RIGID] = {100, 100, 100}, [BODY_BEING] = {50, 180, 50},
    [BODY_LOOSE] = {20, 20, 20},      [BODY_FIXTURE] = {50, 50, 50},  [BODY_VOLUME] = {100, 100, 100},
    [BODY_HOLE] = {200, 0, 200},
};
static const double DEFAULT_MASSES_KG[BODY_KIND_COUNT] = {[BODY_RIGID] = 10, [BODY_BEING] = 70, [BODY_LOOSE] = 1};

/* An object's properties are sorted by Name, so one short scan of each prototype finds all of them. */
static void collect_properties(const Object *object, BodyProperties *properties) {
    for (size_t i = 0; i < G_N_ELEMENTS(properties->values); i++) properties->values[i] = NIL;
    for (const Object *ancestor = object; ancestor; ancestor = ancestor->prototype) {
        for (uint32_t i = 0; i < ancestor->property_count && ancestor->properties[i].name <= NAME_slots; i++) {
            Name name = ancestor->properties[i].name;
            if (name >= NAME_position && !properties->values[name - NAME_position].type)
                properties->values[name - NAME_position] = property_get_value(&ancestor->properties[i]);
        }
    }
    /* A door's `position` applies only to the room of its near side. */
    if (object->flags & OBJECT_FAR_SIDE) BODY_PROPERTY(properties, position) = NIL;
}

static BodyKind classify_body(const Object *object, const BodyProperties *properties) {
    if (object->flags & OBJECT_BEING) return BODY_BEING;
    if (object->flags & OBJECT_EXIT && slice_equals_string(exit_get_direction(object), "down")) return BODY_HOLE;
    if (object->flags & OBJECT_ENTITY) return BODY_VOLUME;
    if (value_is_true(BODY_PROPERTY(properties, is_static))) return BODY_TERRAIN;
    if (object->flags & (OBJECT_PART | OBJECT_ROOM)) return BODY_FIXTURE;
    if (value_is_true(BODY_PROPERTY(properties, is_rigid))) return BODY_RIGID;
    return value_is_true(BODY_PROPERTY(properties, fixed)) ? BODY_FIXTURE : BODY_LOOSE;
}

static void load_motion_properties(Body *body, const BodyProperties *properties) {
    body->mass = spatial_parse_number(NAME_mass, BODY_PROPERTY(properties, mass), DEFAULT_MASSES_KG[body->kind]);
    body->friction = spatial_parse_number(NAME_friction, BODY_PROPERTY(properties, friction), 0.5);
    body->bounce = spatial_parse_number(NAME_bounce, BODY_PROPERTY(properties, bounce), 0);
    if (!body_can_move(body)) return;
    body->gravity_scale = spatial_parse_number(NAME_gravity_scale, BODY_PROPERTY(properties, gravity_scale), 1);
    if (BODY_PROPERTY(properties, axis_lock).type)
        body->locked_axes_mask = (uint8_t)spatial_parse_axes(BODY_PROPERTY(properties, axis_lock));
    spatial_parse_vector(BODY_PROPERTY(properties, velocity), MAX_SPEED_METRES_PER_SECOND, body->velocity);
}

/* Appends a body and its colliders. If `position` is nullptr, the body stands at the centre of the floor. */
static void add_body(CollisionWorld *collision_world, Object *object, BodyKind kind, const BodyProperties *properties,
                     const Point *position) {
    Box boxes[MAX_SHAPE_BOX_COUNT];
    uint32_t box_count = spatial_parse_shape(BODY_PROPERTY(properties, shape), boxes);
    if (!box_count) {
        const Length *size = DEFAULT_SIZES_CM[kind];
        boxes[box_count++] = (Box){.max = {size[X] * CENTIMETRE, size[Y] * CENTIMETRE, size[Z] * CENTIMETRE}};
    }
    array_push(&collision_world->bodies, (Body){.object = object,
                                                .kind = kind,
                                                .first_collider = collision_world->colliders.count,
                                                .collider_count = box_count});
    Body *body = &collision_world->bodies.items[collision_world->bodies.count - 1];
    body->position = position ? *position
                              : (Point){{box_get_centre(collision_world->bounds, X) - box_get_centre(boxes[0], X), 0,
                                         box_get_centre(collision_world->bounds, Z) - box_get_centre(boxes[0], Z)}};
    for (uint32_t i = 0; i < box_count; i++) {
        Box box = box_translate(boxes[i], body->position);
        if (kind == BODY_HOLE) box.max[Y] = box.min[Y] + 1;
        body->bounds = i ? box_union(body->bounds, box) : box;
        array_push(&collision_world->colliders,
                   (Collider){.box = box, .swept_box = box, .body_index = collision_world->bodies.count - 1});
    }
    load_motion_properties(body, properties);
}

/* Appends a body for each child of `object` that `slots` names. The body of `object` must be the last one added. */
static void add_slotted_bodies(CollisionWorld *collision_world, const Object *object, const Table *slots) {
    uint32_t holder_index = collision_world->bodies.count - 1;
    contents_each (child, object) {
        Point corner;
        collision_world->work_count += 8;
        if (!spatial_parse_point(table_get(slots, table_key_from_text(object_get_text(child, NAME_name))), &corner))
            continue;
        BodyProperties properties;
        collect_properties(child, &properties);
        Body *holder = &collision_world->bodies.items[holder_index]; /* valid until add_body grows the array */
        uint32_t holder_offset = ++holder->slotted_count;
        corner.xyz += holder->position.xyz;
        BodyKind kind = child->flags & OBJECT_ENTITY ? BODY_VOLUME : BODY_FIXTURE;
        add_body(collision_world, child, kind, &properties, &corner);
        collision_world->bodies.items[collision_world->bodies.count - 1].holder_offset = holder_offset;
    }
}

void body_load(CollisionWorld *collision_world, Object *object) {
    BodyProperties properties;
    Point position;
    collect_properties(object, &properties);
    collision_world->work_count += 20;
    BodyKind kind = classify_body(object, &properties);
    bool has_position = spatial_parse_point(BODY_PROPERTY(&properties, position), &position);
    if (!has_position && !body_kind_is_obstacle(kind) && kind != BODY_HOLE) return;
    add_body(collision_world, object, kind, &properties, has_position ? &position : nullptr);
    if (BODY_PROPERTY(&properties, slots).type == VALUE_TABLE)
        add_slotted_bodies(collision_world, object, BODY_PROPERTY(&properties, slots).as.table);
}

void body_store(const CollisionWorld *collision_world, Body *body) {
    Object *object = body->object;
    if (!point_is_zero(body->displacement))
        spatial_store_point(collision_world->world, object, NAME_position, body->position);
    if (body->velocity[X] != 0 || body->velocity[Y] != 0 || body->velocity[Z] != 0) {
        spatial_store_vector(collision_world->world, object, NAME_velocity, body->velocity);
        return;
    }
    /* Removing the object's own velocity would expose an inherited one, so zero is stored in that case. */
    bool inherits_velocity = object_get_property(object->prototype, NAME_velocity).type != VALUE_NIL;
    world_set_property(collision_world->world, object, NAME_velocity,
                       inherits_velocity ? spatial_make_point_value((Point){}) : NIL, object->zone);
}
