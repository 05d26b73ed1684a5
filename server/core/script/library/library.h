/* The subset of Lua's standard library that scripts get, made bounded and deterministic. */
#pragma once

#include <lua.h>

/* Adds the library to the globals, and clears the stack. */
void library_open(lua_State *lua);

/* Registers every global table and function as a permanent, and freezes the tables. Afterwards, reading an unknown
 * global or assigning to any global raises an error. */
void library_seal(lua_State *lua);
