/* Stacks: a stack is one object that represents `quantity` identical items, such as coins. The functions require a
 * running call. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "core/world/object.h"

/* Sets the `quantity` property of `stack`, with no authority check. */
void stack_set_quantity(lua_State *lua, Object *stack, int64_t quantity);

/* Adds to `stack` the quantity of each identical stack in the same container, and removes those stacks. A stack
 * whose quantity would overflow the total is skipped. Raises a Lua error if the script's budget runs out. */
void stack_merge_siblings(lua_State *lua, Object *stack);

extern const luaL_Reg STACK_METHODS[];
