/* Commands, messages, outputs and the queue: the bindings that invoke other objects' command scripts, immediately or
 * through an object's command queue. */
#include "game/api/commands.h"

#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/value_converter.h"
#include "core/script/vm_state.h"
#include "core/signal/hook_name.h"
#include "core/space/spatial_properties.h"
#include "core/text/words.h"
#include "game/api/arguments.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/api/quota.h"
#include "game/runtime/command_invocation.h"
#include "game/runtime/command_queue.h"
#include "game/runtime/wire_dispatch.h"
#include "game/session/game_state.h"

/* Returns the object at index 1. Raises unless the object exports the command named at index 2, or the running
 * script may modify the object. */
static Object *check_command_target(lua_State *lua) {
    Object *object = binding_check_live_object(lua, 1);
    bool is_exported =
        !(object->flags & OBJECT_DEFINITION) && object_exports_command(object, binding_check_string(lua, 2));
    return is_exported ? object : authority_check_writable_object(lua, 1);
}

/* Returns a copy of the optional table at `index`. The caller releases the result. */
static Value convert_params(lua_State *lua, int index) {
    luaL_argexpected(lua, lua_isnoneornil(lua, index) || handle_is_table(lua, index), index, "table");
    return value_from_lua(lua, index);
}

/** obj:playcommand(name: string, params: table?) -> boolean
 * Runs the command `name` immediately, on the object and then on its parts. Returns whether any of them has that
 * command. */
static int api_object_playcommand(lua_State *lua) {
    binding_begin_call(lua, COST_CALL);
    Vm *vm = vm_get_from_lua(lua);
    Name command = arguments_check_command_name(lua, 2);
    Object *object = check_command_target(lua);
    budget_charge(lua, object_get_contents(object)->parts.count);
    Value params = convert_params(lua, 3);
    /* The command is granted only those objects in `params` that the calling script may itself modify. */
    ObjectIds granted_ids = {};
    for (uint32_t i = 0; i < table_get_count(value_as_table(params)); i++) {
        const Object *parameter_object = world_resolve_object(vm->world, params.as.table->entries.items[i].value);
        if (parameter_object && authority_can_modify(vm, parameter_object))
            array_push(&granted_ids, parameter_object->id);
    }
    int invoked_count = invoke_command_with_parts(game_get_from_lua(lua), object,
                                                  &(CommandInvocation){.command = command,
                                                                       .params = params,
                                                                       .granted_ids = &granted_ids,
                                                                       .call_context = vm_get_child_context(vm)});
    array_free(&granted_ids);
    value_release(params);
    return binding_return_boolean(lua, invoked_count);
}

/** obj:fire(output: string, ...: any)
 * Fires the object's wires on `output`. The first object among the other arguments is the activator. The first string,
 * number or boolean among them is passed to the wires that have no parameter. */
static int api_object_fire(lua_State *lua) {
    const Call *call = binding_begin_call(lua, COST_CALL);
    Vm *vm = vm_get_from_lua(lua);
    Object *source = authority_check_writable_object(lua, 1);
    if (source != call->self && !authority_is_owner(vm->frame, source))
        binding_raise_object_error(lua, "only the zone of %s can fire its outputs", source);
    Slice output_name = binding_check_string(lua, 2);
    if (!hook_name_is_valid_word(output_name))
        script_raise_error(lua, "an output's name is a word of letters and digits");
    OutputEvent event = {.call_context = vm_get_child_context(vm)};
    /* The scan runs backwards, so the first argument of each kind wins. An index above the top reads as nil. */
    int value_index = lua_gettop(lua) + 1;
    for (int i = lua_gettop(lua); i > 2; i--) {
        Handle handle = handle_get(lua, i);
        if (handle.kind == HANDLE_OBJECT) event.activator = world_get_object(vm->world, handle.number);
        if (lua_isstring(lua, i) || lua_isboolean(lua, i)) value_index = i;
    }
    event.is_activator_granted = event.activator && authority_can_modify(vm, event.activator);
    event.value = value_from_lua(lua, value_index);
    Buffer output = {};
    words_append_folded(&output, output_name);
    wire_dispatch_fire_output(game_get_from_lua(lua), source, buffer_get_slice(&output), &event);
    buffer_free(&output);
    value_release(event.value);
    binding_check_budget(lua);
    return 0;
}

/* Ends a binding that has added a step to the queue of `object`. Raises if a quota is exceeded; otherwise returns
 * the object to Lua, so that calls can be chained. */
static int finish_enqueue(lua_State *lua, const Object *object, int64_t previous_bytes) {
    const Game *game = game_get_from_lua(lua);
    if (command_queue_get_length(object) > game->settings.max_queue_steps_per_object) {
        const char *format =
            lua_pushfstring(lua, "the queue of %%s exceeded object.queue_steps (%I): stoptweening empties it",
                            (lua_Integer)game->settings.max_queue_steps_per_object);
        binding_raise_object_error(lua, format, object);
    }
    quota_check_zone_timers(lua);
    quota_check_zone_bytes(lua, previous_bytes);
    lua_settop(lua, 1);
    return 1;
}

/* Returns whether `object`, or a part of it at any depth, has a script in the property `command`. */
static bool has_command(const Object *object, Name command) {
    if (object_get_property(object, command).type == VALUE_SCRIPT) return true;
    array_each (part, &object_get_contents(object)->parts)
        if (has_command(*part, command)) return true;
    return false;
}

/** obj:queuecommand(name: string) -> Object
 * Appends the command `name` to the object's queue. The command runs when the queue reaches it, and never before the
 * running script ends. Returns the object, as every queue method does. */
static int api_object_queuecommand(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Name command = arguments_check_command_name(lua, 2);
    Object *object = object_get_state_holder(check_command_target(lua));
    if (!lua_isnoneornil(lua, 3))
        script_raise_error(lua, "queuecommand takes no params: use playcommand, or a property");
    if (!has_command(object, command)) arguments_raise_unknown_command(lua, object, 2);
    int64_t previous_bytes = quota_get_zone_bytes(lua);
    command_queue_add_command(game_get_from_lua(lua), object, command, authority_get_zone(vm_get_from_lua(lua)->frame));
    return finish_enqueue(lua, object, previous_bytes);
}

/* Implements obj:sleep, and with `is_tween`, obj:linear. */
static int enqueue_pause(lua_State *lua, bool is_tween) {
    binding_begin_call(lua, COST_ACTION);
    Object *object = object_get_state_holder(authority_check_writable_object(lua, 1));
    Milliseconds duration = binding_check_delay(lua, 2);
    int64_t previous_bytes = quota_get_zone_bytes(lua);
    command_queue_add_pause(game_get_from_lua(lua), object, duration, is_tween,
                            authority_get_zone(vm_get_from_lua(lua)->frame));
    return finish_enqueue(lua, object, previous_bytes);
}

/** obj:sleep(time: Time) -> Object
 * Appends a pause of length `time` to the object's queue. */
static int api_object_sleep(lua_State *lua) { return enqueue_pause(lua, false); }

/** obj:linear(time: Time) -> Object
 * Appends a step of length `time` to the object's queue. Each `set` that follows is interpolated linearly over that
 * step. */
static int api_object_linear(lua_State *lua) { return enqueue_pause(lua, true); }

/** obj:set(key: string, value: number) -> Object
 * Sets the numeric property `key` to `value` when the object's queue reaches this step, or gradually if the call
 * follows `linear`. */
static int api_object_set(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    World *world = vm_get_from_lua(lua)->world;
    Object *object = object_get_state_holder(authority_check_writable_object(lua, 1));
    Slice key = binding_check_string(lua, 2);
    Name property = hook_name_has_colon(key) ? NAME_NONE : name_table_find(world->names, key);
    luaL_checktype(lua, 3, LUA_TNUMBER);
    if (!value_is_number(object_get_property(object, property)) || name_is_structural(property))
        script_raise_error(lua, "set moves a property that holds a number, and \"%s\" holds none",
                           lua_tostring(lua, 2));
    authority_check_protected_property(lua, object, property);
    Value number = value_from_lua(lua, 3);
    const char *expected = spatial_validate_property(object, property, number);
    if (expected) script_raise_error(lua, "%s must be %s", lua_tostring(lua, 2), expected);
    int64_t previous_bytes = quota_get_zone_bytes(lua);
    command_queue_set_property(game_get_from_lua(lua), object, property, number,
                               authority_get_zone(vm_get_from_lua(lua)->frame));
    return finish_enqueue(lua, object, previous_bytes);
}

/* Implements obj:stoptweening, and with `should_finish_tweens`, obj:finishtweening. */
static int clear_queue(lua_State *lua, bool should_finish_tweens) {
    binding_begin_call(lua, COST_CALL);
    Object *object = object_get_state_holder(authority_check_writable_object(lua, 1));
    budget_charge(lua,
                  value_get_size(property_get_value(object_get_own_property(object, ENGINE_queue))) / BYTES_PER_STEP);
    command_queue_clear(game_get_from_lua(lua), object, should_finish_tweens,
                        authority_get_zone(vm_get_from_lua(lua)->frame));
    lua_settop(lua, 1);
    return 1;
}

/** obj:stoptweening() -> Object
 * Empties the object's queue, and leaves each property at its current value. */
static int api_object_stoptweening(lua_State *lua) { return clear_queue(lua, false); }

/** obj:finishtweening() -> Object
 * Empties the object's queue, and sets each property to the final value that the queue would have given it. */
static int api_object_finishtweening(lua_State *lua) { return clear_queue(lua, true); }

const luaL_Reg COMMAND_METHODS[] = {{"playcommand", api_object_playcommand},
                                    {"queuecommand", api_object_queuecommand},
                                    {"fire", api_object_fire},
                                    {"sleep", api_object_sleep},
                                    {"linear", api_object_linear},
                                    {"set", api_object_set},
                                    {"stoptweening", api_object_stoptweening},
                                    {"finishtweening", api_object_finishtweening},
                                    {}};

/** broadcast(name: string, params: table?) -> integer
 * Sends the message `name` immediately to every subscriber in the world, oldest first. Returns the number of
 * subscribers. */
static int api_broadcast(lua_State *lua) {
    binding_begin_call(lua, COST_CALL);
    Game *game = game_get_from_lua(lua);
    Slice name = binding_check_string(lua, 1);
    if (!hook_name_is_valid_word(name)) script_raise_error(lua, "a message's name is a word of letters and digits");
    if (slice_equals_ignore_case(name, SLICE("boot"))) script_raise_error(lua, "only the server broadcasts Boot");
    Buffer *property = binding_reset_scratch_buffer(lua);
    buffer_append_string(property, MESSAGE_PREFIX);
    words_append_folded(property, name);
    Name message = name_table_find(game->world->names, buffer_get_slice(property));
    Value params = convert_params(lua, 2);
    uint32_t subscriber_count = invoke_message_handlers(game, message, params);
    value_release(params);
    budget_charge(lua, 2 * (uint64_t)subscriber_count);
    lua_pushinteger(lua, subscriber_count);
    return 1;
}

/** MESSAGEMAN:Broadcast(name: string, params: table?) -> integer
 * Sends the message `name` to every subscriber, and returns the number of subscribers. It is an alias of
 * `broadcast`. */
static int api_messageman_broadcast(lua_State *lua) {
    luaL_argcheck(lua, lua_istable(lua, 1), 1, "call it with a colon: MESSAGEMAN:Broadcast(name)");
    lua_remove(lua, 1);
    return api_broadcast(lua);
}

const luaL_Reg COMMAND_FUNCTIONS[] = {{"broadcast", api_broadcast}, {}};
const luaL_Reg MESSAGEMAN_FUNCTIONS[] = {{"Broadcast", api_messageman_broadcast}, {}};
