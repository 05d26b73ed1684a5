/* Compares the cached exit queries with uncached searches, after random changes and rollbacks. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/world/containment.h"
#include "core/world/exits.h"
#include "core/world/inheritance.h"
#include "core/world/lifecycle.h"
#include "core/world/property.h"
#include "core/world/serialization.h"
#include "core/world/world.h"

constexpr int ROOM_COUNT = 4;
constexpr int PROTOTYPE_COUNT = 2;
constexpr int EXIT_COUNT = 9;
constexpr int CHANGE_COUNT = 20000;

static const char *const DIRECTION_WORDS[] = {"east", "west", "e", "hatch"};

typedef struct {
    World *world;
    GRand *random;
    ObjectId rooms[ROOM_COUNT], exits[EXIT_COUNT];
    Object *prototypes[PROTOTYPE_COUNT];
} Fixture;

static int get_random_below(Fixture *fixture, int upper_bound) {
    return g_rand_int_range(fixture->random, 0, upper_bound);
}

static Object *get_existing_object(const Fixture *fixture, ObjectId id) {
    Object *object = world_get_object(fixture->world, id);
    return object_exists(object) ? object : nullptr;
}

static void destroy_or_revive(Fixture *fixture, ObjectId id, Object *prototype, unsigned flags) {
    Object *object = get_existing_object(fixture, id);
    while (object && object_get_contents(object)->first)
        world_move_object(fixture->world, object_get_contents(object)->first, nullptr);
    if (object)
        world_destroy_object(fixture->world, object);
    else
        world_revive_object(fixture->world, id, prototype, ZONE_NONE, flags);
}

static void apply_random_change(Fixture *fixture) {
    World *world = fixture->world;
    ObjectId room = fixture->rooms[get_random_below(fixture, ROOM_COUNT)],
             id = fixture->exits[get_random_below(fixture, EXIT_COUNT)];
    Object *exit = get_existing_object(fixture, id),
           *prototype = fixture->prototypes[get_random_below(fixture, PROTOTYPE_COUNT)];
    Object *modified_object = exit && get_random_below(fixture, 4) ? exit : prototype;
    int operation = get_random_below(fixture, 16);
    if (operation < 4)
        world_set_property(world, modified_object, NAME_to, operation ? value_from_id(room) : NIL, ZONE_NONE);
    else if (operation < 8)
        world_set_property(
            world, modified_object, NAME_direction,
            operation > 4 ? value_new_text(slice_from_string(DIRECTION_WORDS[get_random_below(fixture, 4)])) : NIL,
            ZONE_NONE);
    else if (operation == 8 || (operation > 13 && !get_existing_object(fixture, room)))
        destroy_or_revive(fixture, room, nullptr, OBJECT_ROOM);
    else if (operation == 9 || !exit)
        destroy_or_revive(fixture, id, prototype, OBJECT_EXIT | OBJECT_PART);
    else if (operation == 10)
        world_set_prototype(world, exit, prototype);
    else
        world_move_object(world, exit, get_existing_object(fixture, room));
}

static Object *search_exit(const Object *room, const char *word) {
    contents_each (exit, room)
        if (slice_equals_string(object_get_text(exit, NAME_direction), strcmp(word, "e") ? word : "east")) return exit;
    return nullptr;
}

static Object *search_return_exit(const World *world, const Object *exit) {
    const Direction *direction = direction_find(object_get_text(exit, NAME_direction));
    Object *found = nullptr;
    contents_each (candidate, exit_get_destination(world, exit))
        if (exit_get_destination(world, candidate) == exit->location &&
            (!found ||
             (direction && slice_equals_string(object_get_text(candidate, NAME_direction), direction->opposite))))
            found = candidate;
    return found;
}

/* Returns the number of exits that have a return exit. */
static int check_cached_queries(const Fixture *fixture) {
    int return_exit_count = 0;
    for (int i = 0; i < ROOM_COUNT; i++) {
        const Object *room = get_existing_object(fixture, fixture->rooms[i]);
        for (size_t word = 0; word < G_N_ELEMENTS(DIRECTION_WORDS); word++)
            assert_ptr_equal(room_find_exit(fixture->world, room, slice_from_string(DIRECTION_WORDS[word])),
                             search_exit(room, DIRECTION_WORDS[word]));
        contents_each (exit, room) {
            assert_ptr_equal(exit_find_return_exit(fixture->world, exit), search_return_exit(fixture->world, exit));
            return_exit_count += search_return_exit(fixture->world, exit) != nullptr;
        }
        const ExitCacheEntry *east = room_find_exit_entry(fixture->world, room, direction_find(SLICE("east")));
        if (east) assert_ptr_equal(east->destination, exit_get_destination(fixture->world, east->exit));
    }
    return return_exit_count;
}

static void test_exit_cache_tracks_changes_and_rollbacks(void **) {
    Fixture fixture = {.world = world_new(), .random = g_rand_new_with_seed(1)};
    World *world = fixture.world;
    world_finish_restore(world);
    for (int i = 0; i < PROTOTYPE_COUNT; i++)
        fixture.prototypes[i] = world_create_object(world, nullptr, ZONE_NONE, OBJECT_DEFINITION);
    for (int i = 0; i < ROOM_COUNT; i++)
        fixture.rooms[i] = world_create_object(world, nullptr, ZONE_NONE, OBJECT_ROOM)->id;
    for (int i = 0; i < EXIT_COUNT; i++)
        fixture.exits[i] = world_create_object(world, fixture.prototypes[0], ZONE_NONE, OBJECT_EXIT | OBJECT_PART)->id;
    int return_exit_count = 0;
    for (int i = 0; i < CHANGE_COUNT; i++) {
        Savepoint savepoint = undo_log_open_savepoint(&world->undo);
        apply_random_change(&fixture);
        return_exit_count += check_cached_queries(&fixture);
        if (get_random_below(&fixture, 4))
            undo_log_release_savepoint(&world->undo);
        else
            undo_log_roll_back(&world->undo, savepoint);
        world_collect_garbage(world);
        check_cached_queries(&fixture);
    }
    assert_true(return_exit_count > CHANGE_COUNT / 10);
    g_rand_free(fixture.random);
    world_free(world);
}

int main() {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_exit_cache_tracks_changes_and_rollbacks)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
