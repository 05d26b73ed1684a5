#include "core/script/handle.h"

#include <assert.h>
#include <lauxlib.h>
#include <stdlib.h>

#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/frozen_table.h"

static bool is_same_entry(const HandleEntry *a, const HandleEntry *b) {
    return a->value.as.reference_count == b->value.as.reference_count && a->derived_id == b->derived_id &&
           a->is_read_only == b->is_read_only;
}

/* Returns the handle number for `entry`. Adding the same entry again gives the same number, so that == works in
 * Lua. */
static uint32_t add_entry(Vm *vm, HandleEntry entry) {
    uint32_t *last_number =
        entry.value.type == VALUE_TABLE ? &entry.value.as.table->handle_hint : &entry.value.as.script->handle_hint;
    if (*last_number < vm->handle_entries.count && is_same_entry(&vm->handle_entries.items[*last_number], &entry))
        return *last_number;
    value_retain(entry.value);
    array_push(&vm->handle_entries, entry);
    *last_number = vm->handle_entries.count - 1;
    return *last_number;
}

void handle_push_entry(Vm *vm, HandleEntry entry) {
    lua_State *lua = vm->lua;
    ValuePayload payload = entry.value.as;
    switch (entry.value.type) {
    case VALUE_TEXT: lua_pushlstring(lua, payload.text->bytes, payload.text->length); break;
    case VALUE_TABLE: handle_push(lua, HANDLE_TABLE, add_entry(vm, entry)); break;
    case VALUE_SCRIPT: handle_push(lua, HANDLE_SCRIPT, add_entry(vm, (HandleEntry){.value = entry.value})); break;
    default: handle_push_scalar(lua, entry.value);
    }
}

/* Sets `entry->current_table` to the derived object's copy of the inherited table, or to that table if there is no
 * copy. */
static void resolve_inherited_table(const World *world, HandleEntry *entry) {
    const Object *derived = world_get_object(world, entry->derived_id);
    Table *inherited = entry->value.as.table, *root = table_get_root(inherited);
    Table *own_table = derived ? object_get_own_table(derived, root->property) : nullptr;
    Table *copy = own_table && own_table->copied_from == root ? table_find_in_copy(inherited, own_table) : nullptr;
    entry->current_table = copy ? copy : inherited;
}

HandleEntry *handle_get_entry(lua_State *lua, Handle handle) {
    Vm *vm = vm_get_from_lua(lua);
    if (handle.number >= vm->handle_entries.count)
        script_raise_error(lua, "that value belongs to a script that has finished");
    HandleEntry *entry = &vm->handle_entries.items[handle.number];
    if (entry->derived_id)
        resolve_inherited_table(vm->world, entry);
    else
        entry->current_table = value_as_table(entry->value);
    return entry;
}

const Call *handle_get_call(lua_State *lua, Handle handle) {
    const ScriptFrame *frame = vm_get_from_lua(lua)->frame;
    if (frame->serial != handle.number) script_raise_error(lua, "those args belong to another script");
    return frame->call;
}

const char *handle_get_type_name(lua_State *lua, int index) {
    static const char *const NAMES[] = {
        [HANDLE_OBJECT] = "object", [HANDLE_ARGS] = "table", [HANDLE_TABLE] = "table", [HANDLE_SCRIPT] = "script"};
    HandleKind kind = handle_get(lua, index).kind;
    return kind == HANDLE_NONE ? luaL_typename(lua, index) : NAMES[kind];
}

bool handle_is_table(lua_State *lua, int index) {
    HandleKind kind = handle_get(lua, index).kind;
    return kind == HANDLE_TABLE || kind == HANDLE_ARGS || lua_istable(lua, index);
}

TableKey handle_to_key(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TSTRING: return table_key_from_text(handle_to_slice(lua, index));
    case LUA_TBOOLEAN: return table_key_from_value(value_from_boolean(lua_toboolean(lua, index)));
    case LUA_TNUMBER: {
        int is_integral;
        lua_Integer integer = lua_tointegerx(lua, index, &is_integral);
        Value number = is_integral ? value_from_integer(integer) : value_from_float(lua_tonumber(lua, index));
        return table_key_from_value(table_is_valid_key(number) ? number : NIL);
    }
    default: {
        Handle handle = handle_get(lua, index);
        return table_key_from_value(handle.kind == HANDLE_OBJECT ? value_from_id(handle.number) : NIL);
    }
    }
}

typedef struct {
    TableKey key;
    lua_Integer unsorted_index; /* from 1 */
} SortItem;

/* Keys of type VALUE_NIL, which have no order, come last. */
static int compare_sort_items(const void *left, const void *right) {
    const TableKey *a = &((const SortItem *)left)->key, *b = &((const SortItem *)right)->key;
    if (a->value.type == VALUE_NIL || b->value.type == VALUE_NIL) return COMPARE(b->value.type, a->value.type);
    return table_key_compare(*a, *b);
}

/* Replaces the list of keys on top of the stack with a sorted one. */
static void sort_keys(lua_State *lua, lua_Integer count, bool allow_unordered_keys) {
    SortItem *keys = lua_newuserdatauv(lua, (size_t)count * sizeof *keys, 0);
    bool is_sorted = true, is_list = true;
    uint64_t byte_count = 0;
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, -2, i + 1);
        keys[i] = (SortItem){handle_to_key(lua, -1), i + 1};
        if (keys[i].key.value.type == VALUE_NIL && !allow_unordered_keys)
            script_raise_error(lua, "pairs cannot walk a table that has a table or a function as a key");
        byte_count += keys[i].key.text.length;
        lua_Integer integer_key = value_as_integer(keys[i].key.value);
        is_list = is_list && integer_key >= 1 && integer_key <= count;
        is_sorted = is_sorted && (!i || compare_sort_items(&keys[i - 1], &keys[i]) <= 0);
        lua_pop(lua, 1);
    }
    /* The order in which Lua yields keys differs between runs, so the charge must not depend on `is_sorted`. */
    budget_charge_bytes(lua, byte_count);
    if (!is_list) budget_charge(lua, 3 * (uint64_t)count * g_bit_storage((gulong)count));
    if (!is_sorted) {
        qsort(keys, (size_t)count, sizeof *keys, compare_sort_items);
        lua_createtable(lua, (int)count, 0);
        for (lua_Integer i = 0; i < count; i++) {
            lua_rawgeti(lua, -3, keys[i].unsorted_index);
            lua_rawseti(lua, -2, i + 1);
        }
        lua_replace(lua, -3);
    }
    lua_pop(lua, 1);
}

static void append_key(lua_State *lua, int list_index, lua_Integer *count) {
    constexpr int COST_LIST_KEY = 8;
    budget_charge(lua, COST_LIST_KEY);
    lua_rawseti(lua, list_index, ++*count);
}

lua_Integer handle_push_keys(lua_State *lua, int index, bool allow_unordered_keys) {
    luaL_checkstack(lua, 8, nullptr);
    index = lua_absindex(lua, index);
    Handle handle = handle_get(lua, index);
    lua_Integer count = 0;
    lua_newtable(lua);
    int list_index = lua_gettop(lua);
    if (handle.kind == HANDLE_TABLE) {
        const Table *table = handle_get_entry(lua, handle)->current_table;
        array_each (table_entry, &table->entries) {
            handle_push_value(lua, table_entry->key);
            append_key(lua, list_index, &count);
        }
        return count;
    }
    if (handle.kind == HANDLE_ARGS) {
        const Args *args = handle_get_call(lua, handle)->args;
        while (count < args->count) {
            lua_pushstring(lua, world_get_name_string(vm_get_from_lua(lua)->world, args->names[count]).data);
            append_key(lua, list_index, &count);
        }
    } else {
        frozen_table_push_contents(lua, index);
        for (lua_pushnil(lua); lua_next(lua, -2);) {
            lua_copy(lua, -2, -1);
            append_key(lua, list_index, &count);
        }
        lua_pop(lua, 1);
    }
    sort_keys(lua, count, allow_unordered_keys);
    return count;
}

void handle_set_script_function(lua_State *lua, Script *script) {
    assert(lua_isfunction(lua, -1) && !script->function_slot);
    script->function_slot = luaL_ref(lua, LUA_REGISTRYINDEX);
    script->obsolete_function_slots = &vm_get_from_lua(lua)->obsolete_function_slots;
}
