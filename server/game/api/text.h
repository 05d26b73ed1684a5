/* The Lua bindings that send text and GMCP to players, and process markup and English. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg TEXT_FUNCTIONS[]; /* global functions */
extern const luaL_Reg TEXT_METHODS[];   /* methods of objects */
