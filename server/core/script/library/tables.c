#include "core/script/library/tables.h"

#include <lauxlib.h>
#include <lualib.h>

#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/library/meter.h"

constexpr int COST_ITEM = 1;
constexpr int COST_COMPARISON = 2;
constexpr int COST_COMPARATOR = 5; /* calling a comparison function */

static void check_table(lua_State *lua, int index) {
    if (handle_is_table(lua, index)) return;
    luaL_argerror(lua, index, lua_pushfstring(lua, "table expected, got %s", handle_get_type_name(lua, index)));
}

/* Returns the length of argument 1, and raises unless it is a table. */
static lua_Integer check_length(lua_State *lua) {
    check_table(lua, 1);
    return luaL_len(lua, 1);
}

/* Returns the end of a range: the argument at `index`, or by default the length of the table in argument 1. */
static lua_Integer check_range_end(lua_State *lua, int index) {
    check_table(lua, 1);
    return lua_isnoneornil(lua, index) ? luaL_len(lua, 1) : luaL_checkinteger(lua, index);
}

static int push_item(lua_State *lua, lua_Integer position) {
    budget_charge(lua, COST_ITEM);
    return lua_geti(lua, 1, position);
}

static void set_item(lua_State *lua, int table, lua_Integer position) {
    budget_charge(lua, COST_ITEM);
    lua_seti(lua, table, position);
}

/* Replaces a handle to part of an inherited table, on top of the stack, with a copy of its current contents. Such a
 * handle refers to a position in the derived object's copy, so it would not survive a reordering. */
static void copy_if_inherited(lua_State *lua) {
    Handle handle = handle_get(lua, -1);
    const HandleEntry *entry = handle.kind == HANDLE_TABLE ? handle_get_entry(lua, handle) : nullptr;
    if (!entry || !entry->derived_id) return;
    budget_charge(lua, entry->current_table->size_bytes / 8);
    Value copy = value_from_table(table_copy(entry->current_table));
    lua_pop(lua, 1);
    handle_push_value(lua, copy);
    value_release(copy);
}

/* Copies `count` items from the table in argument 1 to the table at `target`, in the order that reads each item
 * before it is overwritten. */
static void copy_items(lua_State *lua, lua_Integer source_position, lua_Unsigned count, int target,
                       lua_Integer target_position) {
    bool is_backwards =
        target_position > source_position && (lua_Unsigned)target_position - (lua_Unsigned)source_position < count;
    for (lua_Unsigned copied_count = 0; copied_count < count; copied_count++) {
        lua_Unsigned offset = is_backwards ? count - 1 - copied_count : copied_count;
        push_item(lua, luaL_intop(+, source_position, offset));
        set_item(lua, target, luaL_intop(+, target_position, offset));
    }
}

static int list_insert(lua_State *lua) {
    lua_Integer length = check_length(lua), position = luaL_intop(+, length, 1);
    int argument_count = lua_gettop(lua);
    if (argument_count != 2 && argument_count != 3)
        return script_raise_error(lua, "wrong number of arguments to 'insert'");
    if (argument_count == 3) {
        meter_charge_number_conversion(lua, 2);
        position = luaL_checkinteger(lua, 2);
        luaL_argcheck(lua, position >= 1 && position - 1 <= length, 2, "position out of bounds");
        copy_if_inherited(lua);
        copy_items(lua, position, (lua_Unsigned)(length - position + 1), 1, luaL_intop(+, position, 1));
    }
    set_item(lua, 1, position);
    return 0;
}

static int list_remove(lua_State *lua) {
    lua_Integer length = check_length(lua), position = luaL_optinteger(lua, 2, length);
    luaL_argcheck(lua, position == length || (position >= 1 && position - 1 <= length), 2, "position out of bounds");
    push_item(lua, position);
    copy_if_inherited(lua);
    if (position < length) copy_items(lua, position + 1, (lua_Unsigned)(length - position), 1, position);
    lua_pushnil(lua);
    set_item(lua, 1, MAX(position, length));
    return 1;
}

static int list_move(lua_State *lua) {
    lua_Integer first = luaL_checkinteger(lua, 2), last = luaL_checkinteger(lua, 3);
    lua_Integer target_position = luaL_checkinteger(lua, 4);
    int target = lua_isnoneornil(lua, 5) ? 1 : 5;
    check_table(lua, 1);
    check_table(lua, target);
    if (first <= last) {
        lua_Unsigned last_offset = (lua_Unsigned)last - (lua_Unsigned)first;
        luaL_argcheck(lua, last_offset < LUA_MAXINTEGER, 3, "too many elements to move");
        luaL_argcheck(lua, target_position <= LUA_MAXINTEGER - (lua_Integer)last_offset, 4, "destination wrap around");
        copy_items(lua, first, last_offset + 1, target, target_position);
    }
    lua_pushvalue(lua, target);
    return 1;
}

static int list_concat(lua_State *lua) {
    lua_Integer last = check_range_end(lua, 4), first = luaL_optinteger(lua, 3, 1);
    Slice separator = lua_isnoneornil(lua, 2) ? SLICE("") : library_check_text(lua, 2);
    luaL_Buffer out;
    luaL_buffinit(lua, &out);
    for (lua_Integer position = first; position <= last; position++) {
        push_item(lua, position);
        if (!lua_isstring(lua, -1))
            return script_raise_error(lua, "invalid value (%s) at index %I in table for 'concat'",
                                      handle_get_type_name(lua, -1), position);
        meter_append_value(&out);
        if (position == last) break;
        meter_append_text(&out, separator);
    }
    luaL_pushresult(&out);
    return 1;
}

static int list_unpack(lua_State *lua) {
    lua_Integer last = check_range_end(lua, 3), first = luaL_optinteger(lua, 2, 1);
    if (first > last) return 0;
    lua_Unsigned last_offset = (lua_Unsigned)last - (lua_Unsigned)first;
    if (last_offset >= LUAI_MAXSTACK) return script_raise_error(lua, "too many results to unpack");
    int count = (int)last_offset + 1;
    budget_charge_bytes(lua, (uint64_t)count * sizeof(Value)); /* for the stack to grow */
    luaL_checkstack(lua, count, "too many results to unpack");
    for (int i = 0; i < count; i++) push_item(lua, first + i);
    return count;
}

/* The stack indexes of table.sort. */
constexpr int SORT_TABLE = 1;
constexpr int SORT_COMPARATOR = 2;
constexpr int SORT_ITEMS = 3; /* a copy of the items, in their original order */

/* Compares the two values on top of the stack. Strings are compared in byte order, whatever the locale. */
static bool is_less(lua_State *lua) {
    int left_type = lua_type(lua, -2), right_type = lua_type(lua, -1);
    if (left_type == LUA_TSTRING && right_type == LUA_TSTRING) {
        Slice a = handle_to_slice(lua, -2), b = handle_to_slice(lua, -1);
        budget_charge_bytes(lua, MIN(a.length, b.length));
        return slice_compare(a, b) < 0;
    }
    if (left_type != LUA_TNUMBER || right_type != LUA_TNUMBER) {
        if (luaL_getmetafield(lua, -2, "__lt") == LUA_TNIL && luaL_getmetafield(lua, -1, "__lt") == LUA_TNIL)
            script_raise_error(lua, "attempt to compare %s with %s: give table.sort a function that compares them",
                               handle_get_type_name(lua, -2), handle_get_type_name(lua, -1));
        lua_pop(lua, 1);
        budget_charge(lua, 2 * COST_COMPARATOR);
    }
    return lua_compare(lua, -2, -1, LUA_OPLT);
}

static bool is_ordered_before(lua_State *lua, lua_Integer item, lua_Integer other) {
    bool has_comparator = !lua_isnil(lua, SORT_COMPARATOR);
    budget_charge(lua, has_comparator ? COST_COMPARATOR : COST_COMPARISON);
    if (has_comparator) lua_pushvalue(lua, SORT_COMPARATOR);
    lua_rawgeti(lua, SORT_ITEMS, item);
    lua_rawgeti(lua, SORT_ITEMS, other);
    if (has_comparator) lua_call(lua, 2, 1);
    bool is_before = has_comparator ? lua_toboolean(lua, -1) : is_less(lua);
    lua_pop(lua, has_comparator ? 1 : 2);
    return is_before;
}

/* Sorts `order`, which holds positions in SORT_ITEMS, by a stable merge sort. Each position stays in `order` exactly
 * once, even if the comparator is inconsistent. */
static void sort_positions(lua_State *lua, int *order, int *scratch, int count) {
    if (count < 2) return;
    int half = count / 2;
    sort_positions(lua, order, scratch, half);
    sort_positions(lua, order + half, scratch, count - half);
    if (count > 8 && !is_ordered_before(lua, order[half], order[half - 1])) return;
    memcpy(scratch, order, (size_t)half * sizeof *order);
    for (int left = 0, right = half, merged = 0; left < half; merged++) {
        bool is_right_first = right < count && is_ordered_before(lua, order[right], scratch[left]);
        order[merged] = is_right_first ? order[right++] : scratch[left++];
    }
}

/* The table is read once and written once, so a comparator that raises leaves it unchanged. */
static int list_sort(lua_State *lua) {
    lua_Integer length = check_length(lua);
    if (length < 2) return 0;
    if (!lua_isnoneornil(lua, SORT_COMPARATOR)) luaL_checktype(lua, SORT_COMPARATOR, LUA_TFUNCTION);
    budget_charge(lua, (uint64_t)length);
    luaL_argcheck(lua, length < INT_MAX, SORT_TABLE, "array too big");
    int count = (int)length;
    lua_settop(lua, SORT_COMPARATOR);
    lua_createtable(lua, count, 0);
    int *order = lua_newuserdatauv(lua, 2 * (size_t)count * sizeof *order, 0);
    for (int i = 0; i < count; i++) {
        order[i] = i + 1;
        push_item(lua, i + 1);
        copy_if_inherited(lua);
        lua_rawseti(lua, SORT_ITEMS, i + 1);
    }
    sort_positions(lua, order, order + count, count);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(lua, SORT_ITEMS, order[i]);
        set_item(lua, SORT_TABLE, i + 1);
    }
    return 0;
}

void library_open_tables(lua_State *lua) {
    static const MeteredFunction FUNCTIONS[] = {
        {"concat", "-tn", COST_READ, .function = list_concat}, {"insert", "-", 1, .function = list_insert},
        {"move", "-nnn-", COST_READ, .function = list_move},   {"pack", "-", COST_WRITE},
        {"remove", "-n", 1, .function = list_remove},          {"sort", "-", COST_WRITE, .function = list_sort},
        {"unpack", "-n", 1, .function = list_unpack},          {},
    };
    luaL_requiref(lua, "table", luaopen_table, true);
    meter_wrap_library(lua, FUNCTIONS);
}
