/* The lua_CFunctions string.find, string.match, string.gmatch and string.gsub, built on pattern_matcher.h. */
#pragma once

#include <lua.h>

int library_string_find(lua_State *lua);
int library_string_match(lua_State *lua);
int library_string_gmatch(lua_State *lua);
int library_string_gsub(lua_State *lua);

/* Registers the iterator of string.gmatch as a permanent. */
void library_open_patterns(lua_State *lua);
