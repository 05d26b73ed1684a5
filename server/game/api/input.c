/* Inputs, states and controllers: the bindings for the modules in game/controller/. */
#include "game/api/input.h"

#include "core/input/input_map.h"
#include "core/input/input_registry.h"
#include "core/input/state_machine.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/value_converter.h"
#include "core/script/vm_state.h"
#include "core/world/displacement.h"
#include "core/world/property.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/api/quota.h"
#include "game/controller/input_source.h"
#include "game/controller/machine_instance.h"
#include "game/controller/transition_selection.h"
#include "game/runtime/input_state.h"
#include "game/session/game_state.h"
#include "game/session/key_state.h"
#include "game/session/session.h"

/* The limit on the text of a being's taps that are waiting for frames. */
constexpr int MAX_PENDING_TAP_BYTES = 1024;

/* Returns the input called `name`. Raises, with a spelling suggestion, if no Def.Inputs declares it. */
static InputReference check_input(lua_State *lua, Slice name) {
    const InputRegistry *inputs = &game_get_from_lua(lua)->catalog->inputs;
    InputReference reference = input_registry_find(inputs, name);
    if (reference.input) return reference;
    binding_push_slice(lua, name);
    Buffer *hint = binding_reset_scratch_buffer(lua);
    input_registry_append_suggestion(inputs, handle_to_slice(lua, -1), hint);
    script_raise_error(lua, "no Def.Inputs declares \"%s\".%s", lua_tostring(lua, -1), buffer_get_string(hint));
}

/* Returns the input called `name`. Raises if it is undeclared, or is derived from other inputs. */
static InputReference check_pressable_input(lua_State *lua, Slice name) {
    InputReference reference = check_input(lua, name);
    if (!input_is_pressable(reference))
        script_raise_error(lua, "\"%s\" follows from other inputs, so it cannot be pressed%s",
                           reference.input->names[reference.aspect]->bytes,
                           reference.input->type == INPUT_RELATIVE ? ": toward gives the direction that it means" : "");
    return reference;
}

/* Returns the being at `index`. Raises if the object is not a being, or the running script may not modify it. */
static Object *check_writable_being(lua_State *lua, int index) {
    Object *being = authority_check_writable_object(lua, index);
    if (!(being->flags & OBJECT_BEING))
        binding_raise_object_error(lua, "%s is not a being, so it has no inputs", being);
    return being;
}

/* Returns the being at index 1, as check_writable_being does. The inputs that the script supplies may move the being in
 * a later frame, when no script is running, so the displacement is recorded in advance. */
static Object *check_steered_being(lua_State *lua) {
    Object *being = check_writable_being(lua, 1);
    Vm *vm = vm_get_from_lua(lua);
    bool is_own_being =
        authority_is_owner(vm->frame, being) || (being == vm->frame->call->self && !(being->flags & OBJECT_PLAYER));
    if (!is_own_being) displacement_add(vm->world, being, authority_get_zone(vm->frame));
    return being;
}

/** obj:input(name: string) -> boolean, integer, integer?, integer?
 * Returns whether the being's input `name` is active, and its value. The value is from 0 to 1000, or from -1000 to
 * 1000 for an axis. A stick has one value for each axis. */
static int api_object_input(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    const Game *game = game_get_from_lua(lua);
    const Object *being = binding_check_live_object(lua, 1);
    InputReference reference = check_input(lua, binding_check_string(lua, 2));
    InputMap map;
    input_state_read_map(game, being, &map);
    bool is_active = input_map_is_active(&map, reference, input_state_get_table(being, INPUT_STATE_EDGES), game->now);
    lua_pushboolean(lua, is_active);
    if (reference.aspect != ASPECT_LEVEL || reference.input->type != INPUT_STICK) {
        lua_pushinteger(lua,
                        reference.aspect == ASPECT_LEVEL ? map.values[reference.index] : is_active * MAX_INPUT_VALUE);
        return 2;
    }
    for (int axis = 0; axis < reference.input->part_count; axis++)
        lua_pushinteger(lua, input_map_get_stick_axis(&map, reference.input, axis));
    return 1 + reference.input->part_count;
}

/* Sets the injected value of the input named at index 2 for the being at index 1. For a chord, sets each of its
 * parts. A `value` of 0 releases the input. */
static int inject_input(lua_State *lua, lua_Integer value) {
    binding_begin_call(lua, COST_ACTION);
    Game *game = game_get_from_lua(lua);
    Object *being = check_steered_being(lua);
    const InputDefinition *input = check_pressable_input(lua, binding_check_string(lua, 2)).input;
    PressedInputs pressed_inputs = {};
    pressed_inputs_add_table(&pressed_inputs, &game->catalog->inputs,
                             input_state_get_table(being, INPUT_STATE_INJECTED));
    if (input->type != INPUT_CHORD)
        pressed_inputs.values[input - game->catalog->inputs.definitions.items] = (int16_t)value;
    for (int i = 0; input->type == INPUT_CHORD && i < input->part_count; i++)
        pressed_inputs.values[input->part_indexes[i]] = (int16_t)value;
    Value injected = pressed_inputs_to_table(&pressed_inputs, &game->catalog->inputs);
    if (!value_equals(injected, input_state_get(being, INPUT_STATE_INJECTED)))
        input_state_schedule_next_frame(game, being);
    input_state_set(game, being, INPUT_STATE_INJECTED, injected);
    return 0;
}

/** obj:press(name: string, value: integer?)
 * Holds down the button, chord, raw or analog input `name`, starting at the being's next frame. `value` is from 0 to
 * 1000. */
static int api_object_press(lua_State *lua) {
    lua_Integer value = luaL_optinteger(lua, 3, MAX_INPUT_VALUE);
    luaL_argcheck(lua, value >= 0 && value <= MAX_INPUT_VALUE, 3, "a value is from 0 to 1000");
    return inject_input(lua, value);
}

/** obj:release(name: string)
 * Releases the input `name`, which `press` is holding down. */
static int api_object_release(lua_State *lua) { return inject_input(lua, 0); }

/** obj:tap(inputs: string)
 * Presses each of the space-separated `inputs` in order, for one frame each: `dummy:tap "guard north+strike"`. */
static int api_object_tap(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Object *being = check_steered_being(lua);
    Slice pending_taps = value_as_slice(input_state_get(being, INPUT_STATE_QUEUED_TAPS));
    Slice new_taps = binding_check_string(lua, 2);
    if (pending_taps.length + new_taps.length > MAX_PENDING_TAP_BYTES)
        script_raise_error(lua, "the pending taps exceeded %d bytes", MAX_PENDING_TAP_BYTES);
    Buffer *normalized = binding_reset_scratch_buffer(lua);
    input_normalize_sequence(normalized, new_taps);
    Slice taps =
        slice_trim(slice_from_string(lua_pushfstring(lua, "%s %s", pending_taps.data, buffer_get_string(normalized))));
    Slice remaining = taps;
    for (Slice combination = slice_pop_word(&remaining); combination.length; combination = slice_pop_word(&remaining))
        while (combination.length) check_pressable_input(lua, slice_pop_token(&combination, '+'));
    input_state_set(game_get_from_lua(lua), being, INPUT_STATE_QUEUED_TAPS, value_new_text(taps));
    input_state_schedule_next_frame(game_get_from_lua(lua), being);
    return 0;
}

/** obj:toward(way: string) -> string?
 * Returns the compass direction that "forward", "back", "left" or "right" means for the being, or the full name of a
 * compass direction such as "ne". Returns nil for any other `way`. */
static int api_object_toward(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    Slice direction = binding_check_string(lua, 2);
    Slice resolved = facing_resolve_direction(binding_check_live_object(lua, 1), direction);
    Bearing bearing = bearing_from_direction(resolved.length ? resolved : direction);
    if (bearing == NO_BEARING) return 0;
    binding_push_slice(lua, bearing_get_name(bearing));
    return 1;
}

/* Returns the state machine at `index`. Raises unless the object is an instance of a Def.States. */
static Object *check_machine(lua_State *lua, int index) {
    Object *machine = binding_check_live_object(lua, index);
    if (!state_machine_from_object(machine) || machine->flags & OBJECT_DEFINITION)
        binding_raise_object_error(lua, "%s is not a Def.States", machine);
    return machine;
}

/* Returns the state machine at `index`. Raises unless the running script owns it. */
static Object *check_owned_machine(lua_State *lua, int index) {
    Object *machine = check_machine(lua, index);
    if (!authority_is_owner(vm_get_from_lua(lua)->frame, machine))
        binding_raise_object_error(lua, "only the zone of %s can move beings through its states", machine);
    return machine;
}

/* Puts `being` in `state` of `machine`; an empty `state` exits the machine. Takes ownership of `data`. */
static void set_state(lua_State *lua, Object *being, Object *machine, Slice state, Value data) {
    MachineInstance instance = machine_instance_make(game_get_from_lua(lua), being, machine);
    machine_instance_enter_state(&instance, state, data);
    machine_instance_clear(&instance);
    value_release(data);
    binding_check_budget(lua);
}

/** obj:enter_state(states: Object, state: string, data: table?)
 * Puts the being in `state` of the Def.States `states`, and shows that state's prompt. The state's scripts receive
 * `data` as `params.data`, and its prompts can refer to the fields of `data`. `data.choices` lists what a transition
 * with `Choices` offers. */
static int api_object_enter_state(lua_State *lua) {
    binding_begin_call(lua, 4 * (uint64_t)COST_ACTION);
    Object *being = check_writable_being(lua, 1);
    Object *machine = check_owned_machine(lua, 2);
    Slice state = binding_check_string(lua, 3);
    luaL_argexpected(lua, lua_isnoneornil(lua, 4) || handle_is_table(lua, 4), 4, "table");
    if (!state_machine_find_state(state_machine_from_object(machine), state)) {
        luaL_gsub(lua, state.data, "%", "%%");
        binding_raise_object_error(lua, lua_pushfstring(lua, "%%s has no state \"%s\"", lua_tostring(lua, -1)),
                                   machine);
    }
    if (machine->location && object_get_room(machine) != object_get_room(being))
        binding_raise_object_error(lua, "a being can be in the states of %s only while it is in the same room",
                                   machine);
    int64_t previous_bytes = quota_get_zone_bytes(lua);
    set_state(lua, being, machine, state, value_from_lua(lua, 4));
    quota_check_zone_bytes(lua, previous_bytes);
    return 0;
}

/** obj:leave_state(states: Object)
 * Takes the being out of the Def.States `states`, or returns the being to its `Start` state. */
static int api_object_leave_state(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Object *being = check_writable_being(lua, 1);
    set_state(lua, being, check_owned_machine(lua, 2), SLICE(""), NIL);
    return 0;
}

/** obj:current_state(states: Object) -> string?
 * Returns the name of the being's current state in the Def.States `states`, or nil. */
static int api_object_current_state(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Object *being = binding_check_live_object(lua, 1);
    Object *machine = check_machine(lua, 2);
    ObjectIds machines = states_list_machines(game_get_from_lua(lua), being);
    MachineInstance instance = machine_instance_make(game_get_from_lua(lua), being, machine);
    Slice state_name = {};
    array_each (id, &machines)
        if (*id == machine->id) state_name = instance.state_name;
    machine_instance_clear(&instance);
    array_free(&machines);
    if (state_name.length) binding_push_slice(lua, state_name);
    return state_name.length != 0;
}

/** obj:take_transition(states: Object) -> boolean
 * For a `Manual` Def.States, takes the transition that matches the being's buffered input. Returns whether a
 * transition matched. */
static int api_object_take_transition(lua_State *lua) {
    binding_begin_call(lua, 4 * (uint64_t)COST_ACTION);
    Object *being = check_writable_being(lua, 1);
    return binding_return_boolean(
        lua, states_match_buffered_input(game_get_from_lua(lua), being, check_owned_machine(lua, 2)));
}

/* Returns a copy of the table at `index`, which the caller releases. Raises unless the table is a valid input
 * recording. */
static Value convert_recording(lua_State *lua, int index) {
    Value recording = value_from_lua(lua, index);
    bool is_valid = table_get_count(recording.as.table) <= MAX_RECORDED_FRAME_COUNT;
    for (uint32_t i = 1; is_valid && i <= table_get_count(recording.as.table); i++) {
        const Table *frame = table_get_item_table(recording.as.table, (int)i);
        is_valid = value_to_duration(table_get_field(frame, "at"), &(Milliseconds){}) &&
                   table_get_field(frame, "pressed").type == VALUE_TABLE;
    }
    if (is_valid) return recording;
    value_release(recording);
    script_raise_error(lua, "a tape is a list of up to 1000 frames such as { at = 0.5, pressed = { strike = 1000 } }");
}

/** obj:hand_to(controller: Object|table|"script"|nil)
 * Sets the source of the being's inputs: a player, a tape (an input recording), or scripts only. Nil restores the
 * default source. The end of a tape also restores it, and then runs the being's TapeEnded command. */
static int api_object_hand_to(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Object *being = check_steered_being(lua);
    Value controller = NIL;
    if (handle_get(lua, 2).kind == HANDLE_OBJECT) {
        const Object *player = authority_check_writable_object(lua, 2);
        if (!session_find_by_character(player))
            binding_raise_object_error(lua, "%s is not a player who is online", player);
        if (player != being) controller = value_from_object(player);
    } else if (handle_is_table(lua, 2)) {
        controller = convert_recording(lua, 2);
    } else if (!lua_isnoneornil(lua, 2)) {
        luaL_argcheck(lua, slice_equals_string(binding_check_string(lua, 2), "script"), 2,
                      "give a player, a tape, \"script\" or nil");
        controller = value_from_boolean(true);
    }
    int64_t previous_bytes = quota_get_zone_bytes(lua);
    input_source_set_controller(game_get_from_lua(lua), being, controller);
    quota_check_zone_bytes(lua, previous_bytes);
    return 0;
}

/** obj:controller() -> Object|"script"|"tape"
 * Returns the player whose inputs the being receives, or else "script" or "tape". */
static int api_object_controller(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    const Object *being = binding_check_live_object(lua, 1);
    const Session *controlling_session = input_source_get_controlling_session(game_get_from_lua(lua), being);
    if (controlling_session)
        handle_push_object(lua, controlling_session->character);
    else
        lua_pushstring(lua, input_state_get(being, INPUT_STATE_CONTROLLER).type == VALUE_TABLE ? "tape" : "script");
    return 1;
}

/** obj:start_tape()
 * Starts recording the being's primary inputs on a tape. Typed commands are never recorded. */
static int api_object_start_tape(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Game *game = game_get_from_lua(lua);
    Object *being = check_writable_being(lua, 1);
    input_state_set(game, being, INPUT_STATE_RECORDING, value_from_table(table_new()));
    input_state_set(game, being, INPUT_STATE_RECORDING_START, value_from_integer(game->now));
    return 0;
}

/** obj:stop_tape() -> table?
 * Stops recording the being's inputs, and returns the tape, which `hand_to` accepts. Returns nil if no recording was
 * in progress. */
static int api_object_stop_tape(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Object *being = check_writable_being(lua, 1);
    handle_push_value(lua, input_state_get(being, INPUT_STATE_RECORDING));
    input_state_set(game_get_from_lua(lua), being, INPUT_STATE_RECORDING, NIL);
    input_state_set(game_get_from_lua(lua), being, INPUT_STATE_RECORDING_START, NIL);
    return 1;
}

/* Returns the session of the player at index 1. Raises unless the running script is an unrestricted verb whose actor
 * is that player: a script that could set a player's aliases could run any command as that player. */
static Session *check_actor_session(lua_State *lua) {
    const Call *call = binding_begin_call(lua, COST_ACTION);
    Session *session = session_find_by_character(binding_check_live_object(lua, 1));
    if (!session || !authority_is_unrestricted(vm_get_from_lua(lua)->frame) || call->signature != CALL_VERB ||
        call->actor != session->character)
        script_raise_error(lua, "only the built-in verbs can see a player's aliases and keys");
    return session;
}

/** obj:controls() -> table
 * Returns the aliases, key bindings and schemas of the player's account. Only built-in verbs may call it. */
static int api_object_controls(lua_State *lua) {
    Session *session = check_actor_session(lua);
    key_state_get_or_create(session);
    if (!object_get_own_property(session->account, ENGINE_controls))
        world_set_property(vm_get_from_lua(lua)->world, session->account, ENGINE_controls,
                           value_from_table(table_new()), ZONE_NONE);
    handle_push_value(lua, object_get_property(session->account, ENGINE_controls));
    return 1;
}

/** obj:key_meaning(key: string) -> string?
 * Returns what `key` is bound to for the player, "" if it is unbound, or nil if no key has that name. Only built-in
 * verbs may call it. */
static int api_object_key_meaning(lua_State *lua) {
    const Session *session = check_actor_session(lua);
    Slice key = binding_check_string(lua, 2);
    if (!input_is_key_name(key)) return 0;
    Slice binding = key_state_get_binding(game_get_from_lua(lua), session, key);
    InputReference reference = input_registry_find(&game_get_from_lua(lua)->catalog->inputs, binding);
    binding_push_slice(lua, input_is_playable(reference) ? input_get_label(reference.input) : binding);
    return 1;
}

const luaL_Reg INPUT_METHODS[] = {{"input", api_object_input},
                                  {"press", api_object_press},
                                  {"release", api_object_release},
                                  {"tap", api_object_tap},
                                  {"toward", api_object_toward},
                                  {"enter_state", api_object_enter_state},
                                  {"leave_state", api_object_leave_state},
                                  {"current_state", api_object_current_state},
                                  {"take_transition", api_object_take_transition},
                                  {"hand_to", api_object_hand_to},
                                  {"controller", api_object_controller},
                                  {"start_tape", api_object_start_tape},
                                  {"stop_tape", api_object_stop_tape},
                                  {"controls", api_object_controls},
                                  {"key_meaning", api_object_key_meaning},
                                  {}};

/** schemas() -> table<string, table<string, string>>
 * Returns a table that maps the name of each Def.Schema to its keys and the inputs that they press. */
static int api_schemas(lua_State *lua) {
    binding_begin_call(lua, COST_READ);
    handle_push_entry(vm_get_from_lua(lua),
                      (HandleEntry){.value = value_from_table(game_get_from_lua(lua)->catalog->inputs.schemas),
                                    .is_read_only = true});
    return 1;
}

const luaL_Reg INPUT_FUNCTIONS[] = {{"schemas", api_schemas}, {}};
