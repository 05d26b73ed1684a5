/* Makes constants of the values that a world file's functions capture. A captured value that a script could change
 * would be game state that is neither saved nor rolled back. */
#pragma once

#include <lua.h>

#include "core/world/script_value.h"

/* Freezes every table that the functions of `scripts` can reach through their upvalues. Raises if a reachable function
 * assigns to a captured local, or is an iterator with state. */
void constant_freeze_captured(lua_State *lua, Script *const *scripts, uint32_t script_count);
