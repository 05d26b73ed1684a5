/* Permanents are the tables and functions that belong to the engine. A saved closure refers to a permanent by name,
 * so a name must never change. A C closure is saved as the name of its function, followed by its upvalues.
 *
 * One table in the Lua registry maps each name to its value, and each value to its name. */
#pragma once

#include <lua.h>

#include "base/slice.h"

/* Registers `function` as the permanent `name`. */
void permanents_register_function(lua_State *lua, const char *name, lua_CFunction function);

/* Registers the table or function at `index` as the permanent `name`. */
void permanents_register_value(lua_State *lua, const char *name, int index);

/* Returns the name of the table or function at `index`, which is empty unless that value is a permanent. */
Slice permanents_get_name(lua_State *lua, int index);

/* Returns whether the table or function at `index` is a permanent. */
bool permanents_has_value(lua_State *lua, int index);
