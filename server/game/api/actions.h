/* The Lua bindings that start actions and signals. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg ACTION_FUNCTIONS[]; /* global functions */
extern const luaL_Reg ACTION_METHODS[];   /* methods of objects */
