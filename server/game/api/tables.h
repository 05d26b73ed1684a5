/* The __index and __newindex metamethods for handles to stored tables and to `args`. In each function, `handle` is
 * at stack index 1, the key at index 2, and for a write, the new value at index 3. Each returns its number of Lua
 * results, and may raise a Lua error. */
#pragma once

#include "core/script/handle.h"

/* Pushes the value for the key in the stored table `handle`. */
int tables_read_entry(lua_State *lua, Handle handle);

/* Sets the key in the stored table `handle`. The running script needs the authority to modify the object that owns
 * the table. An inherited table is copied first. */
int tables_write_entry(lua_State *lua, Handle handle);

/* Pushes the argument `name`, which is the resolved key. A table is pushed as read-only. */
int tables_read_argument(lua_State *lua, Handle handle, Name name);

/* Sets an argument, which is allowed only in the pre phase. An existing argument must keep its type; one that is not
 * text may also be removed. */
int tables_write_argument(lua_State *lua, Handle handle);
