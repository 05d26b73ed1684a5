/* Replaces Lua's length operator `#` for tables with a deterministic version.
 *
 * For a table with holes, upstream Lua's result depends on when the table was last rehashed, and so on the string hash
 * seed, on addresses and on the garbage collector, none of which a replay reproduces. The replacement depends only on
 * which keys are present.
 *
 * Lua has no hook for `#`, and a metamethod on every table would slow every script, so the linker redirects Lua's calls
 * of luaH_getn (--wrap in CMakeLists.txt). */
#pragma once

#include <lua.h>

/* Aborts the process unless `lua` uses the replacement. The linker redirects only calls between object files, so --wrap
 * silently does nothing if Lua was compiled as one file or with link-time optimisation. */
void length_check_replacement(lua_State *lua);
