#include "core/script/value_converter.h"

#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/frozen_table.h"
#include "core/script/handle.h"
#include "core/script/vm_state.h"

constexpr int INITIAL_ENTRY_CAPACITY = 16;

static const char TOO_LARGE_ERROR[] = "that value is too large to store";
static const char TOO_DEEP_ERROR[] = "those tables are nested too deeply to store";

/* Records `error`, and returns NIL. Lua yields a table's entries in a different order on each run, but a replay
 * needs the same message and the same charge. So only the size limit ends the traversal, and of the other errors the
 * alphabetically first is kept. */
static Value set_error(ValueConverter *converter, const char *error) {
    if (converter->remaining_bytes >= 0 && (!converter->error || strcmp(error, converter->error) < 0))
        converter->error = error;
    return NIL;
}

static bool reserve_bytes(ValueConverter *converter, size_t byte_count) {
    converter->remaining_bytes -= (int64_t)byte_count;
    if (converter->remaining_bytes < 0) converter->error = TOO_LARGE_ERROR;
    return converter->remaining_bytes >= 0;
}

/* Returns the reason why the table on top of the stack cannot be stored, or nullptr. */
static const char *validate_table(lua_State *lua, const ValueConverter *converter) {
    for (int i = 0; i < converter->depth; i++)
        if (converter->open_tables[i] == lua_topointer(lua, -1)) return "a table that contains itself cannot be stored";
    if (converter->depth == MAX_TABLE_NESTING_DEPTH || !lua_checkstack(lua, 8)) return TOO_DEEP_ERROR;
    if (!lua_getmetatable(lua, -1)) return nullptr;
    lua_pop(lua, 1);
    return "a table with a metatable cannot be stored";
}

/* Converts the table on top of the stack. */
static Value convert_table(lua_State *lua, ValueConverter *converter) {
    const char *error = validate_table(lua, converter);
    if (error) return set_error(converter, error);
    Array(TableEntry) entries = {};
    array_reserve(&entries, INITIAL_ENTRY_CAPACITY);
    int table = lua_gettop(lua);
    converter->open_tables[converter->depth++] = lua_topointer(lua, table);
    for (lua_pushnil(lua); converter->remaining_bytes >= 0 && lua_next(lua, table); lua_pop(lua, 1)) {
        if (handle_to_key(lua, -2).value.type == VALUE_NIL)
            set_error(converter, "a stored table's keys must be text, numbers, booleans or objects");
        TableEntry entry = {value_converter_try_convert(lua, -2, converter), NIL};
        entry.value = value_converter_try_convert(lua, -1, converter);
        array_push(&entries, entry);
    }
    converter->depth--;
    lua_settop(lua, table);
    TableEntry *trimmed_entries = g_memdup2(entries.items, entries.count * sizeof *trimmed_entries);
    g_free(entries.items);
    return value_from_table(table_from_entries(trimmed_entries, entries.count, (int64_t)lua_rawlen(lua, table)));
}

static Value convert_args(const Vm *vm, ValueConverter *converter) {
    const Args *args = vm->frame->call->args;
    Table *table = table_new();
    for (uint32_t i = 0; i < args->count; i++) {
        Value key = value_new_text(world_get_name_string(vm->world, args->names[i]));
        table_swap_entry(table, key, value_copy(args->values[i]));
        value_release(key);
    }
    reserve_bytes(converter, table->size_bytes);
    return value_from_table(table);
}

static Value convert_handle(lua_State *lua, Handle handle, ValueConverter *converter) {
    const Vm *vm = vm_get_from_lua(lua);
    if (handle.kind == HANDLE_OBJECT) return value_from_id(handle.number);
    bool is_stale =
        handle.kind == HANDLE_ARGS ? handle.number != vm->frame->serial : handle.number >= vm->handle_entries.count;
    if (is_stale) return set_error(converter, "that value belongs to another script");
    if (handle.kind == HANDLE_ARGS) return convert_args(vm, converter);
    const HandleEntry *entry = handle_get_entry(lua, handle);
    Value value = entry->current_table ? value_from_table(entry->current_table) : entry->value;
    if (value.type == VALUE_SCRIPT && converter->depth && !converter->allows_nested_scripts)
        return set_error(converter, "a script cannot be stored inside a table");
    if (!reserve_bytes(converter, value_get_size(value))) return NIL;
    if (converter->depth + table_get_height(value) > MAX_TABLE_NESTING_DEPTH)
        return set_error(converter, TOO_DEEP_ERROR);
    return value_copy(value);
}

static Value convert_text(Slice bytes, const ValueConverter *converter) {
    if (!converter->text_cache) return value_new_text(bytes);
    SharedString *text = g_hash_table_lookup(converter->text_cache, bytes.data);
    if (!text) {
        text = shared_string_new(bytes);
        g_hash_table_insert(converter->text_cache, (gpointer)bytes.data, text);
    }
    return value_from_shared_string(shared_string_retain(text));
}

static Value convert_by_type(lua_State *lua, int index, ValueConverter *converter) {
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return NIL;
    case LUA_TBOOLEAN: return value_from_boolean(lua_toboolean(lua, index));
    case LUA_TNUMBER:
        return lua_isinteger(lua, index) ? value_from_integer(lua_tointeger(lua, index))
                                         : value_from_float(lua_tonumber(lua, index));
    case LUA_TSTRING:
        return reserve_bytes(converter, lua_rawlen(lua, index)) ? convert_text(handle_to_slice(lua, index), converter)
                                                                : NIL;
    case LUA_TLIGHTUSERDATA: return convert_handle(lua, handle_get(lua, index), converter);
    case LUA_TTABLE: {
        frozen_table_push_contents(lua, index);
        Value table = reserve_bytes(converter, sizeof(Table)) ? convert_table(lua, converter) : NIL;
        lua_pop(lua, 1);
        return table;
    }
    default:
        lua_pushvalue(lua, index);
        Script *script = converter->convert_function ? converter->convert_function(converter, lua) : nullptr;
        lua_pop(lua, 1);
        return script ? value_from_script(script) : set_error(converter, "a function cannot be stored");
    }
}

Value value_converter_try_convert(lua_State *lua, int index, ValueConverter *converter) {
    Value value = reserve_bytes(converter, sizeof(Value)) ? convert_by_type(lua, index, converter) : NIL;
    if (!converter->error) return value;
    value_release(value);
    return NIL;
}

static Value convert_and_charge(lua_State *lua, int index, bool allows_nested_scripts) {
    Vm *vm = vm_get_from_lua(lua);
    ValueConverter converter; /* not zeroed, because `open_tables` is large */
    converter.remaining_bytes = vm->settings->max_value_bytes;
    converter.convert_function = nullptr;
    converter.text_cache = nullptr;
    converter.allows_nested_scripts = allows_nested_scripts;
    converter.error = nullptr;
    converter.depth = 0;
    Value value = value_converter_try_convert(lua, index, &converter);
    /* Charging may raise, so the value is kept in `vm->handle_entries` meanwhile, where vm_end_chain would release
     * it. */
    array_push(&vm->handle_entries, (HandleEntry){.value = value});
    uint64_t byte_count = (uint64_t)(vm->settings->max_value_bytes - MAX(converter.remaining_bytes, 0));
    budget_charge(lua, byte_count / (value.type == VALUE_TEXT ? BYTES_PER_STEP : 8));
    vm->handle_entries.count--;
    if (converter.error == TOO_LARGE_ERROR)
        script_raise_error(lua, "%s: it exceeds script.value_bytes (%I)", converter.error,
                           (lua_Integer)vm->settings->max_value_bytes);
    if (converter.error) script_raise_error(lua, "%s", converter.error);
    return value;
}

Value value_from_lua(lua_State *lua, int index) {
    return lua_isinteger(lua, index) ? value_from_integer(lua_tointeger(lua, index))
                                     : convert_and_charge(lua, index, false);
}

Value value_from_lua_with_scripts(lua_State *lua, int index) { return convert_and_charge(lua, index, true); }
