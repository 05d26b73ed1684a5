#include "core/script/frozen_table.h"

#include <lauxlib.h>

#include "core/script/error.h"
#include "core/script/permanents.h"

/* The metatable's key for the table of entries. The sandbox's setmetatable copies only string keys, so no script can
 * forge this key. */
constexpr int CONTENTS_KEY = 1;

/* Pushes the table of entries and returns true if the table at `index` is frozen. Otherwise pushes nothing. */
static bool push_frozen_contents(lua_State *lua, int index) {
    if (!lua_getmetatable(lua, index)) return false;
    bool is_frozen = lua_rawgeti(lua, -1, CONTENTS_KEY) == LUA_TTABLE;
    lua_replace(lua, -2);
    if (!is_frozen) lua_pop(lua, 1);
    return is_frozen;
}

void frozen_table_push_contents(lua_State *lua, int index) {
    if (!push_frozen_contents(lua, index)) lua_pushvalue(lua, index);
}

static int reject_write(lua_State *lua) {
    return script_raise_error(
        lua, "that table is a constant, which scripts cannot change. Keep what changes in a property.");
}

static int get_frozen_length(lua_State *lua) {
    frozen_table_push_contents(lua, 1);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
    return 1;
}

void frozen_table_register_metamethods(lua_State *lua) {
    permanents_register_function(lua, "constant.write", reject_write);
    permanents_register_function(lua, "constant.length", get_frozen_length);
}

static void copy_entries(lua_State *lua, int source_index, int target_index) {
    for (lua_pushnil(lua); lua_next(lua, source_index);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, target_index);
    }
}

void frozen_table_freeze(lua_State *lua, int index) {
    luaL_checkstack(lua, 8, nullptr);
    index = lua_absindex(lua, index);
    int contents = lua_gettop(lua) + 1, metatable = contents + 1;
    lua_createtable(lua, (int)lua_rawlen(lua, index), 0);
    copy_entries(lua, index, contents);
    for (lua_pushnil(lua); lua_next(lua, index);) {
        lua_copy(lua, -2, -1);
        lua_pushnil(lua);
        lua_rawset(lua, index);
    }
    lua_newtable(lua);
    if (lua_getmetatable(lua, index)) {
        copy_entries(lua, metatable + 1, metatable);
        lua_setmetatable(lua, contents);
    } else {
        lua_pushboolean(lua, false);
        lua_setfield(lua, metatable, "__metatable");
    }
    luaL_setfuncs(lua, (luaL_Reg[]){{"__newindex", reject_write}, {"__len", get_frozen_length}, {}}, 0);
    lua_pushvalue(lua, contents);
    lua_setfield(lua, metatable, "__index");
    lua_pushvalue(lua, contents);
    lua_rawseti(lua, metatable, CONTENTS_KEY);
    lua_setmetatable(lua, index);
    lua_pop(lua, 1);
}
