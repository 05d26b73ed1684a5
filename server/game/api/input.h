/* The Lua bindings that read and inject a being's inputs, and change its states and its controller. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg INPUT_FUNCTIONS[]; /* global functions */
extern const luaL_Reg INPUT_METHODS[];   /* methods of objects */
