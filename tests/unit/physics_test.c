/* Property tests of the physics and the projection on random rooms, and a test of the explored-room bitmap. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/space/collision_world.h"
#include "core/space/explored_rooms.h"
#include "core/space/geometry.h"
#include "core/space/physics.h"
#include "core/space/projection.h"
#include "core/space/spatial_properties.h"
#include "core/world/containment.h"
#include "core/world/dirty_tracking.h"
#include "core/world/lifecycle.h"
#include "core/world/property.h"
#include "core/world/serialization.h"
#include "core/world/world.h"

constexpr guint32 SEED_COUNT = 40;
constexpr int BODY_COUNT = 30;
constexpr int MAX_STEP_COUNT = 1200;

typedef struct {
    World *world;
    Object *room;
    GRand *random;
} RoomFixture;

static void set_vector(const RoomFixture *fixture, Object *object, Name name, double x, double y, double z) {
    spatial_store_vector(fixture->world, object, name, (double[]){x, y, z});
}

static RoomFixture fixture_new(guint32 seed) {
    RoomFixture fixture = {.world = world_new(), .random = g_rand_new_with_seed(seed)};
    world_finish_restore(fixture.world);
    fixture.room = world_create_object(fixture.world, nullptr, ZONE_NONE, OBJECT_ROOM);
    set_vector(&fixture, fixture.room, NAME_size, 16, 12, 8);
    return fixture;
}

static void fixture_clear(RoomFixture *fixture) {
    world_free(fixture->world);
    g_rand_free(fixture->random);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RoomFixture, fixture_clear)

static double get_random_number(const RoomFixture *fixture, double min_value, double max_value) {
    return g_rand_double_range(fixture->random, min_value, max_value);
}

static Object *add_body(const RoomFixture *fixture, Name kind) {
    Object *object = world_create_object(fixture->world, nullptr, ZONE_NONE, 0);
    world_set_property(fixture->world, object, kind, value_from_boolean(true), ZONE_NONE);
    world_move_object(fixture->world, object, fixture->room);
    return object;
}

/* Adds each body in its own 2 m cell, in the west half of the room. */
static void add_random_bodies(const RoomFixture *fixture, double max_speed) {
    for (int i = 0; i < BODY_COUNT; i++) {
        int east = i % 4, south = i / 4 % 4, up = i / 16 * 2 + i % 2;
        Object *body = add_body(fixture, i % 7 ? NAME_is_rigid : NAME_is_static);
        set_vector(fixture, body, NAME_position, 2 * east, 2 * up, 2 * south);
        set_vector(fixture, body, NAME_shape, get_random_number(fixture, 0.01, 2), get_random_number(fixture, 0.01, 2),
                   get_random_number(fixture, 0.01, 2));
        set_vector(fixture, body, NAME_velocity, get_random_number(fixture, -max_speed, max_speed),
                   get_random_number(fixture, -max_speed, max_speed),
                   get_random_number(fixture, -max_speed, max_speed));
        world_set_property(fixture->world, body, NAME_mass, value_from_float(get_random_number(fixture, 0.1, 500)),
                           ZONE_NONE);
        world_set_property(fixture->world, body, NAME_bounce, value_from_float(get_random_number(fixture, 0, 0.7)),
                           ZONE_NONE);
    }
}

static PhysicsStatus run_step(const RoomFixture *fixture) {
    g_auto(CollisionWorld) collision_world = {};
    Contacts contacts = {};
    assert_true(collision_world_load(&collision_world, fixture->world, fixture->room));
    PhysicsStatus status = physics_step(&collision_world, &contacts);
    array_free(&contacts);
    return status;
}

static void assert_bodies_disjoint_and_in_bounds(const RoomFixture *fixture, Length max_x) {
    g_auto(CollisionWorld) collision_world = {};
    collision_world_load(&collision_world, fixture->world, fixture->room);
    array_each (body, &collision_world.bodies) {
        assert_true(box_is_inside(body->bounds, collision_world.bounds));
        assert_true(body->kind == BODY_TERRAIN || body->bounds.max[X] <= max_x);
        for (const Body *other = collision_world.bodies.items; other < body; other++)
            assert_false(box_overlaps(body->bounds, other->bounds));
    }
}

static void test_bodies_come_to_rest_without_overlap_or_tunnelling(void **) {
    for (guint32 seed = 0; seed < SEED_COUNT; seed++) {
        g_auto(RoomFixture) fixture = fixture_new(seed);
        add_random_bodies(&fixture, seed % 2 ? MAX_SPEED_METRES_PER_SECOND : 5);
        Object *wall = add_body(&fixture, NAME_is_static);
        set_vector(&fixture, wall, NAME_position, 8, 0, 0);
        set_vector(&fixture, wall, NAME_shape, 0, 12, 8);
        for (int step_count = 0; run_step(&fixture) != PHYSICS_AT_REST; step_count++) {
            assert_in_range(step_count, 0, MAX_STEP_COUNT);
            assert_bodies_disjoint_and_in_bounds(&fixture, 8 * METRE);
        }
        g_auto(Buffer) rows = {};
        world_flush_changes(fixture.world, &rows);
        assert_int_equal(run_step(&fixture), PHYSICS_AT_REST);
        assert_false(world_has_changes(fixture.world));
    }
}

/* Returns the height, in metres, of the sprite's surface at the pixel (`x`, `y`), or -1 if the sprite does not cover
 * that pixel. A higher surface is nearer to the viewer, and must be painted later. */
static double get_surface_height(const Sprite *sprite, double x, double y) {
    Rectangle area = sprite->area;
    if (x <= area.x || x >= area.x + area.width || y <= area.y || y >= area.y + area.height) return -1;
    return length_to_metres(sprite->box.max[Y]) - MAX(y - area.y - sprite->top_face_height, 0) / 16;
}

static void test_nearest_box_is_painted_last(void **) {
    for (guint32 seed = 0; seed < SEED_COUNT; seed++) {
        g_auto(RoomFixture) fixture = fixture_new(seed);
        g_auto(DrawList) list = {};
        add_random_bodies(&fixture, 1);
        assert_true(draw_list_build(&list, fixture.world, fixture.room));
        assert_int_equal(list.sprites.count, BODY_COUNT);
        for (int sample = 0; sample < 500; sample++) {
            double x = get_random_number(&fixture, 0, 8 * 16), y = get_random_number(&fixture, -8 * 16, 8 * 16),
                   max_height = 0;
            array_each (sprite, &list.sprites) {
                double height = get_surface_height(sprite, x, y);
                assert_true(height < 0 || height >= max_height);
                max_height = MAX(max_height, height);
            }
        }
    }
}

static void test_only_an_unexplored_room_causes_a_small_write(void **) {
    constexpr int ROOM_COUNT = 1000;
    constexpr int MAX_CHANGE_BYTES = 200;
    g_auto(RoomFixture) fixture = fixture_new(0);
    Object *player = world_create_object(fixture.world, nullptr, ZONE_NONE, OBJECT_PLAYER), *rooms[ROOM_COUNT];
    g_auto(Buffer) rows = {};
    for (int i = 0; i < ROOM_COUNT; i++) rooms[i] = world_create_object(fixture.world, nullptr, ZONE_NONE, OBJECT_ROOM);
    world_flush_changes(fixture.world, &rows);
    for (int i = 0; i < ROOM_COUNT; i++) {
        assert_false(explored_rooms_contains(fixture.world, player, rooms[i]));
        explored_rooms_add(fixture.world, player, rooms[i]);
        rows.length = 0;
        world_flush_changes(fixture.world, &rows);
        assert_in_range(rows.length, 1, MAX_CHANGE_BYTES);
    }
    for (int i = 0; i < ROOM_COUNT; i++) {
        assert_true(explored_rooms_contains(fixture.world, player, rooms[i]));
        explored_rooms_add(fixture.world, player, rooms[i]);
    }
    assert_false(world_has_changes(fixture.world));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_bodies_come_to_rest_without_overlap_or_tunnelling),
        cmocka_unit_test(test_nearest_box_is_painted_last),
        cmocka_unit_test(test_only_an_unexplored_room_causes_a_small_write),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
