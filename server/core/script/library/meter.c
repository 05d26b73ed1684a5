#include "core/script/library/meter.h"

#include <assert.h>
#include <lauxlib.h>
#include <math.h>

#include "core/script/budget.h"
#include "core/script/handle.h"

constexpr int COST_FORMAT_INTEGER = 16;
constexpr int COST_FORMAT_FLOAT = 60;
constexpr int COST_PARSE_NUMBER = 16;

/* The upvalue of call_metered. */
typedef struct {
    const MeteredFunction *metered;
    lua_CFunction function;
} WrapperData;

uint64_t meter_get_float_cost(double number) {
    int exponent = 0;
    frexp(number, &exponent);
    return COST_FORMAT_FLOAT + (uint64_t)ABS(exponent) / 2;
}

void meter_charge_text_conversion(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TNUMBER) return;
    budget_charge(lua,
                  lua_isinteger(lua, index) ? COST_FORMAT_INTEGER : meter_get_float_cost(lua_tonumber(lua, index)));
}

void meter_charge_number_conversion(lua_State *lua, int index) {
    if (lua_type(lua, index) == LUA_TSTRING) budget_charge(lua, COST_PARSE_NUMBER + lua_rawlen(lua, index));
}

Slice library_check_text(lua_State *lua, int index) {
    Slice text;
    text.data = luaL_checklstring(lua, index, &text.length);
    return text;
}

lua_Integer library_get_position(lua_State *lua, int index, lua_Integer default_position, Slice text) {
    lua_Integer position = luaL_optinteger(lua, index, default_position);
    return position < 0 ? position + (lua_Integer)text.length + 1 : position;
}

void meter_append_text(luaL_Buffer *out, Slice text) {
    budget_charge(out->L, 1 + text.length / BYTES_PER_STEP);
    luaL_addlstring(out, text.data, text.length);
}

void meter_append_value(luaL_Buffer *out) {
    meter_charge_text_conversion(out->L, -1);
    budget_charge_bytes(out->L, handle_to_slice(out->L, -1).length);
    luaL_addvalue(out);
}

/* The wrapped function runs in the wrapper's own Lua call frame, so that its errors have the right name and line. */
static int call_metered(lua_State *lua) {
    const WrapperData *wrapper = lua_touserdata(lua, lua_upvalueindex(1));
    const char *argument_type = wrapper->metered->argument_types;
    int argument_count = lua_gettop(lua);
    budget_charge(lua, wrapper->metered->steps + (uint64_t)argument_count);
    for (int index = 1; index <= argument_count; index++, argument_type += argument_type[1] != '\0') {
        if (*argument_type == 't') meter_charge_text_conversion(lua, index);
        if (*argument_type == 'n') meter_charge_number_conversion(lua, index);
    }
    if (wrapper->metered->prepare) wrapper->metered->prepare(lua);
    return wrapper->function(lua);
}

void meter_wrap_function(lua_State *lua, const MeteredFunction *metered) {
    lua_CFunction function = metered->function ? metered->function : lua_tocfunction(lua, -1);
    assert(function && *metered->argument_types);
    lua_pop(lua, 1);
    *(WrapperData *)lua_newuserdatauv(lua, sizeof(WrapperData), 0) = (WrapperData){metered, function};
    lua_pushcclosure(lua, call_metered, 1);
}

void meter_wrap_library(lua_State *lua, const MeteredFunction *functions) {
    for (const MeteredFunction *metered = functions; metered->name; metered++) {
        lua_getfield(lua, -1, metered->name);
        meter_wrap_function(lua, metered);
        lua_setfield(lua, -2, metered->name);
    }
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (!lua_isfunction(lua, -1) || lua_tocfunction(lua, -1) == call_metered) continue;
        lua_pushnil(lua);
        lua_setfield(lua, -4, lua_tostring(lua, -3));
    }
}
