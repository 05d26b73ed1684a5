#include "differential_fixture.h"

#include <lauxlib.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/script/vm.h"
#include "core/world/serialization.h"
#include "core/world/world.h"

struct DifferentialFixture {
    Settings settings;
    World *world;
    Vm *vm;
    lua_State *upstream;
    Buffer sandbox_results;
    Buffer upstream_results;
    int64_t step_count;
};

int differential_set_up(void **state) {
    DifferentialFixture *fixture = *state = g_new0(DifferentialFixture, 1);
    fixture->settings = settings_get_defaults();
    /* The code runs in a frame with no Call, as a world file does, but with the step limit of a script. */
    fixture->settings.max_file_steps = fixture->settings.max_script_steps;
    fixture->world = world_new();
    world_finish_restore(fixture->world);
    fixture->vm = vm_new(fixture->world, &fixture->settings, nullptr);
    vm_seal(fixture->vm);
    fixture->upstream = luaL_newstate();
    luaL_openlibs(fixture->upstream);
    return 0;
}

int differential_tear_down(void **state) {
    DifferentialFixture *fixture = *state;
    lua_close(fixture->upstream);
    world_free(fixture->world);
    vm_free(fixture->vm);
    buffer_free(&fixture->sandbox_results);
    buffer_free(&fixture->upstream_results);
    g_free(fixture);
    return 0;
}

static void load_chunk(lua_State *lua, const char *code) {
    lua_settop(lua, 0);
    if (luaL_loadbuffer(lua, code, strlen(code), "=test") != LUA_OK) fail_msg("%s", lua_tostring(lua, -1));
}

void differential_load(DifferentialFixture *fixture, const char *code) {
    load_chunk(fixture->vm->lua, code);
    load_chunk(fixture->upstream, code);
}

static const char *run_chunk(lua_State *lua, const Slice *arguments, int argument_count, Buffer *out) {
    lua_settop(lua, 1);
    lua_pushvalue(lua, 1);
    for (int i = 0; i < argument_count; i++) lua_pushlstring(lua, arguments[i].data, arguments[i].length);
    out->length = 0;
    if (lua_pcall(lua, argument_count, LUA_MULTRET, 0) != LUA_OK) buffer_append_string(out, "error: ");
    luaL_checkstack(lua, 2, nullptr);
    for (int index = 2; index <= lua_gettop(lua); index++) {
        Slice text;
        text.data = luaL_tolstring(lua, index, &text.length);
        if (lua_type(lua, index) == LUA_TNUMBER) buffer_append_byte(out, '#');
        buffer_append(out, text);
        buffer_append_byte(out, '|');
        lua_pop(lua, 1);
    }
    return buffer_get_string(out);
}

const char *differential_run_sandboxed(DifferentialFixture *fixture, const Slice *arguments, int argument_count) {
    Vm *vm = fixture->vm;
    ScriptFrame frame = {};
    vm_begin_chain(vm);
    vm_enter_frame(vm, &frame, &vm->chain_budgets[0], fixture->settings.max_file_steps,
                   fixture->settings.max_file_memory_bytes);
    const char *results = run_chunk(vm->lua, arguments, argument_count, &fixture->sandbox_results);
    vm_leave_frame(vm, &frame, LUA_OK, SLICE("test"));
    vm_end_chain(vm);
    fixture->step_count = fixture->settings.max_file_steps - frame.remaining_steps;
    return results;
}

const char *differential_assert_same_results(DifferentialFixture *fixture, const Slice *arguments, int argument_count) {
    const char *actual = differential_run_sandboxed(fixture, arguments, argument_count);
    const char *expected = run_chunk(fixture->upstream, arguments, argument_count, &fixture->upstream_results);
    if (slice_equals(buffer_get_slice(&fixture->sandbox_results), buffer_get_slice(&fixture->upstream_results)))
        return actual;
    for (int i = 0; i < argument_count; i++) print_error("argument %d: \"%.*s\"\n", i + 1, SLICE_ARGS(arguments[i]));
    fail_msg("the sandbox gave\n  %s\nwhere upstream Lua gave\n  %s", actual, expected);
    return nullptr;
}

int64_t differential_get_step_count(const DifferentialFixture *fixture) { return fixture->step_count; }
