/* Compiles source text into Lua functions, with each `wait` rewritten as continuation/wait.h describes. */
#pragma once

#include "core/script/vm_state.h"

/* Pushes the function whose body is the source of `script`. On failure, pushes an error message and returns false. */
[[nodiscard]] bool compile_script(lua_State *lua, const Script *script);

/* Pushes the chunk of the world file at `path`. On failure, pushes an error message and returns false. */
[[nodiscard]] bool compile_file(lua_State *lua, const char *path, Slice source);

/* Works like compile_file, but caches the chunk by `path` and `source`, for a file that is loaded many times. */
[[nodiscard]] bool compile_file_cached(lua_State *lua, const char *path, Slice source);

/* Checks that a script typed in the game is within the size limits and compiles. On failure, appends a message to
 * `error` and returns false. */
[[nodiscard]] bool compile_validate_script(Vm *vm, const Script *script, Buffer *error);
