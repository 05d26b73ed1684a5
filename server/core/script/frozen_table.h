/* Read-only Lua tables, for the standard library and for the constants of world files.
 *
 * A frozen table is empty. Its metatable holds the entries in another table, and rejects writes. */
#pragma once

#include <lua.h>

/* Registers the metamethods of frozen tables as permanents. Call it once for each Lua state. */
void frozen_table_register_metamethods(lua_State *lua);

/* Freezes the table at `index` in place, so that every reference to it is read-only. Nested tables are not frozen. */
void frozen_table_freeze(lua_State *lua, int index);

/* Pushes the table that holds the entries of the table at `index`, which is that table itself unless it is frozen.
 * Never raises. */
void frozen_table_push_contents(lua_State *lua, int index);
