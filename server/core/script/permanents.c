#include "core/script/permanents.h"

#include "core/script/vm_state.h"

void permanents_register_value(lua_State *lua, const char *name, int index) {
    index = lua_absindex(lua, index);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, vm_get_from_lua(lua)->permanents_ref);
    lua_pushvalue(lua, index);
    lua_setfield(lua, -2, name);
    lua_pushvalue(lua, index);
    lua_pushstring(lua, name);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

void permanents_register_function(lua_State *lua, const char *name, lua_CFunction function) {
    lua_pushcfunction(lua, function);
    permanents_register_value(lua, name, -1);
    lua_pop(lua, 1);
}

Slice permanents_get_name(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, vm_get_from_lua(lua)->permanents_ref);
    lua_pushvalue(lua, index);
    Slice name = slice_from_string(lua_rawget(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -1) : "");
    lua_pop(lua, 2);
    return name;
}

bool permanents_has_value(lua_State *lua, int index) { return permanents_get_name(lua, index).length; }
