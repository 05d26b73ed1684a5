/* Installs the script API, which docs/api.md describes. */
#pragma once

#include <lua.h>

/* Adds the game's globals to `lua`, and installs the metatable of handles. Call it once, before the VM is sealed. */
void api_register_bindings(lua_State *lua);
