#include "core/script/error.h"

#include <lauxlib.h>
#include <stddef.h>

constexpr int MAX_SEARCHED_LEVEL_COUNT = 24;

bool script_find_stack_level(lua_State *lua, int *level, lua_Debug *activation) {
    while (*level < MAX_SEARCHED_LEVEL_COUNT && lua_getstack(lua, *level, activation)) {
        ++*level;
        lua_getinfo(lua, "Sl", activation);
        if (activation->currentline > 0) return true;
    }
    return false;
}

int script_get_current_line(lua_State *lua) {
    lua_Debug activation;
    return script_find_stack_level(lua, &(int){}, &activation) ? activation.currentline : 0;
}

int script_raise_error(lua_State *lua, const char *format, ...) {
    lua_Debug activation;
    luaL_checkstack(lua, 4, nullptr);
    if (script_find_stack_level(lua, &(int){}, &activation))
        lua_pushfstring(lua, "%s:%d: ", activation.short_src, activation.currentline);
    else
        lua_pushliteral(lua, "");
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(lua, format, arguments);
    va_end(arguments);
    lua_concat(lua, 2);
    lua_error(lua);
    unreachable();
}
