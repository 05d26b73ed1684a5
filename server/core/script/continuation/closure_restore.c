/* Implements closure_restore. closure_format.h describes the input. */
#include <lauxlib.h>

#include "core/script/continuation/closure.h"
#include "core/script/continuation/closure_format.h"
#include "core/script/handle.h"
#include "core/script/vm_state.h"
#include "core/world/value_pack.h"

constexpr uint64_t MAX_PREALLOCATED_LENGTH = 1 << 16; /* of the array part of a table */

typedef struct {
    lua_State *lua;
    Unpacker input;
    int numbered_values; /* stack index of the list of tables and functions restored so far */
    lua_Integer numbered_count;
} Restorer;

static void restore_record(Restorer *restorer, SavedRecordKind kind);

/* Reads one record, and pushes its value. */
static void restore_next_record(Restorer *restorer) {
    restore_record(restorer, (SavedRecordKind)unpack_unsigned(&restorer->input));
}

/* Gives the next number to the table or function on top of the stack. */
static void assign_number(Restorer *restorer) {
    lua_pushvalue(restorer->lua, -1);
    lua_rawseti(restorer->lua, restorer->numbered_values, ++restorer->numbered_count);
}

static void push_numbered_value(Restorer *restorer) {
    lua_rawgeti(restorer->lua, restorer->numbered_values, (lua_Integer)unpack_unsigned(&restorer->input));
}

static void push_permanent(Restorer *restorer) {
    lua_State *lua = restorer->lua;
    Slice name = unpack_bytes(&restorer->input);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, vm_get_from_lua(lua)->permanents_ref);
    const char *terminated_name = lua_pushlstring(lua, name.data, name.length);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, -3) == LUA_TNIL)
        luaL_error(lua, "saved code uses %s, which this server does not have", terminated_name);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

static void restore_table(Restorer *restorer, uint64_t deferred_count) {
    lua_State *lua = restorer->lua;
    uint64_t length = unpack_unsigned(&restorer->input), entry_count = unpack_unsigned(&restorer->input);
    lua_createtable(lua, length <= MAX_PREALLOCATED_LENGTH ? (int)length : 0, (int)(entry_count + deferred_count));
    assign_number(restorer);
    for (; entry_count; entry_count--) {
        restore_next_record(restorer);
        restore_next_record(restorer);
        lua_rawset(lua, -3);
    }
    restore_next_record(restorer);
    lua_setmetatable(lua, -2);
}

/* Numbers the function on top of the stack, and sets each of its upvalues. */
static void restore_upvalues(Restorer *restorer) {
    lua_State *lua = restorer->lua;
    assign_number(restorer);
    for (int upvalue = 1; lua_upvalueid(lua, -1, upvalue); upvalue++) {
        SavedRecordKind kind = (SavedRecordKind)unpack_unsigned(&restorer->input);
        if (kind == SAVED_SHARED_UPVALUE) {
            push_numbered_value(restorer);
            lua_upvaluejoin(lua, -2, upvalue, -1, (int)unpack_unsigned(&restorer->input));
            lua_pop(lua, 1);
        } else {
            restore_record(restorer, kind);
            lua_setupvalue(lua, -2, upvalue);
        }
    }
}

static void restore_c_closure(Restorer *restorer) {
    lua_State *lua = restorer->lua;
    push_permanent(restorer);
    lua_CFunction function = lua_tocfunction(lua, -1);
    int upvalue_count = (int)unpack_unsigned(&restorer->input);
    luaL_checkstack(lua, upvalue_count, nullptr);
    lua_settop(lua, lua_gettop(lua) + upvalue_count);
    lua_pushcclosure(lua, function, upvalue_count);
    lua_replace(lua, -2);
    restore_upvalues(restorer);
}

static void restore_value(Restorer *restorer) {
    if (slice_starts_with(restorer->input.remaining, (Slice){&(char){VALUE_TEXT}, 1})) {
        unpack_unsigned(&restorer->input);
        Slice text = unpack_bytes(&restorer->input);
        lua_pushlstring(restorer->lua, text.data, text.length);
    } else {
        handle_push_value(restorer->lua, value_unpack(&restorer->input));
    }
}

static void restore_record(Restorer *restorer, SavedRecordKind kind) {
    lua_State *lua = restorer->lua;
    luaL_checkstack(lua, 8, nullptr);
    switch (kind) {
    case SAVED_VALUE: restore_value(restorer); break;
    case SAVED_BACK_REFERENCE: push_numbered_value(restorer); break;
    case SAVED_PERMANENT: push_permanent(restorer); break;
    case SAVED_TABLE: restore_table(restorer, 0); break;
    case SAVED_TABLE_WITH_DEFERRED_ENTRIES: restore_table(restorer, unpack_unsigned(&restorer->input)); break;
    case SAVED_C_CLOSURE: restore_c_closure(restorer); break;
    case SAVED_FUNCTION: {
        Slice code = unpack_bytes(&restorer->input);
        if (luaL_loadbufferx(lua, code.data, code.length, "=saved code", "b") != LUA_OK) lua_error(lua);
        restore_upvalues(restorer);
        break;
    }
    default: luaL_error(lua, "saved closure has unknown record kind %d: it is from a newer server", (int)kind);
    }
}

static void restore_deferred_entry(Restorer *restorer) {
    restore_next_record(restorer); /* the table */
    restore_next_record(restorer); /* the key */
    restore_next_record(restorer); /* the value */
    lua_rawset(restorer->lua, -3);
    lua_pop(restorer->lua, 1);
}

void closure_restore(lua_State *lua, Slice bytes) {
    /* Lua does not validate bytecode, so the digest is checked before anything is parsed. */
    uint64_t digest = 0;
    if (bytes.length > sizeof digest) {
        bytes.length -= sizeof digest;
        memcpy(&digest, slice_get_end(bytes), sizeof digest);
    }
    if (GUINT64_FROM_LE(digest) != slice_compute_digest(bytes))
        luaL_error(lua, "saved closure is corrupt: its digest does not match");
    lua_createtable(lua, 4, 0);
    Restorer restorer = {.lua = lua, .input = {.remaining = bytes}, .numbered_values = lua_gettop(lua)};
    restore_next_record(&restorer);
    while (restorer.input.remaining.length) restore_deferred_entry(&restorer);
    lua_replace(lua, -2);
}
