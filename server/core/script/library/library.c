#include "core/script/library/library.h"

#include <lauxlib.h>

#include "base/suggest.h"
#include "core/script/error.h"
#include "core/script/frozen_table.h"
#include "core/script/handle.h"
#include "core/script/library/basics.h"
#include "core/script/library/math.h"
#include "core/script/library/strings.h"
#include "core/script/library/tables.h"
#include "core/script/permanents.h"
#include "core/script/vm_state.h"

void library_open(lua_State *lua) {
    frozen_table_register_metamethods(lua);
    library_open_basics(lua);
    library_open_math(lua);
    library_open_strings(lua);
    library_open_tables(lua);
    lua_settop(lua, 0);
}

/* Returns the key argument of a metamethod, for an error message. */
static const char *get_global_name(lua_State *lua) {
    return lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "?";
}

static int reject_unknown_global(lua_State *lua) {
    static const char *const PARAMETERS[] = {"self", "actor", "args", "params"};
    Suggestion suggestion = {.input = slice_from_string(get_global_name(lua))};
    for (size_t i = 0; i < G_N_ELEMENTS(PARAMETERS); i++) {
        if (slice_equals_string(suggestion.input, PARAMETERS[i]))
            return script_raise_error(lua, "\"%s\" is not one of this function's parameters", PARAMETERS[i]);
        suggestion_add_candidate(&suggestion, slice_from_string(PARAMETERS[i]));
    }
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        suggestion_add_candidate(&suggestion, handle_to_slice(lua, -2));
    Buffer *hint = &vm_get_from_lua(lua)->scratch;
    hint->length = 0;
    suggestion_append_hint(&suggestion, hint);
    return script_raise_error(lua, "there is no global \"%s\".%s", get_global_name(lua), buffer_get_string(hint));
}

static int reject_global_assignment(lua_State *lua) {
    return script_raise_error(
        lua, "scripts cannot set the global \"%s\". Declare it with \"local\", or keep it in a property.",
        get_global_name(lua));
}

/* Registers each function of the table on top of the stack as the permanent "`name`.key", and freezes the table. */
static void seal_library(lua_State *lua, const char *name) {
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        g_autofree char *permanent_name = g_strconcat(name, ".", lua_tostring(lua, -2), nullptr);
        if (lua_isfunction(lua, -1)) permanents_register_value(lua, permanent_name, -1);
    }
    frozen_table_freeze(lua, -1);
}

void library_seal(lua_State *lua) {
    lua_pushglobaltable(lua);
    int globals = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, globals); lua_pop(lua, 1)) {
        if (lua_istable(lua, -1)) seal_library(lua, lua_tostring(lua, -2));
        if (lua_istable(lua, -1) || lua_isfunction(lua, -1)) permanents_register_value(lua, lua_tostring(lua, -2), -1);
    }
    lua_newtable(lua);
    lua_pushcfunction(lua, reject_unknown_global);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, globals);

    /* Scripts see an empty table in front of the globals, so that every write reaches __newindex. */
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushvalue(lua, globals);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, reject_global_assignment);
    lua_setfield(lua, -2, "__newindex");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
    permanents_register_value(lua, "_ENV", -1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    lua_pop(lua, 1);
}
