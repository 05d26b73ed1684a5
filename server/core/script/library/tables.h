/* The `table` library, for Lua tables, stored tables and frozen tables. Each item is charged before it is accessed,
 * so the watchdog can also stop a function that metamethods make slow. */
#pragma once

#include <lua.h>

/* Adds the global `table`. Leaves values on the stack. */
void library_open_tables(lua_State *lua);
