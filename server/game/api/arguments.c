#include "game/api/arguments.h"

#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/value_converter.h"
#include "core/script/vm_state.h"
#include "core/signal/hook_name.h"
#include "core/text/words.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/runtime/chain.h"
#include "game/session/game_state.h"

constexpr int MAX_NAME_BYTES = 200;

/* The memory that an interned name is charged for in addition to its text. */
constexpr int NAME_OVERHEAD_BYTES = 80;

/* A zone's scripts may intern names up to zone.bytes divided by this. */
constexpr int NAME_QUOTA_DIVISOR = 8;

/* The remaining slots of an Args are reserved for the arguments that the engine adds. */
constexpr int MAX_SCRIPT_ARG_COUNT = MAX_ARG_COUNT - 8;

Name arguments_intern_name(lua_State *lua, Slice name) {
    Vm *vm = vm_get_from_lua(lua);
    if (!name.length || name.length > MAX_NAME_BYTES || !g_utf8_validate_len(name.data, name.length, nullptr))
        script_raise_error(lua, "a name is text, of 1 to %d bytes", MAX_NAME_BYTES);
    Name interned = name_table_find(vm->world->names, name);
    if (interned) return interned;
    /* Interned names are never freed, even by a rollback, so the charge remains until the server restarts. */
    ZoneUsage *usage = world_get_zone_usage(vm->world, authority_get_zone(vm->frame));
    lua_Integer max_name_bytes = vm->settings->max_zone_bytes / NAME_QUOTA_DIVISOR;
    if (!authority_is_unrestricted(vm->frame) && usage->name_bytes > max_name_bytes)
        script_raise_error(lua, "zone's property names exceeded zone.bytes / %d (%I): use a table for keys that vary",
                           NAME_QUOTA_DIVISOR, max_name_bytes);
    usage->name_bytes += (int64_t)name.length + NAME_OVERHEAD_BYTES;
    return name_table_intern(vm->world->names, name);
}

Name arguments_check_command_name(lua_State *lua, int index) {
    Slice command = binding_check_string(lua, index);
    if (!hook_name_is_valid_word(command)) script_raise_error(lua, "a command's name is a word of letters and digits");
    if (slice_equals_ignore_case(command, SLICE("init")))
        script_raise_error(lua, "Init runs only when an object is made");
    Buffer *property = binding_reset_scratch_buffer(lua);
    buffer_append_string(property, COMMAND_PREFIX);
    words_append_folded(property, command);
    return arguments_intern_name(lua, buffer_get_slice(property));
}

void arguments_raise_unknown_command(lua_State *lua, const Object *object, int index) {
    binding_raise_object_error(lua, lua_pushfstring(lua, "%%s has no command \"%s\"", lua_tostring(lua, index)),
                               object);
}

Args *arguments_check_named_args(lua_State *lua, int index, bool requires_writable_objects) {
    Vm *vm = vm_get_from_lua(lua);
    Args *args = &chain_new_action(game_get_from_lua(lua))->action.args;
    if (lua_isnoneornil(lua, index)) return args;
    luaL_argexpected(lua, handle_is_table(lua, index), index, "table");
    lua_Integer count = handle_push_keys(lua, index, false);
    if (count > MAX_SCRIPT_ARG_COUNT)
        script_raise_error(lua, "there can be at most %d arguments", MAX_SCRIPT_ARG_COUNT);
    for (lua_Integer i = 1; i <= count; i++) {
        if (lua_rawgeti(lua, -1, i) != LUA_TSTRING)
            script_raise_error(lua, "each argument needs a name: { what = donut }");
        Name name = arguments_intern_name(lua, handle_to_slice(lua, -1));
        lua_gettable(lua, index);
        Handle handle = handle_get(lua, -1);
        if (requires_writable_objects && handle.kind == HANDLE_OBJECT && world_get_object(vm->world, handle.number))
            authority_check_writable_object(lua, -1);
        args_set(args, name, value_from_lua(lua, -1));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return args;
}
