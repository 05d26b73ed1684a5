/* The Lua bindings that access a player's connection and settings. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg PLAYER_METHODS[]; /* methods of objects */
