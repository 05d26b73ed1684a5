#include "core/script/library/basics.h"

#include <lauxlib.h>
#include <lualib.h>

#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/library/meter.h"
#include "core/script/permanents.h"
#include "core/script/vm_state.h"
#include "core/text/object_names.h"

/* Calls the function at `function_index` with the values above it, and rolls back its changes if it fails. Returns
 * whether it succeeded. A halt is raised again. */
static bool call_in_savepoint(lua_State *lua, int function_index) {
    Vm *vm = vm_get_from_lua(lua);
    budget_charge(lua, COST_WRITE);
    Savepoint savepoint = undo_log_open_savepoint(&vm->world->undo);
    int status = lua_pcall(lua, lua_gettop(lua) - function_index, LUA_MULTRET, 0);
    if (status == LUA_OK || vm->frame->halt_reason == HALT_ENDED)
        undo_log_release_savepoint(&vm->world->undo);
    else
        undo_log_roll_back(&vm->world->undo, savepoint);
    if (status == LUA_OK) return true;
    /* The halt's own message has the line at which the script stopped, so that message is raised again. */
    if (budget_is_halted(vm->frame) && status != LUA_ERRMEM && lua_isstring(lua, -1)) lua_error(lua);
    budget_charge(lua, COST_ACTION);
    return false;
}

static int basic_pcall(lua_State *lua) {
    luaL_checkany(lua, 1);
    bool has_succeeded = call_in_savepoint(lua, 1);
    luaL_checkstack(lua, 1, nullptr);
    lua_pushboolean(lua, has_succeeded);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

/* Lua runs a real message handler where hooks cannot stop it, so the handler is called here after the stack has
 * unwound. */
static int basic_xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 1);
    lua_copy(lua, 2, 1);
    lua_replace(lua, 2);
    bool has_succeeded = call_in_savepoint(lua, 2);
    luaL_checkstack(lua, 1, nullptr);
    if (!has_succeeded) {
        lua_pushvalue(lua, 1);
        lua_insert(lua, 2);
        call_in_savepoint(lua, 2);
        lua_settop(lua, 2);
    }
    lua_pushboolean(lua, has_succeeded);
    lua_replace(lua, 1);
    return lua_gettop(lua);
}

/* The iterator of `pairs`. Its upvalues are the table, the list of its keys when the iteration began, and the number
 * of keys visited. */
static int next_pair(lua_State *lua) {
    lua_Integer visited_count = lua_tointeger(lua, lua_upvalueindex(3));
    lua_settop(lua, 0);
    while (lua_rawgeti(lua, lua_upvalueindex(2), ++visited_count) != LUA_TNIL) {
        budget_charge(lua, COST_READ);
        lua_pushvalue(lua, 1);
        if (lua_gettable(lua, lua_upvalueindex(1)) != LUA_TNIL) break;
        lua_settop(lua, 0);
    }
    lua_pushinteger(lua, visited_count);
    lua_replace(lua, lua_upvalueindex(3));
    return lua_gettop(lua);
}

static int basic_pairs(lua_State *lua) {
    lua_settop(lua, 1);
    if (lua_istable(lua, 1) && luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_insert(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_argexpected(lua, handle_is_table(lua, 1), 1, "table");
    handle_push_keys(lua, 1, false);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 3);
    return 1;
}

static int next_indexed_pair(lua_State *lua) {
    luaL_argexpected(lua, lua_isinteger(lua, 2), 2, "integer");
    budget_charge(lua, 1);
    lua_Integer index = luaL_intop(+, lua_tointeger(lua, 2), 1);
    lua_pushinteger(lua, index);
    return lua_geti(lua, 1, index) == LUA_TNIL ? 1 : 2;
}

static int basic_ipairs(lua_State *lua) {
    luaL_argexpected(lua, handle_is_table(lua, 1), 1, "table");
    lua_pushcfunction(lua, next_indexed_pair);
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    return 3;
}

/* The table gets a private copy of the metatable, so that a forbidden key cannot be added later. */
static int basic_setmetatable(lua_State *lua) {
    static const char *const FORBIDDEN_KEYS[] = {"__gc", "__close", "__len", "__mode", "__name", nullptr};
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checktype(lua, 2, LUA_TTABLE);
    if (lua_getmetatable(lua, 1)) return script_raise_error(lua, "that table's metatable cannot be changed");
    lua_settop(lua, 2);
    lua_Integer key_count = handle_push_keys(lua, 2, true);
    lua_newtable(lua);
    lua_pushvalue(lua, 2);
    lua_setfield(lua, 4, "__metatable");
    for (lua_Integer i = 1; i <= key_count; lua_settop(lua, 4)) {
        if (lua_rawgeti(lua, 3, i++) != LUA_TSTRING || !g_str_has_prefix(lua_tostring(lua, -1), "__")) continue;
        if (g_strv_contains(FORBIDDEN_KEYS, lua_tostring(lua, -1)))
            return script_raise_error(lua, "a metatable cannot have %s", lua_tostring(lua, -1));
        budget_charge(lua, COST_WRITE);
        lua_pushvalue(lua, -1);
        if (lua_gettable(lua, 2) == LUA_TNIL) continue;
        /* Lua would follow a cycle of callable tables for minutes, within one instruction. */
        if (slice_equals_string(handle_to_slice(lua, -2), "__call") && !lua_isfunction(lua, -1))
            return script_raise_error(lua, "a metatable's __call must be a function");
        lua_rawset(lua, 4);
    }
    lua_setmetatable(lua, 1);
    lua_settop(lua, 1);
    return 1;
}

static int basic_getmetatable(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (!lua_istable(lua, 1) || luaL_getmetafield(lua, 1, "__metatable") == LUA_TNIL || !lua_toboolean(lua, -1))
        lua_pushnil(lua);
    return 1;
}

Slice library_push_tostring(lua_State *lua, int index) {
    Vm *vm = vm_get_from_lua(lua);
    Handle handle = handle_get(lua, index);
    const Object *object = handle.kind == HANDLE_OBJECT ? world_get_object(vm->world, handle.number) : nullptr;
    int type = lua_type(lua, index);
    if (object) {
        budget_charge(lua, 2 * COST_WRITE);
        vm->scratch.length = 0;
        object_names_append_with_id(&vm->scratch, object);
        lua_pushlstring(lua, vm->scratch.data, vm->scratch.length);
    } else if (type == LUA_TTABLE && luaL_callmeta(lua, index, "__tostring")) {
        if (!lua_isstring(lua, -1)) script_raise_error(lua, "__tostring must return a string");
    } else if (type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TLIGHTUSERDATA) {
        lua_pushstring(lua, handle_get_type_name(lua, index));
    } else {
        meter_charge_text_conversion(lua, index);
        luaL_tolstring(lua, index, nullptr);
    }
    return handle_to_slice(lua, -1);
}

static int basic_tostring(lua_State *lua) {
    luaL_checkany(lua, 1);
    library_push_tostring(lua, 1);
    return 1;
}

static int basic_type(lua_State *lua) {
    luaL_checkany(lua, 1);
    lua_pushstring(lua, handle_get_type_name(lua, 1));
    return 1;
}

/* `error` walks the call stack to find the requested level. */
static void charge_error_level(lua_State *lua) {
    lua_Integer level = luaL_optinteger(lua, 2, 1);
    budget_charge(lua, (uint64_t)MAX(level, 0));
}

static void charge_equality(lua_State *lua) {
    if (lua_type(lua, 1) == LUA_TSTRING) budget_charge_bytes(lua, lua_rawlen(lua, 1));
}

void library_open_basics(lua_State *lua) {
    static const MeteredFunction FUNCTIONS[] = {
        {"assert", "-", 1},
        {"error", "-n", COST_READ, charge_error_level},
        {"getmetatable", "-", COST_READ, .function = basic_getmetatable},
        {"ipairs", "-", COST_READ, .function = basic_ipairs},
        {"pairs", "-", 2 * COST_WRITE, .function = basic_pairs},
        {"pcall", "-", 0, .function = basic_pcall},
        {"rawequal", "-", 1, charge_equality},
        {"select", "n-", 1},
        {"setmetatable", "-", 3 * COST_WRITE, .function = basic_setmetatable},
        {"tonumber", "n", COST_READ},
        {"tostring", "-", COST_READ, .function = basic_tostring},
        {"type", "-", 1, .function = basic_type},
        {"xpcall", "-", 0, .function = basic_xpcall},
        {},
    };
    lua_pushcfunction(lua, luaopen_base);
    lua_call(lua, 0, 1);
    meter_wrap_library(lua, FUNCTIONS);
    lua_pushnil(lua);
    lua_setglobal(lua, LUA_GNAME);
    lua_pushnil(lua);
    lua_setglobal(lua, "_VERSION");
    permanents_register_function(lua, "pairs.step", next_pair);
    permanents_register_function(lua, "ipairs.step", next_indexed_pair);
}
