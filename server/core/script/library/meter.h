/* Charges the running script for calls of library functions, and for the conversions and copies that they make. A
 * function here that charges raises if the script must stop. */
#pragma once

#include <lauxlib.h>

#include "base/slice.h"

/* A library function, and the cost of a call. */
typedef struct {
    const char *name;
    /* One letter for each argument; the last letter applies to all further arguments. `t` is read as text, `n` is read
     * as a number, and `-` is not converted. Conversions between text and numbers are charged. */
    const char *argument_types;
    uint64_t steps;                  /* for every call, in addition to one step for each argument */
    void (*prepare)(lua_State *lua); /* optional: runs first, to charge for work that depends on the arguments */
    lua_CFunction function;          /* optional: replaces upstream Lua's function */
} MeteredFunction;

/* Wraps each of `functions` in the table on top of the stack, and removes that table's other functions. `functions`
 * ends with a zeroed entry, and must outlive the Lua state. */
void meter_wrap_library(lua_State *lua, const MeteredFunction *functions);

/* Replaces the C function on top of the stack with a wrapper that charges as `metered` specifies. `metered` must
 * outlive the Lua state. */
void meter_wrap_function(lua_State *lua, const MeteredFunction *metered);

/* Charges for converting the value at `index` to text, if it is a number. */
void meter_charge_text_conversion(lua_State *lua, int index);

/* Charges for converting the value at `index` to a number, if it is a string. */
void meter_charge_number_conversion(lua_State *lua, int index);

/* Returns the cost, in steps, of formatting `number`. */
uint64_t meter_get_float_cost(double number);

/* Returns the argument at `index` as text. Raises unless it is a string or a number. */
Slice library_check_text(lua_State *lua, int index);

/* Returns the optional argument at `index` as a position in `text`, from 1. A negative position counts from the end.
 * The result may lie outside `text`. */
lua_Integer library_get_position(lua_State *lua, int index, lua_Integer default_position, Slice text);

/* Charges for `text`, and appends it to `out`. */
void meter_append_text(luaL_Buffer *out, Slice text);

/* Pops a string or a number, charges for it, and appends it to `out`. */
void meter_append_value(luaL_Buffer *out);
