#include "core/script/length.h"

#include <glib.h>
#include <stdint.h>

static_assert(LUA_VERSION_NUM == 504, "LuaValue and LuaTable copy private structs of Lua 5.4");

/* Lua's TValue. */
typedef struct {
    lua_Number value;
    uint8_t tag;
} LuaValue;

/* The first fields of Lua's Table. Reading the array part directly, instead of calling luaH_getint for every key, makes
 * `#` 5 times as fast on an empty table and 2.5 times as fast on a list of three items. */
typedef struct {
    void *next;
    uint8_t header[4];
    unsigned array_size; /* exact, because only upstream luaH_getn lowers this field below the real size */
    const LuaValue *array;
    void *nodes;
    void *free_node; /* nullptr if the table has no hash part */
} LuaTable;

constexpr uint8_t TAG_TYPE_MASK = 0x0f; /* the masked bits are 0 for every variant of nil */
constexpr lua_Unsigned SHORT_LIST_LENGTH = 8;

const LuaValue *length_find_value(const LuaTable *table, lua_Integer key) __asm__("luaH_getint");
lua_Unsigned length_find_border(const LuaTable *table) __asm__("__wrap_luaH_getn");

static inline bool has_key(const LuaTable *table, lua_Unsigned key) {
    if (key <= table->array_size) return table->array[key - 1].tag & TAG_TYPE_MASK;
    return table->free_node && length_find_value(table, (lua_Integer)key)->tag & TAG_TYPE_MASK;
}

lua_Unsigned length_find_border(const LuaTable *table) {
    /* Holes below SHORT_LIST_LENGTH count, so that { a, nil, c } has length 3, as authors expect. */
    lua_Unsigned length = table->free_node ? SHORT_LIST_LENGTH : MIN(table->array_size, SHORT_LIST_LENGTH);
    while (length && !has_key(table, length)) length--;
    if (length < SHORT_LIST_LENGTH) return length;
    while (length <= LUA_MAXINTEGER / 2 && has_key(table, 2 * length)) length *= 2;
    for (lua_Unsigned bit = length / 2; bit; bit /= 2)
        if (has_key(table, length + bit)) length += bit;
    return length;
}

void length_check_replacement(lua_State *lua) {
    /* For a table whose only key is 3, upstream Lua returns the border 0. */
    constexpr int EXPECTED_LENGTH = 3;
    lua_newtable(lua);
    lua_pushboolean(lua, true);
    lua_rawseti(lua, -2, EXPECTED_LENGTH);
    /* The operator and lua_rawlen call luaH_getn from different object files. */
    lua_len(lua, -1);
    lua_Integer operator_length = lua_tointeger(lua, -1);
    lua_Integer raw_length = (lua_Integer)lua_rawlen(lua, -2);
    lua_pop(lua, 2);
    if (operator_length != EXPECTED_LENGTH || raw_length != EXPECTED_LENGTH)
        g_error("Lua's length operator is not replaced: for { [%d] = true }, # is %lld and lua_rawlen is %lld, but "
                "both must be %d. Link with --wrap=luaH_getn against a static Lua 5.4 that has one object file for "
                "each source file.",
                EXPECTED_LENGTH, operator_length, raw_length, EXPECTED_LENGTH);
}
