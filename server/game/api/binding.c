#include "game/api/binding.h"

#include "core/script/handle.h"
#include "core/script/value_converter.h"
#include "core/text/object_names.h"
#include "core/world/timer_queue.h"

/** ---@alias Time number|string Seconds, or text such as "90s", "6h" or "2d".
 * ---@alias Args table<string, any> An action's roles and values, by name.
 * ---@alias SignalScript fun(self: Object, actor: Object, args: Args): result: boolean|string|nil, why: string?
 * ---@alias CommandScript fun(self: Object, params: table<string, any>)
 * ---@alias VerbScript fun(actor: Object, args: Args): result: boolean|string|nil, why: string? */

Buffer *binding_reset_scratch_buffer(lua_State *lua) {
    Buffer *scratch = &vm_get_from_lua(lua)->scratch;
    scratch->length = 0;
    return scratch;
}

void binding_push_slice(lua_State *lua, Slice text) { lua_pushlstring(lua, text.data, text.length); }

void binding_raise_object_error(lua_State *lua, const char *format, const Object *object) {
    Buffer *name = binding_reset_scratch_buffer(lua);
    object_names_append_with_id(name, object);
    script_raise_error(lua, format, buffer_get_string(name));
}

Object *binding_check_object_handle(lua_State *lua, int index) {
    Handle handle = handle_get(lua, index);
    if (G_UNLIKELY(handle.kind != HANDLE_OBJECT))
        luaL_argerror(lua, index,
                      lua_pushfstring(lua, "an object is expected, not %s%s", handle_get_type_name(lua, index),
                                      index == 1 ? ": a method is called with a colon" : ""));
    return world_get_object(vm_get_from_lua(lua)->world, handle.number);
}

Object *binding_check_live_object(lua_State *lua, int index) {
    Object *object = binding_check_object_handle(lua, index);
    if (G_LIKELY(object_exists(object))) return object;
    if (!object) script_raise_error(lua, "that object has been destroyed");
    if (object == vm_get_from_lua(lua)->frame->call->self) budget_end_script(lua);
    binding_raise_object_error(lua, "%s has been destroyed: check its `exists` first", object);
}

Slice binding_check_string(lua_State *lua, int index) {
    Slice text;
    text.data = luaL_checklstring(lua, index, &text.length);
    budget_charge_bytes(lua, text.length);
    return text;
}

Milliseconds binding_check_delay(lua_State *lua, int index) {
    Value time = value_from_lua(lua, index);
    Milliseconds delay = 0;
    bool is_duration = value_to_duration(time, &delay);
    value_release(time);
    if (!is_duration) script_raise_error(lua, "a time is " DURATION_SYNTAX ", up to a hundred years");
    return MAX(delay, MIN_TIMER_DELAY_MS);
}
