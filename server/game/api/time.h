/* The Lua bindings that read the clock and set timers. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg TIME_FUNCTIONS[]; /* global functions */
extern const luaL_Reg TIME_METHODS[];   /* methods of objects */
