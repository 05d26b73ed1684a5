/* Static analysis of compiled Lua functions, by parsing the output of Lua 5.4's lua_dump.
 *
 * Each function here takes the Lua function on top of the stack, which must not be a C function, and leaves the stack
 * unchanged. Every read of the dump is bounds-checked. The dump always comes from this process, so a failed check means
 * that Lua's format has changed, and aborts. */
#pragma once

#include <lua.h>

#include "base/array.h"
#include "base/buffer.h"

/* Appends the function's bytecode to `out`. */
void bytecode_dump(lua_State *lua, Buffer *out, bool strip_debug_info);

/* Returns whether the function has no loop, no inner function, and fewer than `instruction_limit` instructions. */
bool bytecode_is_straight_line_code(lua_State *lua, size_t instruction_limit);

/* A read or a write of a global variable. */
typedef struct {
    Slice name;
    int line;
    bool is_assignment;
} GlobalUse;

typedef Array(GlobalUse) GlobalUses;

/* Returns every use of a global in the function, which must be a whole chunk. `dump` must be empty; it receives the
 * bytecode, into which the names point. The caller frees the array. */
[[nodiscard]] GlobalUses bytecode_find_global_uses(lua_State *lua, Buffer *dump);

typedef struct {
    int upvalue_index; /* index of the assigned upvalue, from 1; 0 if there is no assignment */
    int line;          /* first line of the function that contains the assignment */
} UpvalueAssignment;

/* Finds an upvalue of the function that the function, or one of its inner functions, assigns to. */
UpvalueAssignment bytecode_find_assignment(lua_State *lua);
