/* Table patches: after random writes and rollbacks inside large tables, the saved rows must restore an equal table,
 * and must be much smaller than the table. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/world/property.h"
#include "core/world/serialization.h"
#include "core/world/table.h"
#include "core/world/value_pack.h"
#include "core/world/world.h"
#include "saved_rows.h"

constexpr int RECORD_COUNT = 100;
constexpr int TURN_COUNT = 600;
constexpr int ZONE_COUNT = 3;

typedef struct {
    World *world;
    Name name;
    GHashTable *saved_rows; /* see saved_rows.h */
    GRand *random;
} Fixture;

static Object *get_table_owner(const World *world) { return world_get_object(world, VARIABLES_OBJECT_ID); }
static int get_random_below(const Fixture *fixture, int upper_bound) {
    return g_rand_int_range(fixture->random, 0, upper_bound);
}

static Value make_record(int64_t number) {
    Value inner[] = {value_from_integer(number)},
          fields[] = {value_new_text(SLICE("text")), value_from_table(table_new_list(inner, 1))};
    return value_from_table(table_new_list(fields, G_N_ELEMENTS(fields)));
}

static Value make_record_list(int record_count) {
    Table *list = table_new();
    for (int i = 0; i < record_count; i++) table_append_item(list, make_record(i));
    return value_from_table(list);
}

/* Returns the size of the change set in bytes. */
static size_t save_changes(Fixture *fixture) {
    g_auto(Buffer) rows = {};
    world_flush_changes(fixture->world, &rows);
    saved_rows_apply(fixture->saved_rows, buffer_get_slice(&rows));
    return rows.length;
}

static World *restore_world(const Fixture *fixture) {
    World *world = world_new();
    for (RowKind kind = ROW_OBJECT; kind <= ROW_PROPERTY; kind++) {
        g_autoptr(GArray) rows = saved_rows_get_by_kind(fixture->saved_rows, kind);
        for (guint i = 0; i < rows->len; i++) assert_true(world_restore_row(world, &g_array_index(rows, Row, i)));
    }
    assert_true(world_finish_restore(world));
    return world;
}

static void pack_state(World *world, Buffer *out) {
    value_pack(out, object_get_property(get_table_owner(world), name_table_find(world->names, SLICE("records"))));
    for (int zone = 0; zone < ZONE_COUNT; zone++) pack_signed(out, world_get_zone_usage(world, (Zone)zone)->used_bytes);
}

/* Asserts that the saved rows restore the live state. If `replace_world` is true, the restored world replaces the
 * live one. */
static void assert_restore_matches(Fixture *fixture, bool replace_world) {
    World *copy = restore_world(fixture);
    g_auto(Buffer) live = {};
    g_auto(Buffer) restored = {};
    pack_state(fixture->world, &live);
    pack_state(copy, &restored);
    assert_true(slice_equals(buffer_get_slice(&live), buffer_get_slice(&restored)));
    world_free(replace_world ? fixture->world : copy);
    if (replace_world) fixture->world = copy;
    fixture->name = name_table_intern(fixture->world->names, SLICE("records"));
}

static void write_random_entry(Fixture *fixture) {
    Table *table = object_get_own_table(get_table_owner(fixture->world), fixture->name);
    Zone quota_zone = (Zone)get_random_below(fixture, ZONE_COUNT);
    if (!table || !get_random_below(fixture, 150)) {
        world_set_property(fixture->world, get_table_owner(fixture->world), fixture->name,
                           get_random_below(fixture, 4) ? make_record_list(RECORD_COUNT) : NIL, quota_zone);
        return;
    }
    int64_t key =
        get_random_below(fixture, 4) ? 1 + get_random_below(fixture, 3) : table->length + get_random_below(fixture, 2);
    for (Table *inner; get_random_below(fixture, 3) && (inner = value_as_table(table_get_item(table, key)));
         key = 1 + get_random_below(fixture, 3))
        table = inner;
    int kind = get_random_below(fixture, 100);
    Value value = kind < 20   ? NIL
                  : kind < 50 ? value_from_integer(kind)
                  : kind < 99 ? make_record(kind)
                              : make_record_list(20);
    world_set_table_entry(fixture->world, table, value_from_integer(key), value, quota_zone);
}

static Fixture make_fixture() {
    Fixture fixture = {.world = world_new(), .saved_rows = saved_rows_new(), .random = g_rand_new_with_seed(1)};
    world_finish_restore(fixture.world);
    fixture.name = name_table_intern(fixture.world->names, SLICE("records"));
    return fixture;
}

static void clear_fixture(Fixture *fixture) {
    world_free(fixture->world);
    g_hash_table_destroy(fixture->saved_rows);
    g_rand_free(fixture->random);
}

static void test_saved_patches_restore_the_table(void **) {
    Fixture fixture = make_fixture();
    guint max_row_count = 0;
    for (int turn = 0; turn < TURN_COUNT; turn++) {
        for (int savepoint_count = 1 + get_random_below(&fixture, 3); savepoint_count; savepoint_count--) {
            Savepoint savepoint = undo_log_open_savepoint(&fixture.world->undo);
            for (int write_count = get_random_below(&fixture, 4); write_count; write_count--)
                write_random_entry(&fixture);
            if (get_random_below(&fixture, 3))
                undo_log_release_savepoint(&fixture.world->undo);
            else
                undo_log_roll_back(&fixture.world->undo, savepoint);
        }
        save_changes(&fixture);
        max_row_count = MAX(max_row_count, g_hash_table_size(fixture.saved_rows));
        assert_restore_matches(&fixture, !get_random_below(&fixture, 10));
    }
    assert_in_range(max_row_count, 20, 100);
    clear_fixture(&fixture);
}

static void test_patches_are_small_and_deleted_with_their_table(void **) {
    Fixture fixture = make_fixture();
    save_changes(&fixture);
    guint initial_row_count = g_hash_table_size(fixture.saved_rows);
    Value list = make_record_list(20 * RECORD_COUNT);
    world_set_property(fixture.world, get_table_owner(fixture.world), fixture.name, list, ZONE_NONE);
    size_t full_save_bytes = save_changes(&fixture), total_patch_bytes = 0;
    for (int turn = 1; turn <= TURN_COUNT; turn++) {
        world_set_table_entry(fixture.world, table_get_item(list.as.table, turn).as.table, value_from_integer(1), NIL,
                              ZONE_NONE);
        total_patch_bytes += save_changes(&fixture);
    }
    assert_true(total_patch_bytes / TURN_COUNT < full_save_bytes / 100);
    assert_restore_matches(&fixture, true);
    world_set_property(fixture.world, get_table_owner(fixture.world), fixture.name, NIL, ZONE_NONE);
    save_changes(&fixture);
    assert_int_equal(g_hash_table_size(fixture.saved_rows), initial_row_count);
    clear_fixture(&fixture);
}

int main() {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_saved_patches_restore_the_table),
                                       cmocka_unit_test(test_patches_are_small_and_deleted_with_their_table)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
