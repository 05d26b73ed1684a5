/* Formats Lua values for the output of @eval. */
#pragma once

#include <lua.h>

/* A function for Call.wrapper. Calls the script at index 1 with the remaining arguments, and returns one string that
 * shows all of its results. Long or deeply nested tables are abbreviated. */
int inspect_call_and_format_results(lua_State *lua);
