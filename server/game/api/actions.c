/* Actions and signals: the bindings that start actions and signals, and inherited(). */
#include "game/api/actions.h"

#include "base/suggest.h"
#include "core/catalog/overrides.h"
#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/value_converter.h"
#include "core/script/vm.h"
#include "core/script/vm_state.h"
#include "core/signal/hook_name.h"
#include "core/signal/verb.h"
#include "core/world/displacement.h"
#include "core/world/property.h"
#include "game/api/arguments.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/command/command.h"
#include "game/runtime/action.h"
#include "game/session/game_state.h"

/* Records an actor's location before an action, to detect a move that the running script has no authority for. */
typedef struct {
    const Object *actor;
    int64_t arrival;        /* actor->arrival before the action; every move changes that field */
    bool is_move_forbidden; /* `actor` is a fixture of another zone */
} MoveGuard;

static MoveGuard make_move_guard(lua_State *lua, const Object *actor) {
    return (MoveGuard){.actor = actor,
                       .arrival = actor->arrival,
                       .is_move_forbidden = authority_is_foreign_fixture(vm_get_from_lua(lua)->frame, actor)};
}

/* Pushes `has_succeeded` and returns 1. Raises instead if the action moved a fixture of another zone, which rolls
 * the action back: otherwise a script could use a verb to bypass authority_check_fixture_access. */
static int finish_action(lua_State *lua, MoveGuard move_guard, bool has_succeeded) {
    if (move_guard.is_move_forbidden && move_guard.actor->arrival != move_guard.arrival)
        authority_raise_fixture_error(lua, move_guard.actor);
    return binding_return_boolean(lua, has_succeeded);
}

/** obj:perform(line: string) -> boolean, string?
 * Runs `line` as if the object had typed it, with all of its signals. Returns whether the action succeeded, and also
 * the parser's message if `line` did not parse. */
static int api_object_perform(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Game *game = game_get_from_lua(lua);
    Object *actor = authority_check_writable_object(lua, 1);
    Slice line = binding_check_string(lua, 2);
    if (line.length > (size_t)game->settings.max_line_bytes)
        script_raise_error(lua, "the line to perform exceeded limits.line_bytes (%I)",
                           (lua_Integer)game->settings.max_line_bytes);
    budget_charge(lua, line.length);
    MoveGuard move_guard = make_move_guard(lua, actor);
    Buffer error = {};
    PerformStatus status = command_perform(game, actor, line, &error);
    Buffer *error_message = binding_reset_scratch_buffer(lua);
    buffer_append(error_message, buffer_get_slice(&error));
    buffer_free(&error);
    if (status == PERFORM_PERSONAL) script_raise_error(lua, "only a player can type that: it cannot be performed");
    finish_action(lua, move_guard, status == PERFORM_DONE);
    if (!error_message->length) return 1;
    binding_push_slice(lua, buffer_get_slice(error_message));
    return 2;
}

/* Returns the verb called `name`. Raises if there is none, or if only a player can use the verb and `actor` cannot. */
static Verb *check_verb(lua_State *lua, const Object *actor, Slice name) {
    const VerbTable *verbs = &game_get_from_lua(lua)->catalog->verbs;
    Verb *verb = verb_table_find_by_name(verbs, name);
    if (verb && !verb_can_be_forced(verb, actor)) script_raise_error(lua, "only a player can choose to %s", name.data);
    if (verb) return verb;
    Suggestion suggestion = {.input = name};
    array_each (candidate, &verbs->all)
        suggestion_add_candidate(&suggestion, shared_string_get_slice((*candidate)->name));
    Buffer *hint = binding_reset_scratch_buffer(lua);
    suggestion_append_hint(&suggestion, hint);
    script_raise_error(lua, "there is no verb \"%s\".%s", name.data, buffer_get_string(hint));
}

/* Raises unless the running script may modify every object in `args`. As in obj:move, a player can be sent to any room,
 * so a room in a `far` role is exempt if `actor` is a player. A being of the script's zone that has walked into another
 * zone can use what is in its room, as it can through obj:perform. */
static void check_role_authority(lua_State *lua, const Verb *verb, const Object *actor, const Args *args) {
    const ScriptFrame *frame = vm_get_from_lua(lua)->frame;
    bool is_visitor =
        displacement_is_visitor(actor) && (actor == frame->call->self || authority_is_owner(frame, actor));
    for (uint32_t i = 0; i < args->count; i++) {
        const Object *object = world_resolve_object(vm_get_from_lua(lua)->world, args->values[i]);
        if (!object) continue;
        const Role *role = verb_find_role(verb, args->names[i]);
        bool is_room = (object->flags & (OBJECT_ROOM | OBJECT_DEFINITION)) == OBJECT_ROOM;
        if (is_room && role && role->is_far && actor->flags & OBJECT_PLAYER) continue;
        if (is_visitor && !(object->flags & OBJECT_ENTITY) && object_is_within(object, actor->location)) continue;
        handle_push_object(lua, object);
        authority_check_writable_object(lua, -1);
        lua_pop(lua, 1);
    }
}

static ValueType get_role_type(const Role *role) {
    if (role_is_object(role)) return VALUE_OBJECT;
    return role->kind == ROLE_NUMBER ? VALUE_INTEGER : VALUE_TEXT;
}

/* Raises if `args` lacks a required role of `verb`, or has a value of the wrong type for a role. */
static void check_role_types(lua_State *lua, const Verb *verb, const Args *args) {
    array_each (role, &verb->roles) {
        ValueType actual_type = args_get(args, role->name).type;
        ValueType expected_type = get_role_type(role);
        if (actual_type != expected_type && (actual_type != VALUE_NIL || !role->is_optional))
            script_raise_error(lua, "%s needs %s for \"%s\"", verb->name->bytes, value_get_type_name(expected_type),
                               world_get_name_string(vm_get_from_lua(lua)->world, role->name).data);
    }
}

/** obj:act(verb: string, roles: Args?) -> boolean
 * Runs `verb` as the object, with all of its signals, and returns whether the action succeeded. Unlike `perform`, it
 * takes objects instead of words: `cat:act("eat", { what = donut })`. */
static int api_object_act(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Game *game = game_get_from_lua(lua);
    Object *actor = authority_check_writable_object(lua, 1);
    Verb *verb = check_verb(lua, actor, binding_check_string(lua, 2));
    const Args *args = arguments_check_named_args(lua, 3, false);
    check_role_authority(lua, verb, actor, args);
    check_role_types(lua, verb, args);
    MoveGuard move_guard = make_move_guard(lua, actor);
    return finish_action(lua, move_guard, action_run(game, verb, actor, args, vm_get_child_context(game->vm)));
}

/* Returns a new verb, owned by the caller, that raises only the signal `name`. Each object in `args` except `in`
 * becomes an optional role, with `what` first. */
static Verb *make_signal_verb(World *world, Slice name, const Args *args) {
    Verb *verb = verb_new(world, name);
    Roles *roles = verb_reserve_roles(verb, args->count);
    for (uint32_t i = 0; i < args->count && roles->count < MAX_ROLE_COUNT; i++) {
        if (args->values[i].type != VALUE_OBJECT || args->names[i] == NAME_in) continue;
        uint32_t index = args->names[i] == NAME_what ? 0 : roles->count;
        memmove(roles->items + index + 1, roles->items + index, (roles->count - index) * sizeof(Role));
        roles->count++;
        roles->items[index] = (Role){.name = args->names[i], .is_optional = true};
    }
    verb_finalize(verb, world);
    return verb;
}

/** obj:raise(signal: string, args: Args?) -> boolean
 * Raises a script-defined signal, with the object as its actor, through every phase. Returns false if a script refused
 * the signal. */
static int api_object_raise(lua_State *lua) {
    binding_begin_call(lua, 8 * (uint64_t)COST_ACTION);
    Game *game = game_get_from_lua(lua);
    Object *actor = authority_check_writable_object(lua, 1);
    Slice name = binding_check_string(lua, 2);
    bool has_uppercase = strcspn(name.data, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") < name.length;
    if (!hook_name_is_valid_word(name) || has_uppercase)
        script_raise_error(lua, "a signal's name must be a lowercase word");
    Name signal = arguments_intern_name(lua, name);
    array_each (verb, &game->catalog->verbs.all)
        array_each (verb_signal, &(*verb)->signals)
            if (*verb_signal == signal)
                script_raise_error(lua, "\"%s\" is raised by a verb: use act or perform", name.data);
    const Args *args = arguments_check_named_args(lua, 3, true);
    Verb *signal_verb = make_signal_verb(game->world, name, args);
    return binding_return_boolean(
        lua, action_run_owning_verb(game, signal_verb, actor, args, vm_get_child_context(game->vm)));
}

/** obj:glance()
 * Shows a player their current room, as happens after a move. */
static int api_object_glance(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    action_show_room(game_get_from_lua(lua), authority_check_writable_object(lua, 1),
                     vm_get_child_context(vm_get_from_lua(lua)));
    binding_check_budget(lua);
    return 0;
}

/* The property of an actor that holds the arguments of its parked action. The name is stored in the database. */
#define PARKED_PROPERTY ZONE_STATE_PREFIX "parked"

/** obj:park()
 * Stores the actor's current action for `resume`, replacing any action that is already parked. Call it from a verb's
 * `Check`, which then refuses the action. */
static int api_object_park(lua_State *lua) {
    const Call *call = binding_begin_call(lua, COST_ACTION);
    World *world = vm_get_from_lua(lua)->world;
    if (call->signature != CALL_VERB || binding_check_live_object(lua, 1) != call->actor)
        script_raise_error(lua, "only a verb can park its actor's action");
    handle_push_args(lua, vm_get_from_lua(lua)->frame);
    world_set_property(world, call->actor, name_table_intern(world->names, SLICE(PARKED_PROPERTY)),
                       value_from_lua(lua, -1), call->script->zone);
    return 0;
}

/** obj:resume(go_on: boolean?) -> boolean
 * Continues the object's parked action from the verb's checks, or discards that action if `go_on` is false. Returns
 * whether the action ran and succeeded. */
static int api_object_resume(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Game *game = game_get_from_lua(lua);
    Object *actor = authority_check_writable_object(lua, 1);
    Name property = name_table_find(game->world->names, SLICE(PARKED_PROPERTY));
    bool should_continue = lua_isnoneornil(lua, 2) || lua_toboolean(lua, 2);
    handle_push_value(lua, property_get_value(object_get_own_property(actor, property)));
    Args *args = arguments_check_named_args(lua, lua_gettop(lua), false);
    if (!args->count) return binding_return_boolean(lua, false);
    world_set_property(game->world, actor, property, NIL, ZONE_NONE);
    Verb *verb = verb_table_find_by_name(&game->catalog->verbs, value_as_slice(args_get(args, NAME_verb)));
    return binding_return_boolean(lua, should_continue && verb &&
                                           action_resume(game, verb, actor, args, vm_get_child_context(game->vm)));
}

/** obj:say(text: string, to: Object?) -> boolean
 * Makes the object say `text`, optionally to `to`. Equivalent to `obj:act("say", { evoke = text, iob = to })`. */
static int api_object_say(lua_State *lua) {
    lua_settop(lua, 3);
    lua_newtable(lua);
    lua_insert(lua, 2);
    lua_setfield(lua, 2, "iob");
    lua_setfield(lua, 2, "evoke");
    lua_pushliteral(lua, "say");
    lua_insert(lua, 2);
    return api_object_act(lua);
}

const luaL_Reg ACTION_METHODS[] = {{"perform", api_object_perform}, {"act", api_object_act},
                                   {"say", api_object_say},         {"raise", api_object_raise},
                                   {"glance", api_object_glance},   {"park", api_object_park},
                                   {"resume", api_object_resume},   {}};

/* Returns a copy of `call` for the script that call->script overrides: the script that a builder's edit shadows on the
 * same object, or else the script of a prototype. The result's `script` is nullptr if there is neither. */
static Call make_inherited_call(const Vm *vm, const Call *call) {
    const Object *owner = call->inherited_from ? call->inherited_from : call->self;
    while (owner && !object_get_own_property(owner, call->property)) owner = owner->prototype;
    Script *shadowed = owner ? overrides_get_shadowed_script(vm->world, owner, call->property, call->script) : nullptr;

    Call result = *call;
    result.context = vm_get_child_context(vm);
    result.inherited_from = owner && !shadowed ? owner->prototype : owner;
    if (shadowed && shadowed->is_alias)
        result.property = name_table_find(vm->world->names, shared_string_get_slice(shadowed->source));
    result.script =
        shadowed && !shadowed->is_alias ? shadowed : vm_resolve_script(vm, result.inherited_from, &result.property);
    return result;
}

/** inherited() -> boolean|string|nil, string?
 * Runs the script that the running script overrides, if there is one, and returns its results. */
static int api_inherited(lua_State *lua) {
    const Call *call = binding_begin_call(lua, COST_CALL);
    Vm *vm = vm_get_from_lua(lua);
    if (call->signature == CALL_RESUME || call->signature == CALL_VERB)
        script_raise_error(lua, "inherited() works only in an object's script, and only before it waits");
    Call inherited_call = make_inherited_call(vm, call);
    if (!inherited_call.script) return 0;
    CallResult result = vm_call(vm, &inherited_call);
    array_push(&vm->handle_entries, (HandleEntry){.value = result.text ? value_from_shared_string(result.text) : NIL});
    binding_check_budget(lua);
    if (result.status == CALL_FAILED) script_raise_error(lua, "the inherited script failed");
    if (result.status == CALL_REFUSED) lua_pushboolean(lua, false);
    if (result.text) binding_push_slice(lua, shared_string_get_slice(result.text));
    return (result.status == CALL_REFUSED) + (result.text != nullptr);
}

const luaL_Reg ACTION_FUNCTIONS[] = {{"inherited", api_inherited}, {}};
