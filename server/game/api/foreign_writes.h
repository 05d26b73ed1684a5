/* Checks a script's writes to objects that other zones or the built-in rules also read: players, `world`, and the
 * objects of other zones. Such a write must not give a value a type that its readers do not expect. Each function
 * raises a Lua error if the write is refused. */
#pragma once

#include <lua.h>

#include "core/world/object.h"

/* Checks the assignment of the value at `index` to the property `name` of `object`. Call it before the write. Returns
 * the zone whose quota pays for the new value. */
[[nodiscard]] Zone foreign_writes_check_property(lua_State *lua, const Object *object, Name name, int index);

/* Checks that the value at `index` may replace `old_value` in a table in the property `name` of `object`. */
void foreign_writes_check_entry(lua_State *lua, const Object *object, Name name, Value old_value, int index);

/* Checks the variable `name` of `world` against what the built-in rules require of it. Call it after the write. */
void foreign_writes_check_variable(lua_State *lua, Name name);
