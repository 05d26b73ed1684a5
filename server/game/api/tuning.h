/* The Lua bindings that read metrics.ini and write trace lines. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg TUNING_FUNCTIONS[]; /* global functions */
