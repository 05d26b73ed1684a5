/* The `math` library. The state of its random generator is a property of the root object, so it is saved and rolled
 * back. */
#pragma once

#include <lua.h>

/* Adds the global `math`. Leaves values on the stack. */
void library_open_math(lua_State *lua);
