#include "game/api/registration.h"

#include "core/script/file.h"
#include "core/script/handle.h"
#include "game/api/actions.h"
#include "game/api/catalog.h"
#include "game/api/commands.h"
#include "game/api/fields.h"
#include "game/api/input.h"
#include "game/api/objects.h"
#include "game/api/space.h"
#include "game/api/text.h"
#include "game/api/time.h"
#include "game/api/tuning.h"

void api_register_bindings(lua_State *lua) {
    script_file_open_library(lua);
    lua_pushglobaltable(lua);
    luaL_setfuncs(lua, WORLD_FUNCTIONS, 0);
    luaL_setfuncs(lua, TEXT_FUNCTIONS, 0);
    luaL_setfuncs(lua, TIME_FUNCTIONS, 0);
    luaL_setfuncs(lua, ACTION_FUNCTIONS, 0);
    luaL_setfuncs(lua, COMMAND_FUNCTIONS, 0);
    luaL_setfuncs(lua, TUNING_FUNCTIONS, 0);
    luaL_setfuncs(lua, INPUT_FUNCTIONS, 0);
    luaL_setfuncs(lua, CATALOG_FUNCTIONS, 0);
    lua_newtable(lua);
    luaL_setfuncs(lua, MESSAGEMAN_FUNCTIONS, 0);
    lua_setfield(lua, -2, "MESSAGEMAN");
    lua_newtable(lua);
    luaL_setfuncs(lua, SPACE_FUNCTIONS, 0);
    lua_setfield(lua, -2, "space");
    handle_push(lua, HANDLE_OBJECT, VARIABLES_OBJECT_ID);
    lua_setfield(lua, -2, "world");
    lua_pop(lua, 1);
    fields_install_metatable(lua);
}
