#include "core/script/library/math.h"

#include <lauxlib.h>
#include <lualib.h>
#include <math.h>

#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/library/meter.h"
#include "core/script/vm_state.h"
#include "core/world/property.h"

/* Advances the world's SplitMix64 generator. */
static uint64_t generate_random_bits(World *world) {
    Object *root = world_get_object(world, ROOT_OBJECT_ID);
    uint64_t bits = (uint64_t)value_as_integer(object_get_property(root, NAME_random)) + 0x9e3779b97f4a7c15U;
    world_set_property(world, root, NAME_random, value_from_integer((int64_t)bits), ZONE_NONE);
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static int math_random(lua_State *lua) {
    Vm *vm = vm_get_from_lua(lua);
    if (!vm->frame->call)
        return script_raise_error(
            lua, "math.random works only inside a script: a world file must give the same world every time");
    int argument_count = lua_gettop(lua);
    luaL_argcheck(lua, argument_count <= 2, 3, "too many arguments");
    if (!argument_count) {
        lua_pushnumber(lua, (double)(generate_random_bits(vm->world) >> 11) * 0x1p-53);
        return 1;
    }
    lua_Integer low = argument_count == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, argument_count);
    if (argument_count == 1 && !high) {
        low = LUA_MININTEGER;
        high = LUA_MAXINTEGER;
    }
    luaL_argcheck(lua, low <= high, argument_count, "interval is empty");
    uint64_t span = (uint64_t)high - (uint64_t)low;
    uint64_t mask = span ? UINT64_MAX >> __builtin_clzll(span) : 0;
    uint64_t offset;
    do offset = generate_random_bits(vm->world) & mask;
    while (offset > span);
    lua_pushinteger(lua, luaL_intop(+, low, offset));
    return 1;
}

/* The C library's fmod may need one iteration for each bit by which the exponents differ. */
static void charge_remainder(lua_State *lua) {
    int dividend_exponent = 0, divisor_exponent = 0;
    frexp(lua_tonumber(lua, 1), &dividend_exponent);
    frexp(lua_tonumber(lua, 2), &divisor_exponent);
    budget_charge(lua, (uint64_t)MAX(dividend_exponent - divisor_exponent, 0));
}

void library_open_math(lua_State *lua) {
    constexpr int COST_SIMPLE = 2;
    constexpr int COST_TRANSCENDENTAL = 12;
    static const MeteredFunction FUNCTIONS[] = {
        {"abs", "n", COST_SIMPLE},
        {"acos", "n", COST_TRANSCENDENTAL},
        {"asin", "n", COST_TRANSCENDENTAL},
        {"atan", "n", COST_TRANSCENDENTAL},
        {"ceil", "n", COST_SIMPLE},
        {"cos", "n", COST_TRANSCENDENTAL},
        {"deg", "n", COST_SIMPLE},
        {"exp", "n", COST_TRANSCENDENTAL},
        {"floor", "n", COST_SIMPLE},
        {"fmod", "n", COST_SIMPLE, charge_remainder},
        {"log", "n", COST_TRANSCENDENTAL},
        {"max", "n", COST_SIMPLE},
        {"min", "n", COST_SIMPLE},
        {"modf", "n", COST_SIMPLE},
        {"rad", "n", COST_SIMPLE},
        {"random", "n", COST_WRITE, .function = math_random},
        {"sin", "n", COST_TRANSCENDENTAL},
        {"sqrt", "n", COST_SIMPLE},
        {"tan", "n", COST_TRANSCENDENTAL},
        {"tointeger", "n", COST_SIMPLE},
        {"type", "-", COST_SIMPLE},
        {"ult", "n", COST_SIMPLE},
        {},
    };
    luaL_requiref(lua, "math", luaopen_math, true);
    meter_wrap_library(lua, FUNCTIONS);
}
