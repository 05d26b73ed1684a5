/* The authority that the functions of an evaluated file get. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/script/file.h"
#include "core/script/vm.h"
#include "core/world/serialization.h"
#include "core/world/table.h"
#include "core/world/world.h"

typedef struct {
    Settings settings;
    World *world;
    Vm *vm;
    Value result; /* what the evaluated file returned */
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = g_new0(Fixture, 1);
    fixture->settings = settings_get_defaults();
    fixture->world = world_new();
    world_finish_restore(fixture->world);
    fixture->vm = vm_new(fixture->world, &fixture->settings, nullptr);
    vm_seal(fixture->vm);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    value_release(fixture->result);
    world_free(fixture->world);
    vm_free(fixture->vm);
    g_free(fixture);
    return 0;
}

static Value get_result_field(const Fixture *fixture, const char *key) {
    return table_get(value_as_table(fixture->result), table_key_from_text(slice_from_string(key)));
}

/* Evaluates a file that returns `extra_fields` and one function, and returns the script of that function. */
static const Script *evaluate_file(Fixture *fixture, const char *extra_fields, Zone zone, bool is_builtin) {
    g_autofree char *source = g_strdup_printf("return { Run = function() end, %s }", extra_fields);
    g_auto(Buffer) error = {};
    fixture->result =
        script_file_evaluate_standalone(fixture->vm, "test.lua", slice_from_string(source), zone, is_builtin, &error);
    assert_string_equal(buffer_get_string(&error), "");
    const Script *script = value_as_script(get_result_field(fixture, "Run"));
    assert_non_null(script);
    return script;
}

static void test_builtin_file_is_confined_by_default(void **state) {
    assert_true(evaluate_file(*state, "", ZONE_NONE, true)->is_confined);
}

static void test_builtin_file_is_confined_if_unrestricted_is_false(void **state) {
    assert_true(evaluate_file(*state, "Unrestricted = false", ZONE_NONE, true)->is_confined);
}

static void test_builtin_file_is_unconfined_if_unrestricted_is_true(void **state) {
    const Script *script = evaluate_file(*state, "Unrestricted = true", ZONE_NONE, true);
    assert_true(script->is_trusted);
    assert_false(script->is_confined);
    assert_int_equal(get_result_field(*state, "Unrestricted").type, VALUE_NIL);
}

static void test_world_file_gains_no_authority_from_unrestricted(void **state) {
    constexpr Zone FILE_ZONE = 1;
    const Script *script = evaluate_file(*state, "Unrestricted = true", FILE_ZONE, false);
    assert_false(script->is_trusted);
    assert_int_equal(script->zone, FILE_ZONE);
    /* The key is not consumed: it reaches the loader as ordinary data. */
    assert_true(value_is_true(get_result_field(*state, "Unrestricted")));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_builtin_file_is_confined_by_default, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_builtin_file_is_confined_if_unrestricted_is_false, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_builtin_file_is_unconfined_if_unrestricted_is_true, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_world_file_gains_no_authority_from_unrestricted, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
