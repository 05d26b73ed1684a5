/* The Lua bindings that invoke commands, broadcast messages, fire outputs and change an object's command queue. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg COMMAND_FUNCTIONS[];    /* global functions */
extern const luaL_Reg MESSAGEMAN_FUNCTIONS[]; /* functions of the MESSAGEMAN table */
extern const luaL_Reg COMMAND_METHODS[];      /* methods of objects */
