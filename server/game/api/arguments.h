/* Converts a binding's arguments to interned names. Every function requires a running call, and raises a Lua error
 * for an invalid argument. */
#pragma once

#include <lua.h>

#include "core/world/args.h"

/* Interns `name` for use as a property or argument name. A name that is new to the world is charged to the running
 * script's zone. Raises if `name` is empty, too long or not UTF-8, or if the zone has exceeded its quota of names. */
Name arguments_intern_name(lua_State *lua, Slice name);

/* Returns the property that holds the command named by the string at `index`: "lua:command:foo" for "Foo". Raises if
 * the string is not a word, or is "Init". Overwrites the scratch buffer. */
Name arguments_check_command_name(lua_State *lua, int index);

/* Raises the error for a command that `object` lacks. The command name at `index` must have passed
 * arguments_check_command_name, because the name becomes part of a format string. */
[[noreturn]] void arguments_raise_unknown_command(lua_State *lua, const Object *object, int index);

/* Returns the entries of the table at `index` as an Args, which is empty if that argument is nil or absent. The
 * chain owns the result, and frees it when the chain ends. If `requires_writable_objects` is true, raises for an
 * object that the running script may not modify. */
Args *arguments_check_named_args(lua_State *lua, int index, bool requires_writable_objects);
