/* Implements closure_save. closure_format.h describes the output. */
#include <lauxlib.h>

#include "core/script/budget.h"
#include "core/script/continuation/bytecode.h"
#include "core/script/continuation/closure.h"
#include "core/script/continuation/closure_format.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/permanents.h"
#include "core/script/vm_state.h"
#include "core/world/value_pack.h"

typedef struct {
    lua_State *lua;
    Buffer *out;
    /* Stack indexes of working tables. */
    int numbers;  /* each table and function saved so far, to its number */
    int upvalues; /* each upvalue saved so far, to its function's number and its index, packed in one integer */
    int objects;  /* a list of the object ids found so far */
    int deferred; /* a list of tables, each followed by the set of its keys that are not yet saved */

    lua_Integer numbered_count;
    lua_Integer object_count;
    int depth; /* of nested records */
} Saver;

constexpr int UPVALUE_INDEX_BITS = 8;
constexpr int COST_SAVE_ITEM = 8; /* saving one record, or examining one deferred table or key */

static void save_and_pop(Saver *saver);

/* Defers the keys of `table` that have no order. The sorted list of its `key_count` keys is on top of the stack,
 * with those keys last. Returns the number of other keys. */
static lua_Integer defer_unordered_keys(const Saver *saver, int table, lua_Integer key_count) {
    lua_State *lua = saver->lua;
    int keys = lua_gettop(lua);
    lua_Integer ordered_count = key_count;
    for (; ordered_count && lua_rawgeti(lua, keys, ordered_count) && !handle_to_key(lua, -1).value.type;
         ordered_count--) {
        if (ordered_count == key_count) {
            lua_newtable(lua);
            lua_insert(lua, -2);
        }
        lua_pushboolean(lua, true);
        lua_rawset(lua, keys + 1);
    }
    if (ordered_count < key_count) {
        lua_Integer deferred_length = (lua_Integer)lua_rawlen(lua, saver->deferred);
        lua_settop(lua, keys + 1);
        lua_pushvalue(lua, table);
        lua_rawseti(lua, saver->deferred, deferred_length + 1);
        lua_rawseti(lua, saver->deferred, deferred_length + 2);
    }
    lua_settop(lua, keys);
    return ordered_count;
}

/* Saves a stored table or `args` as a plain copy, and a Lua table with raw access and with its metatable. */
static void save_table(Saver *saver, int table) {
    lua_State *lua = saver->lua;
    bool is_lua_table = lua_istable(lua, table);
    bool is_empty = false;
    if (is_lua_table) {
        lua_pushnil(lua);
        is_empty = !lua_next(lua, table);
        lua_settop(lua, table);
    }
    lua_Integer key_count = is_empty ? 0 : handle_push_keys(lua, table, true);
    lua_Integer ordered_count = defer_unordered_keys(saver, table, key_count);
    buffer_append_byte(saver->out, ordered_count < key_count ? SAVED_TABLE_WITH_DEFERRED_ENTRIES : SAVED_TABLE);
    if (ordered_count < key_count) pack_unsigned(saver->out, (uint64_t)(key_count - ordered_count));
    pack_unsigned(saver->out, is_lua_table ? lua_rawlen(lua, table) : (uint64_t)luaL_len(lua, table));
    pack_unsigned(saver->out, (uint64_t)ordered_count);
    for (lua_Integer i = 1; i <= ordered_count; i++) {
        lua_rawgeti(lua, table + 1, i);
        save_and_pop(saver);
        lua_rawgeti(lua, table + 1, i);
        (is_lua_table ? lua_rawget : lua_gettable)(lua, table);
        save_and_pop(saver);
    }
    if (!is_lua_table || !lua_getmetatable(lua, table)) lua_pushnil(lua);
    save_and_pop(saver);
}

static void save_upvalue(Saver *saver, int function, int upvalue, lua_Integer number) {
    lua_State *lua = saver->lua;
    const void *identity = lua_upvalueid(lua, function, upvalue);
    lua_rawgetp(lua, saver->upvalues, identity);
    lua_Integer first_reference = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    if (first_reference) {
        buffer_append_byte(saver->out, SAVED_SHARED_UPVALUE);
        pack_unsigned(saver->out, (uint64_t)first_reference >> UPVALUE_INDEX_BITS);
        pack_unsigned(saver->out, (uint64_t)first_reference & ((1U << UPVALUE_INDEX_BITS) - 1));
        return;
    }
    lua_pushinteger(lua, number << UPVALUE_INDEX_BITS | upvalue);
    lua_rawsetp(lua, saver->upvalues, identity);
    lua_getupvalue(lua, function, upvalue);
    save_and_pop(saver);
}

static void save_function(Saver *saver, int function) {
    lua_State *lua = saver->lua;
    lua_Integer number = saver->numbered_count;
    int upvalue_count = 0;
    while (lua_upvalueid(lua, function, upvalue_count + 1)) upvalue_count++;
    if (lua_iscfunction(lua, function)) {
        lua_pushcfunction(lua, lua_tocfunction(lua, function));
        Slice name = permanents_get_name(lua, -1);
        if (!name.length)
            script_raise_error(lua, "cannot save closure: it captures a built-in function that cannot be saved");
        buffer_append_byte(saver->out, SAVED_C_CLOSURE);
        pack_bytes(saver->out, name);
        pack_unsigned(saver->out, (uint64_t)upvalue_count);
    } else {
        Buffer code = {};
        bytecode_dump(lua, &code, false);
        buffer_append_byte(saver->out, SAVED_FUNCTION);
        pack_bytes(saver->out, buffer_get_slice(&code));
        buffer_free(&code);
    }
    for (int upvalue = 1; upvalue <= upvalue_count; upvalue++) save_upvalue(saver, function, upvalue, number);
}

static void save_container(Saver *saver, int index) {
    lua_State *lua = saver->lua;
    Slice name = permanents_get_name(lua, index);
    lua_pushvalue(lua, index);
    if (name.length) {
        buffer_append_byte(saver->out, SAVED_PERMANENT);
        pack_bytes(saver->out, name);
    } else if (lua_rawget(lua, saver->numbers) != LUA_TNIL) {
        buffer_append_byte(saver->out, SAVED_BACK_REFERENCE);
        pack_unsigned(saver->out, (uint64_t)lua_tointeger(lua, -1));
    } else {
        lua_copy(lua, index, -1);
        lua_pushinteger(lua, ++saver->numbered_count);
        lua_rawset(lua, saver->numbers);
        (lua_isfunction(lua, index) ? save_function : save_table)(saver, index);
    }
}

static void save_scalar(Saver *saver, int index) {
    lua_State *lua = saver->lua;
    Handle handle = handle_get(lua, index);
    TableKey key = handle_to_key(lua, index);
    buffer_append_byte(saver->out, SAVED_VALUE);
    if (key.value.type == VALUE_TEXT) {
        buffer_append_byte(saver->out, VALUE_TEXT);
        pack_bytes(saver->out, key.text);
    } else if (handle.kind == HANDLE_SCRIPT) {
        script_raise_error(lua, "a script property cannot be saved for later: read it after the delay");
    } else {
        bool is_float = lua_type(lua, index) == LUA_TNUMBER && !lua_isinteger(lua, index);
        value_pack(saver->out, is_float ? value_from_float(lua_tonumber(lua, index)) : key.value);
    }
    if (handle.kind != HANDLE_OBJECT) return;
    lua_pushinteger(lua, (lua_Integer)handle.number);
    lua_rawseti(lua, saver->objects, ++saver->object_count);
}

/* Pops a value, and writes its record. */
static void save_and_pop(Saver *saver) {
    lua_State *lua = saver->lua;
    int index = lua_gettop(lua);
    size_t start_length = saver->out->length;
    luaL_checkstack(lua, 12, nullptr);
    if (++saver->depth > MAX_SAVED_DEPTH)
        script_raise_error(lua, "cannot save closure: captured values are nested more than %d deep", MAX_SAVED_DEPTH);
    if (handle_is_table(lua, index) || lua_isfunction(lua, index))
        save_container(saver, index);
    else
        save_scalar(saver, index);
    saver->depth--;
    lua_settop(lua, index - 1);
    if (saver->out->length > (size_t)vm_get_from_lua(lua)->settings->max_value_bytes)
        script_raise_error(lua, "saved closure exceeds script.value_bytes (%I)",
                           (lua_Integer)vm_get_from_lua(lua)->settings->max_value_bytes);
    budget_charge(lua, COST_SAVE_ITEM + (saver->depth ? 0 : (saver->out->length - start_length) / BYTES_PER_STEP));
}

/* Pushes a table of the keys in `set` that are already saved or are permanents, indexed by their numbers or names. */
static void push_known_keys(const Saver *saver, int set) {
    lua_State *lua = saver->lua;
    lua_newtable(lua);
    int known_keys = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, set); lua_settop(lua, known_keys + 1)) {
        budget_charge(lua, COST_SAVE_ITEM);
        Slice name = permanents_get_name(lua, known_keys + 1);
        lua_pushvalue(lua, known_keys + 1);
        if (name.length)
            lua_pushlstring(lua, name.data, name.length);
        else if (lua_rawget(lua, saver->numbers) == LUA_TNIL)
            continue;
        lua_pushvalue(lua, known_keys + 1);
        lua_rawset(lua, known_keys);
    }
}

/* For the table at `list_index` in the deferred list, saves the deferred entries whose keys are known. Returns
 * whether there were any. */
static bool save_deferred_entries(Saver *saver, lua_Integer list_index) {
    lua_State *lua = saver->lua;
    /* Stack indexes. */
    int table = lua_gettop(lua) + 1, set = table + 1, known_keys = set + 1, sorted_keys = known_keys + 1,
        key = sorted_keys + 1;
    lua_rawgeti(lua, saver->deferred, list_index);
    lua_rawgeti(lua, saver->deferred, list_index + 1);
    push_known_keys(saver, set);
    lua_Integer count = handle_push_keys(lua, known_keys, false);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, sorted_keys, i);
        lua_rawget(lua, known_keys);
        lua_pushvalue(lua, table);
        save_and_pop(saver);
        lua_pushvalue(lua, key);
        save_and_pop(saver);
        lua_pushvalue(lua, key);
        lua_rawget(lua, table);
        save_and_pop(saver);
        lua_pushnil(lua);
        lua_rawset(lua, set);
    }
    lua_settop(lua, table - 1);
    return count;
}

/* Repeats until no entry is saved, because a saved value may contain the key of another entry. An entry whose key
 * nothing else refers to is dropped: it is unreachable, since `pairs` rejects such keys. */
static void save_all_deferred_entries(Saver *saver) {
    for (bool has_progressed = true; has_progressed;) {
        has_progressed = false;
        for (lua_Integer list_index = 1; list_index < (lua_Integer)lua_rawlen(saver->lua, saver->deferred);
             list_index += 2) {
            budget_charge(saver->lua, COST_SAVE_ITEM);
            has_progressed |= save_deferred_entries(saver, list_index);
        }
    }
}

SavedClosure closure_save(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    int top = lua_gettop(lua);
    Saver saver = {.lua = lua,
                   .out = &vm_get_from_lua(lua)->scratch,
                   .numbers = top + 1,
                   .upvalues = top + 2,
                   .objects = top + 3,
                   .deferred = top + 4};
    saver.out->length = 0;
    luaL_checkstack(lua, 16, nullptr);
    lua_createtable(lua, 0, 4);
    lua_createtable(lua, 0, 4);
    lua_createtable(lua, 4, 0);
    lua_newtable(lua);
    lua_pushvalue(lua, index);
    save_and_pop(&saver);
    save_all_deferred_entries(&saver);
    uint64_t digest = GUINT64_TO_LE(slice_compute_digest(buffer_get_slice(saver.out)));
    buffer_append(saver.out, (Slice){(const char *)&digest, sizeof digest});

    /* The aligned array of object ids follows the bytes, outside the length of the buffer. */
    size_t length = saver.out->length, padding = -length % sizeof(ObjectId);
    char *unused_space = buffer_reserve(saver.out, padding + (size_t)saver.object_count * sizeof(ObjectId));
    ObjectId *objects = (ObjectId *)(unused_space + padding);
    for (lua_Integer i = 0; i < saver.object_count; i++) {
        lua_rawgeti(lua, saver.objects, i + 1);
        objects[i] = (ObjectId)lua_tointeger(lua, -1);
        lua_pop(lua, 1);
    }
    lua_settop(lua, top);
    return (SavedClosure){
        .bytes = buffer_get_slice(saver.out), .objects = objects, .object_count = (size_t)saver.object_count};
}
