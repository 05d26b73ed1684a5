/* Converts a Lua value to a Value, by deep copy. The caller releases the result. */
#pragma once

#include <lua.h>

#include "core/world/table.h"

typedef struct ValueConverter ValueConverter;

/* The options and the state of one conversion. `error` and `depth` start as zero. */
struct ValueConverter {
    /* The size by which the result may still grow, counted as for quotas. It is negative once exceeded. */
    int64_t remaining_bytes;
    /* Optional: returns a new reference to a script for the function on top of the stack, or nullptr. The callback must
     * not raise. */
    Script *(*convert_function)(ValueConverter *converter, lua_State *lua);
    /* Optional: maps the address of a Lua string's bytes to its SharedString, so that each string is copied once. */
    GHashTable *text_cache;
    bool allows_nested_scripts; /* tables may hold script handles, because the result will not be stored */
    const char *error;          /* a static message, or nullptr */
    int depth;                  /* number of tables being converted */
    const void *open_tables[MAX_TABLE_NESTING_DEPTH]; /* the addresses of those tables, to detect cycles */
};

/* Converts the value at `index`. Never raises: on failure, sets `converter->error` and returns NIL. */
[[nodiscard]] Value value_converter_try_convert(lua_State *lua, int index, ValueConverter *converter);

/* Converts the value at `index`, and charges the running script. Raises if the value cannot be stored. */
[[nodiscard]] Value value_from_lua(lua_State *lua, int index);

/* Works like value_from_lua, for a value that will not be stored, and whose tables may therefore hold scripts. */
[[nodiscard]] Value value_from_lua_with_scripts(lua_State *lua, int index);
