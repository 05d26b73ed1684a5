/* Bodies move one at a time, the lowest first, and each only as far as its path is free. Bodies therefore never
 * penetrate each other, stacks need no iterative correction, and a room of motionless bodies is exactly at rest. A
 * body's velocity is relative to its support, which carries it. */
#include "core/space/physics.h"

#include <math.h>
#include <stdlib.h>

#include "core/space/body.h"
#include "core/space/body_properties.h"
#include "core/space/collision_world.h"
#include "core/space/geometry.h"
#include "core/space/spatial_properties.h"
#include "core/space/trigger_volumes.h"

constexpr double STEP_SECONDS = PHYSICS_STEP_MS / 1000.0;

/* In metres per second. A slower impact is not reported, and a slower rebound is dropped. */
constexpr double MIN_IMPACT_SPEED = 0.5;

/* A move is applied one axis at a time, so a long move is divided to keep it near a straight line. */
constexpr Length MAX_SUBSTEP_LENGTH = METRE / 4;

/* The state of one body's step. */
typedef struct {
    CollisionWorld *collision_world;
    Contacts *contacts;
    Body *body;
    double gravity;            /* on this body, in metres per second squared */
    double initial_y_velocity; /* at the start of the step; positive is upward */
} BodyStep;

static bool is_locked(const Body *body, Axis axis) { return body->locked_axes_mask & 1U << axis; }

/* `other` is nullptr for the floor. */
static double get_combined_friction(const BodyStep *step, const Body *other) {
    return sqrt(step->body->friction * (other ? other->friction : step->collision_world->friction));
}

/* Returns what the body stood on at the start of the step, unless that has since moved vertically. `is_blocked` is
 * false if the body has no support. */
static SweepResult find_support(const BodyStep *step) {
    const CollisionWorld *collision_world = step->collision_world;
    const Body *body = step->body;
    SweepResult support = {.is_blocked = body->bounds.min[Y] <= 0};
    if (support.is_blocked) return support;
    array_each (collider, &collision_world->query_results) {
        Body *other = collision_world_get_owner(collision_world, *collider);
        if (!body_blocks(other, body) || other->displacement.xyz[Y] || (support.obstacle && support.obstacle < other))
            continue;
        Box initial_box = box_translate((*collider)->box, point_get_offset(other->displacement, (Point){}));
        body_each_collider (own_collider, collision_world, body)
            if (own_collider->box.min[Y] == initial_box.max[Y] &&
                box_overlaps_across_axis(own_collider->box, initial_box, Y))
                support = (SweepResult){.distance = 0, .is_blocked = true, .obstacle = other};
    }
    return support;
}

/* Returns whether `body` must move out of `other` if they overlap. Of two rigid bodies, the higher moves, and then
 * the later. */
static bool must_move_out_of(const Body *body, const Body *other) {
    if (other == body || !body_is_solid(other)) return false;
    if (other->kind == BODY_TERRAIN || body->kind == BODY_BEING) return true;
    int order = COMPARE(body->bounds.min[Y], other->bounds.min[Y]);
    return body->kind == BODY_RIGID && (order ? order > 0 : body > other);
}

/* Moves the body inside the room, or upward out of the solids that it overlaps. Returns whether it moved. */
static bool resolve_penetration(const BodyStep *step) {
    CollisionWorld *collision_world = step->collision_world;
    Body *body = step->body;
    Point offset = box_get_offset_into(body->bounds, collision_world->bounds);
    Length headroom =
        is_locked(body, Y) || !point_is_zero(offset) ? 0 : collision_world->bounds.max[Y] - body->bounds.max[Y];
    array_each (collider, &collision_world->query_results) {
        if (!must_move_out_of(body, collision_world_get_owner(collision_world, *collider))) continue;
        body_each_collider (own_collider, collision_world, body) {
            Length rise = (*collider)->box.max[Y] - own_collider->box.min[Y];
            if (rise <= headroom && box_overlaps(own_collider->box, (*collider)->box))
                offset.xyz[Y] = MAX(offset.xyz[Y], rise);
        }
    }
    if (point_is_zero(offset)) return false;
    collision_world_move_body(collision_world, body, offset);
    return true;
}

/* Reduces the horizontal speed by up to `loss`, in metres per second. Returns the previous speed. */
static double reduce_horizontal_speed(Body *body, double loss) {
    double speed = sqrt(body->velocity[X] * body->velocity[X] + body->velocity[Z] * body->velocity[Z]);
    double scale = speed > loss ? (speed - loss) / speed : 0;
    body->velocity[X] *= scale;
    body->velocity[Z] *= scale;
    return speed;
}

/* Updates the velocity of a supported body, and returns its move for this step. `support` is nullptr for the floor.
 * The integration is exact for constant deceleration. */
static Point integrate_slide(const BodyStep *step, const Body *support) {
    Body *body = step->body;
    double deceleration = get_combined_friction(step, support) * step->gravity;
    double initial_velocity[AXIS_COUNT] = {body->velocity[X], 0, body->velocity[Z]};
    double speed = reduce_horizontal_speed(body, deceleration * STEP_SECONDS);
    bool stops = speed <= deceleration * STEP_SECONDS;
    double duration_seconds = stops && speed > 0 ? speed / deceleration : STEP_SECONDS;
    Point move = {};
    body->velocity[Y] = 0;
    for (Axis axis = X; axis < AXIS_COUNT; axis += HORIZONTAL_AXIS_STRIDE) {
        move.xyz[axis] = length_from_metres((initial_velocity[axis] + body->velocity[axis]) / 2 * duration_seconds);
        /* The body stops on a whole centimetre, so that a push of one metre cannot leave it overlapping a ledge by a
         * rounding error. */
        Length end = body->position.xyz[axis] + move.xyz[axis];
        if (stops && initial_velocity[axis] != 0)
            move.xyz[axis] += (Length)lround((double)end / CENTIMETRE) * CENTIMETRE - end;
        if (support && !is_locked(body, axis)) move.xyz[axis] += support->displacement.xyz[axis];
    }
    return move;
}

/* Updates the velocity of an unsupported body, and returns its move for this step. The integration is exact for
 * constant acceleration. */
static Point integrate_flight(const BodyStep *step) {
    double *velocity = step->body->velocity;
    velocity[Y] = fmax(velocity[Y] - step->gravity * STEP_SECONDS, -MAX_SPEED_METRES_PER_SECOND);
    return (Point){{length_from_metres(velocity[X] * STEP_SECONDS),
                    length_from_metres((step->initial_y_velocity + velocity[Y]) / 2 * STEP_SECONDS),
                    length_from_metres(velocity[Z] * STEP_SECONDS)}};
}

static void add_contact(const BodyStep *step, ContactKind kind, const Body *other, double speed) {
    array_push(step->contacts, (Contact){.kind = kind,
                                         .body = step->body->object->id,
                                         .other = other ? other->object->id : 0,
                                         .speed = speed});
}

/* Applies the impulse of a collision with `other`, or with the room's boundary if `other` is nullptr. `sign` is the
 * direction of travel along `axis`, and `travelled` is the body's displacement along it in this step. */
static void resolve_collision(const BodyStep *step, Body *other, Axis axis, int sign, Length travelled) {
    Body *body = step->body;
    double *velocity = &body->velocity[axis];
    bool is_landing = axis == Y && sign < 0;
    if (axis == Y) {
        /* The speed at the point of impact, from conservation of energy. */
        double speed_squared =
            step->initial_y_velocity * step->initial_y_velocity - 2 * step->gravity * length_to_metres(travelled);
        *velocity = sign * sqrt(fmax(speed_squared, 0));
    }
    bool other_moves = other && body_can_move(other) && !is_locked(other, axis) && !(is_landing && other->is_grounded);
    double closing_speed = sign * (*velocity - (other_moves ? other->velocity[axis] : 0));
    if (closing_speed < 0 || (closing_speed == 0 && !is_landing)) return;
    double bounce = fmax(body->bounce, other ? other->bounce : step->collision_world->bounce);
    if (bounce * closing_speed < MIN_IMPACT_SPEED || body->kind == BODY_BEING) bounce = 0;
    double mass_share = other_moves ? other->mass / (other->mass + body->mass) : 1;
    double speed_change = (1 + bounce) * closing_speed;
    *velocity -= sign * speed_change * mass_share;
    if (other_moves) {
        other->velocity[axis] += sign * speed_change * (1 - mass_share);
        other->is_velocity_dirty = true;
    } else if (is_landing) {
        body->is_grounded = bounce == 0;
        double speed_loss = body->kind == BODY_BEING ? INFINITY : get_combined_friction(step, other) * speed_change;
        reduce_horizontal_speed(body, speed_loss);
    }
    if (closing_speed >= MIN_IMPACT_SPEED && travelled)
        add_contact(step, is_landing ? CONTACT_LAND : CONTACT_COLLIDE, other, closing_speed);
}

/* If the body is falling into a hole, reports that and returns true. */
static bool check_fall_through_hole(const BodyStep *step) {
    Body *body = step->body;
    bool can_fall = step->collision_world->hole_indexes.count && step->gravity > 0 && body->velocity[Y] <= 0;
    const Body *hole = can_fall ? collision_world_find_hole_under(step->collision_world, body->bounds) : nullptr;
    if (hole) add_contact(step, CONTACT_FALL, hole, -body->velocity[Y]);
    return hole;
}

/* Returns whether all of `move` can be applied at once, which is the common case. The body may slide along a
 * surface, but may not reach one. */
static bool is_path_free(const BodyStep *step, Point move) {
    CollisionWorld *collision_world = step->collision_world;
    const Body *body = step->body;
    /* Extend the move by one unit on each axis that it uses. A true vector comparison is -1. */
    move.xyz += (move.xyz < 0) - (move.xyz > 0);
    Box path = box_union(body->bounds, box_translate(body->bounds, move));
    if (!box_is_inside(path, collision_world->bounds)) return false;
    array_each (collider, &collision_world->query_results)
        if (box_overlaps((*collider)->box, path) && collision_world_get_owner(collision_world, *collider) != body)
            return false;
    const IndexArray *const lists[] = {&collision_world->hole_indexes, &collision_world->volume_indexes};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        collision_world->work_count += lists[i]->count;
        array_each (index, lists[i])
            if (box_overlaps(collision_world->bodies.items[*index].bounds, path)) return false;
    }
    return true;
}

/* Moves the body by `move` in substeps, and resolves each collision on the way. */
static void apply_move(const BodyStep *step, Point move) {
    static const Axis AXIS_ORDER[] = {X, Z, Y};
    CollisionWorld *collision_world = step->collision_world;
    Body *body = step->body;
    if (is_path_free(step, move)) {
        collision_world_move_body(collision_world, body, move);
        return;
    }
    Length max_distance = MAX(MAX(ABS(move.xyz[X]), ABS(move.xyz[Y])), ABS(move.xyz[Z]));
    for (int remaining_substep_count = 1 + max_distance / MAX_SUBSTEP_LENGTH;
         remaining_substep_count && !point_is_zero(move); remaining_substep_count--) {
        Box start = body->bounds;
        for (size_t i = 0; i < AXIS_COUNT; i++) {
            Axis axis = AXIS_ORDER[i];
            Length substep = remaining_substep_count > 1 ? move.xyz[axis] / remaining_substep_count : move.xyz[axis];
            if (!substep) continue;
            int sign = substep > 0 ? 1 : -1;
            SweepResult sweep = collision_world_sweep(collision_world, body, axis, substep);
            Point offset = {};
            offset.xyz[axis] = sign * sweep.distance;
            collision_world_move_body(collision_world, body, offset);
            move.xyz[axis] = sweep.is_blocked ? 0 : move.xyz[axis] - substep;
            if (!sweep.is_blocked) continue;
            if (axis == Y && check_fall_through_hole(step)) return;
            resolve_collision(step, sweep.obstacle, axis, sign, body->displacement.xyz[axis]);
        }
        if (collision_world->volume_indexes.count)
            trigger_volumes_record_path(collision_world, body, box_union(start, body->bounds));
        if (check_fall_through_hole(step)) return;
    }
}

static void step_body(CollisionWorld *collision_world, Body *body, Contacts *contacts) {
    Point unobstructed_move = {};
    bool is_motionless = true;
    for (Axis axis = X; axis < AXIS_COUNT; axis++) {
        body->is_velocity_dirty |= body->velocity[axis] != 0;
        if (is_locked(body, axis)) body->velocity[axis] = 0;
        is_motionless &= body->velocity[axis] == 0;
        unobstructed_move.xyz[axis] = length_from_metres(body->velocity[axis] * STEP_SECONDS);
    }
    BodyStep step = {.collision_world = collision_world,
                     .contacts = contacts,
                     .body = body,
                     .gravity = is_locked(body, Y) ? 0 : collision_world->gravity * body->gravity_scale,
                     .initial_y_velocity = body->velocity[Y]};
    /* Friction only shortens a move, and gravity only lengthens it downward. */
    Box region = box_expand(box_union(body->bounds, box_translate(body->bounds, unobstructed_move)), CENTIMETRE);
    region.min[Y] -= length_from_metres(step.gravity * STEP_SECONDS * STEP_SECONDS);
    collision_world_query_region(collision_world, region);
    if (resolve_penetration(&step) || check_fall_through_hole(&step)) return;
    SweepResult support = body->velocity[Y] > 0 ? (SweepResult){} : find_support(&step);
    body->is_grounded = support.is_blocked;
    bool is_carried = support.obstacle && !point_is_zero(support.obstacle->displacement);
    if (is_motionless && !is_carried && support.is_blocked) return;
    Point move = support.is_blocked ? integrate_slide(&step, support.obstacle) : integrate_flight(&step);
    if (is_carried) collision_world_query_region(collision_world, box_union(region, box_translate(region, move)));
    apply_move(&step, move);
}

typedef struct {
    Length height;
    uint32_t body_index;
} UpdateOrderKey;

static int compare_update_order(const void *left, const void *right) {
    const UpdateOrderKey *a = left, *b = right;
    return a->height != b->height ? COMPARE(a->height, b->height) : COMPARE(a->body_index, b->body_index);
}

/* Stores `body` if it changed, and returns whether it did. Velocities are rounded to a millimetre per second, so
 * that they reach zero. */
static bool store_if_changed(const CollisionWorld *collision_world, Body *body) {
    if (!body_can_move(body) || (!body->is_velocity_dirty && point_is_zero(body->displacement))) return false;
    for (Axis axis = X; axis < AXIS_COUNT; axis++) {
        double speed = CLAMP(body->velocity[axis], -MAX_SPEED_METRES_PER_SECOND, MAX_SPEED_METRES_PER_SECOND);
        body->velocity[axis] = (double)length_from_metres(speed / 10) / 1000;
    }
    body_store(collision_world, body);
    return true;
}

PhysicsStatus physics_step(CollisionWorld *collision_world, Contacts *contacts) {
    Array(UpdateOrderKey) update_order = {};
    bool is_sorted = true;
    for (uint32_t i = 0; i < collision_world->bodies.count; i++) {
        UpdateOrderKey key = {collision_world->bodies.items[i].bounds.min[Y], i};
        if (!body_can_move(&collision_world->bodies.items[i])) continue;
        is_sorted =
            is_sorted && (!update_order.count || update_order.items[update_order.count - 1].height <= key.height);
        array_push(&update_order, key);
    }
    if (!is_sorted) array_sort(&update_order, compare_update_order);
    array_each (key, &update_order)
        if (!collision_world_is_over_work_limit(collision_world))
            step_body(collision_world, &collision_world->bodies.items[key->body_index], contacts);
    array_free(&update_order);
    trigger_volumes_update(collision_world, contacts);
    bool is_moving = false;
    array_each (body, &collision_world->bodies) is_moving |= store_if_changed(collision_world, body);
    if (collision_world_is_over_work_limit(collision_world)) return PHYSICS_WORK_LIMIT_EXCEEDED;
    return is_moving ? PHYSICS_MOVING : PHYSICS_AT_REST;
}
