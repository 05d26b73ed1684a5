/* The Lua bindings that find, create, move and destroy objects. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg WORLD_FUNCTIONS[]; /* global functions */
extern const luaL_Reg OBJECT_METHODS[];  /* methods of objects */
