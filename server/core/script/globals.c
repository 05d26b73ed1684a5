#include "core/script/globals.h"

#include "core/script/compile.h"
#include "core/script/continuation/bytecode.h"
#include "core/script/handle.h"

constexpr int MAX_ERROR_COUNT = 20;

/* Reads or assigns the global of the GlobalUse at index 1, so that the sandbox raises its own error if the use is
 * invalid. */
static int perform_use(lua_State *lua) {
    const GlobalUse *use = lua_touserdata(lua, 1);
    lua_pushglobaltable(lua);
    lua_pushlstring(lua, use->name.data, use->name.length);
    lua_pushnil(lua);
    if (use->is_assignment) lua_settable(lua, -3);
    lua_pop(lua, 1);
    lua_gettable(lua, -2);
    return 0;
}

static int compare_uses(const void *a, const void *b) {
    const GlobalUse *left = a, *right = b;
    return left->line != right->line ? COMPARE(left->line, right->line) : slice_compare(left->name, right->name);
}

/* Checks and pops the chunk on top of the stack. Unless `is_compiled`, that value is an error message, and is only
 * popped. */
static bool check_chunk(lua_State *lua, bool is_compiled, const char *origin, Buffer *errors) {
    g_auto(Buffer) dump = {};
    GlobalUses uses = is_compiled ? bytecode_find_global_uses(lua, &dump) : (GlobalUses){};
    lua_pop(lua, 1);
    array_sort(&uses, compare_uses);
    int error_count = 0;
    array_each (use, &uses) {
        if (error_count == MAX_ERROR_COUNT || (use > uses.items && !compare_uses(use - 1, use))) continue;
        lua_pushcfunction(lua, perform_use);
        lua_pushlightuserdata(lua, use);
        if (lua_pcall(lua, 1, 0, 0) == LUA_OK) continue;
        buffer_printf(errors, "%s:%d: %.*s\n", origin, use->line, SLICE_ARGS(handle_to_slice(lua, -1)));
        lua_pop(lua, 1);
        error_count++;
    }
    array_free(&uses);
    return !error_count;
}

bool globals_check_script(Vm *vm, const Script *script, Buffer *errors) {
    return check_chunk(vm->lua, compile_script(vm->lua, script), script->origin->bytes, errors);
}

bool globals_check_file(Vm *vm, const char *path, Slice source, Buffer *errors) {
    return check_chunk(vm->lua, compile_file(vm->lua, path, source), path, errors);
}
