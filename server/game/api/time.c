/* Time and timers: the bindings for the game clock. Timers are stored, so each survives a crash and fires once. */
#include "game/api/time.h"

#include <assert.h>
#include <stdlib.h>

#include "core/catalog/overrides.h"
#include "core/script/budget.h"
#include "core/script/continuation/closure.h"
#include "core/script/continuation/lexer.h"
#include "core/script/continuation/wait.h"
#include "core/script/error.h"
#include "core/script/suspension.h"
#include "core/script/vm_state.h"
#include "game/api/arguments.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/api/quota.h"
#include "game/runtime/chain.h"
#include "game/runtime/player_quota.h"
#include "game/session/game_state.h"

/* Schedules `timer`, and takes ownership of its script and its pinned objects. Raises if a quota is then exceeded. */
static void add_timer(lua_State *lua, Timer timer) {
    Game *game = game_get_from_lua(lua);
    assert(timer.zone == authority_get_zone(game->vm->frame));
    int64_t previous_bytes = quota_get_zone_bytes(lua);
    int64_t previous_count = player_quota_get_usage(game, timer.zone, PLAYER_RESOURCE_TIMERS);
    timer.player = chain_get_player(game);
    timer_queue_add(game->timers, timer);
    /* A suspended script's pending work may finish, but each call may set only one timer, so that the work cannot
     * multiply. */
    ScriptFrame *frame = game->vm->frame;
    if (frame->has_set_timer && suspension_is_active(game->vm, frame->call))
        script_raise_error(lua, "this script is suspended");
    frame->has_set_timer = true;
    quota_check_player_usage(lua, timer.zone, PLAYER_RESOURCE_TIMERS, previous_count);
    quota_check_zone_timers(lua);
    quota_check_zone_bytes(lua, previous_bytes);
}

/* Pins to `timer` each distinct object in `sorted_ids` for which authority_can_modify returns `is_writable`. */
static void pin_objects(const Vm *vm, Timer *timer, const ObjectIds *sorted_ids, bool is_writable) {
    array_each (id, sorted_ids) {
        bool is_duplicate = id != sorted_ids->items && id[-1] == *id;
        const Object *object = is_duplicate ? nullptr : world_get_object(vm->world, *id);
        if (object && authority_can_modify(vm, object) == is_writable) array_push(&timer->pinned_ids, *id);
    }
}

/* Pins to `timer` its `self` and the objects that `closure` captures, so that they stay readable until the timer
 * fires. Those that the running script may modify come first, and are granted to the resumed script. */
static void pin_captured_objects(const Vm *vm, Timer *timer, SavedClosure closure) {
    ObjectIds ids = {};
    array_push(&ids, timer->self);
    for (size_t i = 0; i < closure.object_count; i++) array_push(&ids, closure.objects[i]);
    /* The action's room remains granted after each wait, even if `self` moves. */
    const Call *call = vm->frame->call;
    const Object *room = call->args ? args_get_object(call->args, vm->world, NAME_in) : nullptr;
    if (room) array_push(&ids, room->id);
    for (uint32_t i = 0; call->signature == CALL_RESUME && i < call->granted_objects->count; i++) {
        const Object *granted_object = world_get_object(vm->world, call->granted_objects->items[i]);
        if (granted_object && granted_object->flags & OBJECT_ROOM) array_push(&ids, granted_object->id);
    }
    object_ids_sort(&ids);
    pin_objects(vm, timer, &ids, true);
    timer->granted_count = timer->pinned_ids.count;
    pin_objects(vm, timer, &ids, false);
    array_free(&ids);
}

/** after(time: Time, action: function)
 * Runs `action` after `time`, with copies of the values that the function has captured. */
static int api_after(lua_State *lua) {
    const Call *call = binding_begin_call(lua, COST_ACTION);
    Game *game = game_get_from_lua(lua);
    Milliseconds delay = binding_check_delay(lua, 1);
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    SavedClosure closure = closure_save(lua, 2);
    Timer timer = {.due = game->now + delay,
                   .zone = authority_get_zone(vm_get_from_lua(lua)->frame),
                   .self = call->self->id,
                   .property = call->property,
                   .script = script_copy_without_code(call->script),
                   .data =
                       suspension_get_caller_zone(call) ? value_from_integer(suspension_get_caller_zone(call)) : NIL};
    timer.script->closure = shared_string_new(closure.bytes);
    pin_captured_objects(game->vm, &timer, closure);
    add_timer(lua, timer);
    return 0;
}

/** now() -> number
 * Returns the game time, in seconds since the Unix epoch. The value does not change while a script runs. */
static int api_now(lua_State *lua) {
    binding_begin_call(lua, COST_READ);
    lua_pushnumber(lua, (double)game_get_from_lua(lua)->now / 1000);
    return 1;
}

/** wait(time: Time)
 * Runs the rest of the script after `time`. The call must be a statement of the script's own body. */
static int api_wait(lua_State *lua) {
    /* The compiler rewrites every `wait` statement, so only an indirect call reaches this function. */
    script_raise_error(lua, "wait must be a statement of its own, called by its name, such as wait(\"6h\")");
}

/* Returns whether `script` might call inherited(). A function from a world file or a saved closure might do so
 * through a helper, so only other scripts are searched for the word. */
static bool can_call_inherited(const Script *script) {
    return script->is_from_file || script->closure ||
           lexer_has_word(shared_string_get_slice(script->source), SLICE("inherited"));
}

/* Returns whether the script of `call` has been edited or removed: it is neither the current value of its property
 * nor reachable from that value through inherited(). */
static bool is_script_outdated(const World *world, const Call *call) {
    /* A verb's script and an @eval are not stored in a property. */
    if (!slice_starts_with(world_get_name_string(world, call->property), SLICE("lua:"))) return false;
    for (const Object *owner = call->self; owner; owner = owner->prototype) {
        const Script *script = value_as_script(property_get_value(object_get_own_property(owner, call->property)));
        for (; script; script = overrides_get_shadowed_script(world, owner, call->property, script)) {
            if (script->digest == call->script->digest) return false;
            if (!can_call_inherited(script)) return true;
        }
    }
    return true;
}

/* Implements WAIT_LOOP_CHECK_NAME, which the `wait` rewriter calls between the iterations of a loop. Ends a resumed
 * script whose `self` is destroyed or whose source has been edited, so that a loop does not run its old version for
 * ever. */
static int api_end_if_outdated(lua_State *lua) {
    const Call *call = binding_begin_call(lua, COST_READ);
    bool is_outdated = call->signature == CALL_RESUME &&
                       (!object_exists(call->self) || is_script_outdated(vm_get_from_lua(lua)->world, call));
    if (is_outdated) budget_end_script(lua);
    return 0;
}

const luaL_Reg TIME_FUNCTIONS[] = {
    {"after", api_after}, {"now", api_now}, {"wait", api_wait}, {WAIT_LOOP_CHECK_NAME, api_end_if_outdated}, {}};

/* Removes the timer that repeats `command` on `object`. Returns whether there was such a timer. */
static bool cancel_repeating_timer(lua_State *lua, const Object *object, Name command) {
    TimerQueue *timers = game_get_from_lua(lua)->timers;
    Timer *timer = timer_queue_find_repeating(timers, object->id, command);
    if (timer) timer_queue_remove(timers, timer);
    return timer != nullptr;
}

/** obj:every(time: Time, command: string)
 * Runs `command` on the object at the interval `time`, until `cancel` stops it, another `every` replaces it, or the
 * object is destroyed. */
static int api_object_every(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    const Object *object = object_get_state_holder(authority_check_writable_object(lua, 1));
    Milliseconds period = binding_check_delay(lua, 2);
    Name command = arguments_check_command_name(lua, 3);
    if (object_get_property(object, command).type != VALUE_SCRIPT) arguments_raise_unknown_command(lua, object, 3);
    cancel_repeating_timer(lua, object, command);
    add_timer(lua, (Timer){.due = game_get_from_lua(lua)->now + period,
                           .period = period,
                           .zone = authority_get_zone(vm_get_from_lua(lua)->frame),
                           .self = object->id,
                           .property = command});
    return 0;
}

/** obj:cancel(command: string) -> boolean
 * Stops the repetition of `command` that `every` started. Returns whether the command was repeating. */
static int api_object_cancel(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    const Object *object = object_get_state_holder(authority_check_writable_object(lua, 1));
    lua_pushboolean(lua, cancel_repeating_timer(lua, object, arguments_check_command_name(lua, 2)));
    return 1;
}

const luaL_Reg TIME_METHODS[] = {{"every", api_object_every}, {"cancel", api_object_cancel}, {}};
