#include "game/api/inspect.h"

#include <lauxlib.h>

#include "core/script/handle.h"
#include "core/script/library/basics.h"

/* Beyond any of these limits, the rest of a table is shown as "...". MAX_ENTRY_COUNT applies to each table. */
constexpr int MAX_TABLE_DEPTH = 4;
constexpr int MAX_ENTRY_COUNT = 50;
constexpr int MAX_OUTPUT_BYTES = 8000;

/* Pops a string and appends it to the string at `output_index`. A luaL_Buffer is unsuitable, because the table
 * traversal also uses the stack. */
static void append_top(lua_State *lua, int output_index) {
    lua_pushvalue(lua, output_index);
    lua_insert(lua, -2);
    lua_concat(lua, 2);
    lua_replace(lua, output_index);
}

static void append_literal(lua_State *lua, int output_index, const char *literal) {
    lua_pushstring(lua, literal);
    append_top(lua, output_index);
}

/* Appends the value at `value_index`, which is nested in `depth` tables, to the string at `output_index`. */
static void append_value(lua_State *lua, int value_index, int output_index, int depth);

static void append_table(lua_State *lua, int table_index, int output_index, int depth) {
    lua_Integer key_count = handle_push_keys(lua, table_index, true);
    int key_index = lua_gettop(lua) + 1;
    append_literal(lua, output_index, "{");
    for (lua_Integer i = 1; i <= key_count; i++, lua_settop(lua, key_index - 1)) {
        append_literal(lua, output_index, i > 1 ? ", " : " ");
        lua_rawgeti(lua, key_index - 1, i);
        /* Keys that are tables or functions have no deterministic order, so the output stops at the first such key. */
        if (i > MAX_ENTRY_COUNT || depth >= MAX_TABLE_DEPTH || lua_rawlen(lua, output_index) > MAX_OUTPUT_BYTES ||
            handle_to_key(lua, key_index).value.type == VALUE_NIL) {
            append_literal(lua, output_index, "...");
            break;
        }
        if (lua_type(lua, key_index) == LUA_TSTRING) {
            lua_pushfstring(lua, "%s = ", lua_tostring(lua, key_index));
            append_top(lua, output_index);
        } else if (!lua_isinteger(lua, key_index) || lua_tointeger(lua, key_index) != i) {
            append_literal(lua, output_index, "[");
            append_value(lua, key_index, output_index, MAX_TABLE_DEPTH);
            append_literal(lua, output_index, "] = ");
        }
        lua_gettable(lua, table_index);
        append_value(lua, key_index, output_index, depth + 1);
    }
    append_literal(lua, output_index, key_count ? " }" : "}");
    lua_settop(lua, key_index - 2);
}

static void append_value(lua_State *lua, int value_index, int output_index, int depth) {
    luaL_checkstack(lua, 8, nullptr);
    if (handle_is_table(lua, value_index)) {
        append_table(lua, value_index, output_index, depth);
        return;
    }
    const char *quote = lua_type(lua, value_index) == LUA_TSTRING ? "\"" : "";
    append_literal(lua, output_index, quote);
    library_push_tostring(lua, value_index);
    append_top(lua, output_index);
    append_literal(lua, output_index, quote);
}

int inspect_call_and_format_results(lua_State *lua) {
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    luaL_checkstack(lua, 4, nullptr);
    if (!lua_gettop(lua)) lua_pushnil(lua);
    lua_pushliteral(lua, "");
    int output_index = lua_gettop(lua);
    for (int value_index = 1; value_index < output_index && lua_rawlen(lua, output_index) <= MAX_OUTPUT_BYTES;
         value_index++) {
        if (value_index > 1) append_literal(lua, output_index, ", ");
        append_value(lua, value_index, output_index, 0);
    }
    return 1;
}
