/* Serialises a function with copies of everything that it has captured, and restores it in this process or a later
 * one. closure_format.h describes the bytes. */
#pragma once

#include <lua.h>

#include "base/slice.h"
#include "core/world/identifiers.h"

/* Both arrays point into Vm.scratch, and are valid until its next use. */
typedef struct {
    Slice bytes;
    const ObjectId *objects; /* the objects that the closure refers to, possibly with repeats */
    size_t object_count;
} SavedClosure;

/* Serialises the function at `index`, and charges the running script. Raises if a captured value cannot be saved. */
SavedClosure closure_save(lua_State *lua, int index);

/* Pushes the function that closure_save wrote as `bytes`. Raises if `bytes` is corrupt, or needs a permanent or a
 * record kind that this server does not have. */
void closure_restore(lua_State *lua, Slice bytes);
