/* The Lua bindings that copy objects. objects.c registers them. */
#pragma once

#include <lua.h>

/* Implements obj:snapshot. */
int api_object_snapshot(lua_State *lua);

/* Implements the global function `expand`. */
int api_expand(lua_State *lua);
