/* Helpers for bindings: the C functions that scripts call. A method `obj:NAME` is implemented by api_object_NAME, a
 * global function by api_NAME, and `space.NAME` by api_space_NAME. An `index` parameter is a Lua stack index.
 *
 * Any helper may raise a Lua error, which leaves the binding by longjmp. A binding must therefore own no C memory
 * across a call to a helper, and uses the VM's scratch buffer or the Lua heap instead. */
#pragma once

#include <lauxlib.h>

#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/vm_state.h"

/* Charges `steps` to the running script, and returns the running call. Raises if there is no call because a world
 * file is being loaded. */
static inline const Call *binding_begin_call(lua_State *lua, uint64_t steps) {
    const Call *call = vm_get_from_lua(lua)->frame->call;
    if (G_UNLIKELY(!call))
        script_raise_error(lua, "that works only inside a script, and not while its file is being read");
    budget_charge(lua, steps);
    return call;
}

/* Raises if the running script must stop. Call it after other scripts have run: they share the chain's budget. */
static inline void binding_check_budget(lua_State *lua) { budget_charge(lua, 0); }

/* Ends a binding that may have run other scripts: calls binding_check_budget, pushes `has_succeeded` and returns 1. */
static inline int binding_return_boolean(lua_State *lua, bool has_succeeded) {
    binding_check_budget(lua);
    lua_pushboolean(lua, has_succeeded);
    return 1;
}

/* Returns whether handle_push_scalar can push a value of `type`. */
static inline bool binding_is_scalar_type(ValueType type) {
    return type != VALUE_TEXT && type != VALUE_TABLE && type != VALUE_SCRIPT;
}

/* Empties the VM's scratch buffer and returns it. All bindings share the buffer, so its contents do not survive a
 * call to a script. */
Buffer *binding_reset_scratch_buffer(lua_State *lua);

/* Pushes a copy of `text` as a Lua string. */
void binding_push_slice(lua_State *lua, Slice text);

/* Raises an error whose message is `format` with its one %s replaced by the name of `object`. */
[[noreturn]] void binding_raise_object_error(lua_State *lua, const char *format, const Object *object);

/* Returns the object at `index`, which may have been destroyed, or nullptr if it has also been freed. Raises if the
 * value is not an object handle. */
Object *binding_check_object_handle(lua_State *lua, int index);

/* Returns the object at `index`. Raises if the value is not an object handle, or if the object has been destroyed.
 * If the destroyed object is the script's `self`, the script ends without an error and keeps its changes. */
Object *binding_check_live_object(lua_State *lua, int index);

/* Returns the string at `index`, and charges for its length. The result is NUL-terminated, and valid while the
 * string is on the stack. */
Slice binding_check_string(lua_State *lua, int index);

/* Returns the duration at `index`, raised to the minimum timer delay if it is shorter. Raises unless the value has
 * the form that DURATION_SYNTAX describes. */
Milliseconds binding_check_delay(lua_State *lua, int index);

/* The prefix of the properties that hold a zone's private state on an object. The names are stored in the database. */
#define ZONE_STATE_PREFIX "zone:"
