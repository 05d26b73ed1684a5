/* Raises Lua errors that name the line of the innermost running Lua function. */
#pragma once

#include <lua.h>

/* Raises an error with a message formatted by lua_pushfstring. Unlike luaL_error, it skips any C functions on the call
 * stack to find a line. The return type lets a lua_CFunction write `return script_raise_error(...)`. */
[[noreturn]] int script_raise_error(lua_State *lua, const char *format, ...);

/* Returns the current line of the innermost Lua function, or 0 if there is none. */
int script_get_current_line(lua_State *lua);

/* Finds the first stack level from `*level` on that runs Lua code. Fills in the source and line of `activation`, and
 * advances `*level` past that level. Returns false if there is none near the top of the stack. */
[[nodiscard]] bool script_find_stack_level(lua_State *lua, int *level, lua_Debug *activation);
