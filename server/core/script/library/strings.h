/* The `string` and `utf8` libraries, and arithmetic on strings. */
#pragma once

#include <lua.h>

/* Adds the globals `string` and `utf8`. Leaves values on the stack. */
void library_open_strings(lua_State *lua);
