/* The Lua bindings that read the catalog's verbs, adverbs and start room. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg CATALOG_FUNCTIONS[]; /* global functions */
