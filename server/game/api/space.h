/* The Lua bindings of the `space` table, and the validation of spatial properties that scripts assign. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "core/world/object.h"

extern const luaL_Reg SPACE_FUNCTIONS[];

/* Raises a Lua error if the current value of the spatial property `name` of `object` is invalid. Call it after the
 * assignment, which the error rolls back. */
void space_check_spatial_property(lua_State *lua, const Object *object, Name name);
