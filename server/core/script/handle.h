/* The representation of game values in Lua. Objects, stored tables, scripts and `args` are handles: light userdata
 * that hold a kind and a number, never a pointer. A handle needs no allocation, works with == and as a table key,
 * and cannot dangle. game/api gives handles their methods. */
#pragma once

#include "core/script/vm_state.h"
#include "core/world/table.h"

typedef enum : uint8_t {
    HANDLE_OBJECT,
    HANDLE_ARGS,
    HANDLE_TABLE,
    HANDLE_SCRIPT,
    HANDLE_NONE, /* the value is not a handle; never encoded */
} HandleKind;

constexpr int HANDLE_KIND_BITS = 2;
static_assert(HANDLE_NONE <= 1 << HANDLE_KIND_BITS);

typedef struct {
    HandleKind kind;
    uint64_t number; /* an object id, a frame serial for `args`, or an index in Vm.handle_entries */
} Handle;

/* Decodes the value at `index`, which must be a handle, as the first argument of a handle's metamethod always is. */
static inline Handle handle_get_unchecked(lua_State *lua, int index) {
    uintptr_t bits = (uintptr_t)lua_touserdata(lua, index);
    return (Handle){(HandleKind)(bits & ((1U << HANDLE_KIND_BITS) - 1)), bits >> HANDLE_KIND_BITS};
}

/* Decodes the value at `index`. The kind is HANDLE_NONE if the value is not a handle. */
static inline Handle handle_get(lua_State *lua, int index) {
    return lua_type(lua, index) == LUA_TLIGHTUSERDATA ? handle_get_unchecked(lua, index)
                                                      : (Handle){.kind = HANDLE_NONE};
}

static inline void handle_push(lua_State *lua, HandleKind kind, uint64_t number) {
    lua_pushlightuserdata(lua, GSIZE_TO_POINTER(number << HANDLE_KIND_BITS | kind));
}

/* Pushes a handle to `object`, or nil if `object` is nullptr. */
static inline void handle_push_object(lua_State *lua, const Object *object) {
    if (object)
        handle_push(lua, HANDLE_OBJECT, object->id);
    else
        lua_pushnil(lua);
}

static inline void handle_push_args(lua_State *lua, const ScriptFrame *frame) {
    handle_push(lua, HANDLE_ARGS, frame->serial);
}

/* Returns the bytes of the string or number at `index`, converting a number in place. `data` is nullptr for other
 * types. */
static inline Slice handle_to_slice(lua_State *lua, int index) {
    Slice slice;
    slice.data = lua_tolstring(lua, index, &slice.length);
    return slice;
}

/* Pushes `value`, or nil if it is text, a table or a script. Returns 1, the result count for a lua_CFunction. */
static inline int handle_push_scalar(lua_State *lua, Value value) {
    switch (value.type) {
    case VALUE_BOOLEAN: lua_pushboolean(lua, value.as.integer != 0); break;
    case VALUE_INTEGER: lua_pushinteger(lua, value.as.integer); break;
    case VALUE_FLOAT: lua_pushnumber(lua, value.as.real); break;
    case VALUE_OBJECT: handle_push(lua, HANDLE_OBJECT, (uint64_t)value.as.integer); break;
    default: lua_pushnil(lua);
    }
    return 1;
}

/* Pushes `entry.value`, which may have any type. A table or script is retained until the chain ends. Only text
 * allocates Lua memory. */
void handle_push_entry(Vm *vm, HandleEntry entry);

static inline void handle_push_value(lua_State *lua, Value value) {
    handle_push_entry(vm_get_from_lua(lua), (HandleEntry){.value = value});
}

/* Returns the entry of a table or script handle, and raises if `handle` is stale. The pointer is valid until the
 * next handle is pushed. */
HandleEntry *handle_get_entry(lua_State *lua, Handle handle);

/* Returns the call to which an `args` handle belongs. Raises unless that is the running call. */
const Call *handle_get_call(lua_State *lua, Handle handle);

/* Returns the name that `type` gives the value at `index`: "object", "script", "table" for a stored table or `args`,
 * or else Lua's own name. */
const char *handle_get_type_name(lua_State *lua, int index);

/* Returns whether the value at `index` is a Lua table, a stored table or `args`. */
bool handle_is_table(lua_State *lua, int index);

/* Converts the value at `index` to a TableKey, which borrows its text from the stack. The type is VALUE_NIL if the
 * value cannot be a key of a stored table. */
TableKey handle_to_key(lua_State *lua, int index);

/* Pushes a list of the keys of the Lua table, stored table or `args` at `index`, in a deterministic order, and
 * returns the key count. A key that cannot be stored, such as a table or a function, has no order: it comes last if
 * `allow_unordered_keys`, and otherwise raises. */
lua_Integer handle_push_keys(lua_State *lua, int index, bool allow_unordered_keys);

/* Pops a function and makes it the code of `script`, which must have none yet. */
void handle_set_script_function(lua_State *lua, Script *script);
