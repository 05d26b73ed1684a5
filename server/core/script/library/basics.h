/* Lua's basic functions: errors, iteration, metatables and conversions. */
#pragma once

#include <lua.h>

#include "base/slice.h"

/* Adds the basic functions to the globals. Leaves a value on the stack. */
void library_open_basics(lua_State *lua);

/* Pushes and returns the result of `tostring` for the value at `index`, which never shows an address. May raise. */
Slice library_push_tostring(lua_State *lua, int index);
