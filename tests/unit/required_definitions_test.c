/* Tests the report of names that the engine requires and a catalog lacks. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/catalog/catalog.h"
#include "core/catalog/required_definitions.h"
#include "core/signal/verb.h"
#include "core/world/lifecycle.h"
#include "core/world/property.h"
#include "core/world/world.h"

static void test_only_undeclared_names_are_reported(void **) {
    World *world = world_new();
    Catalog *catalog = catalog_new(world);
    verb_table_add(&catalog->verbs, verb_new(world, SLICE("login")));
    verb_table_build_index(&catalog->verbs);
    Object *room_kind = world_create_object(world, nullptr, ZONE_NONE, OBJECT_DEFINITION);
    world_set_property(world, room_kind, NAME_path, value_new_text(SLICE(KIND_PATH_PREFIX "room")), ZONE_NONE);
    catalog_add_definition(catalog, room_kind);

    g_auto(Buffer) report = {};
    int missing_count = required_definitions_report_missing(catalog, &report);

    assert_int_equal(missing_count, slice_count_lines(buffer_get_slice(&report)));
    assert_non_null(strstr(buffer_get_string(&report), "do not declare the verb \"linkdie\""));
    assert_non_null(strstr(buffer_get_string(&report), "do not declare the kind \"Player\""));
    assert_non_null(strstr(buffer_get_string(&report), "do not declare the stock/questions state \"which\""));
    assert_null(strstr(buffer_get_string(&report), "\"login\""));
    assert_null(strstr(buffer_get_string(&report), "\"Room\""));
    catalog_free(catalog);
    world_free(world);
}

int main() {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_only_undeclared_names_are_reported)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
