#include "game/controller/machine_instance.h"

#include <assert.h>
#include <lauxlib.h>

#include "core/script/budget.h"
#include "core/script/vm.h"
#include "core/script/vm_state.h"
#include "core/text/object_names.h"
#include "core/world/property.h"
#include "game/runtime/chain.h"
#include "game/runtime/input_state.h"
#include "game/session/output.h"
#include "game/session/session.h"
#include "game/session/trace.h"

/* The limit on one being's state records. Entering one more machine exits the one whose state was entered earliest. */
constexpr int MAX_STATE_RECORD_COUNT = 16;

/* The limit on the entries of `data.choices` that a transition offers. */
constexpr int MAX_OFFERED_CHOICE_COUNT = 256;

/* Returns the stored state record of `being` for `machine`, or nullptr. */
static Table *get_state_record(const Object *being, const Object *machine) {
    return value_as_table(
        table_get(object_get_own_table(being, ENGINE_states), table_key_from_value(value_from_object(machine))));
}

/* Returns whether `machine` is a part of `being` or of its room. The being is in such a machine's Start state
 * whenever it has no state record for the machine. */
static bool is_ambient(const Object *machine, Object *being) {
    return machine->location && (machine->location == being || machine->location == object_get_room(being));
}

MachineInstance machine_instance_make(Game *game, Object *being, Object *machine) {
    MachineInstance instance = {.game = game, .being = being, .machine = machine, .state_name = SLICE("")};
    if ((being->flags | machine->flags) & OBJECT_DESTROYED) return instance;
    instance.record = get_state_record(being, machine);
    if (instance.record) instance.record->reference_count++;
    Value start_state = is_ambient(machine, being) ? object_get_property(machine->prototype, NAME_start) : NIL;
    instance.state_name =
        instance.record ? table_get_item_text(instance.record, STATE_RECORD_NAME) : value_as_slice(start_state);
    instance.state = state_machine_find_state(state_machine_from_object(machine), instance.state_name);
    return instance;
}

void machine_instance_clear(MachineInstance *instance) {
    if (instance->record) value_release(value_from_table(instance->record));
}

Slice machine_instance_get_timeout_state(const MachineInstance *instance) {
    Slice next_state = table_get_item_text(instance->state, STATE_NEXT_STATE);
    if (next_state.length || !is_ambient(instance->machine, instance->being)) return next_state;
    return object_get_text(instance->machine->prototype, NAME_start);
}

const Table *machine_instance_get_entry_choices(const MachineInstance *instance) {
    return value_as_table(table_get_field(table_get_item_table(instance->record, STATE_RECORD_DATA), "choices"));
}

/* Replaces the being's state record for the machine; NIL removes it. Takes ownership of `record`. */
static void store_state_record(const MachineInstance *instance, Value record) {
    if (!(instance->being->flags & OBJECT_DESTROYED))
        world_set_property_entry(instance->game->world, instance->being, ENGINE_states,
                                 value_from_object(instance->machine), record, instance->machine->zone);
    else
        value_release(record);
}

/* Returns a new state record for `state_name`, with a copy of `data`. Evicts the being's oldest record if the new
 * record would exceed MAX_STATE_RECORD_COUNT, and schedules an input frame for the expiry of a timed state. */
static Table *make_state_record(const MachineInstance *instance, Slice state_name, Value data) {
    const Table *records = object_get_own_table(instance->being, ENGINE_states);
    const TableEntry *oldest = nullptr;
    int64_t max_sequence = 0;
    for (uint32_t i = 0; i < table_get_count(records); i++) {
        const TableEntry *entry = &records->entries.items[i];
        int64_t sequence = table_get_item_integer(value_as_table(entry->value), STATE_RECORD_SEQUENCE);
        max_sequence = MAX(max_sequence, sequence);
        if (!oldest || sequence < table_get_item_integer(value_as_table(oldest->value), STATE_RECORD_SEQUENCE))
            oldest = entry;
    }
    if (oldest && table_get_count(records) >= MAX_STATE_RECORD_COUNT &&
        !get_state_record(instance->being, instance->machine))
        world_set_property_entry(instance->game->world, instance->being, ENGINE_states, oldest->key, NIL,
                                 instance->machine->zone);
    Milliseconds duration = table_get_item_integer(
        state_machine_find_state(state_machine_from_object(instance->machine), state_name), STATE_DURATION_MS);
    if (duration) input_state_schedule_frame(instance->game, instance->being, instance->game->now + duration);
    Value fields[STATE_RECORD_FIELD_COUNT] = {
        [STATE_RECORD_NAME] = value_new_text(state_name),
        [STATE_RECORD_SEQUENCE] = value_from_integer(max_sequence + 1),
        [STATE_RECORD_EXPIRES_AT] = duration ? value_from_integer(instance->game->now + duration) : NIL,
        [STATE_RECORD_DATA] = value_copy(data),
    };
    return table_new_record(fields, STATE_RECORD_FIELD_COUNT);
}

void machine_instance_set_field(const MachineInstance *instance, StateRecordField field, Value value) {
    assert(field < STATE_RECORD_FIELD_COUNT);
    if (!instance->record && value.type != VALUE_NIL)
        store_state_record(instance, value_from_table(make_state_record(instance, instance->state_name, NIL)));
    Table *record = get_state_record(instance->being, instance->machine);
    if (record)
        world_set_table_entry(instance->game->world, record, value_from_integer(field), value, instance->machine->zone);
    else
        value_release(value);
}

/* Returns the `self` of the machine's scripts: the object that the machine is a part of, or else the machine. */
static Object *get_script_host(const MachineInstance *instance) {
    return instance->machine->location ? instance->machine->location : instance->machine;
}

/* Returns a new `params` table for one of the machine's scripts. `transition` and `reply` may be nullptr. */
static Value make_script_params(const MachineInstance *instance, const Table *transition, const PromptReply *reply) {
    Table *params = table_new();
    Value answer = table_get_item(transition, TRANSITION_ANSWER);
    table_set_by_text(params, SLICE("actor"), value_from_object(instance->being));
    table_set_by_text(params, SLICE("states"), value_from_object(instance->machine));
    table_set_by_text(params, SLICE("state"), value_new_text(instance->state_name));
    table_set_by_text(params, SLICE("data"), value_copy(table_get_item(instance->record, STATE_RECORD_DATA)));
    table_set_by_text(params, SLICE("input"),
                      reply ? NIL : value_retain(table_get_item(transition, TRANSITION_INPUT_SEQUENCE)));
    table_set_by_text(params, SLICE("choice"),
                      reply && reply->choice_number ? value_from_integer(reply->choice_number) : NIL);
    if (answer.type == VALUE_NIL && reply)
        table_set_by_text(params, SLICE("answer"),
                          value_new_text(reply->choice_number ? reply->choice_text : reply->text));
    else
        table_set_by_text(params, SLICE("answer"), value_retain(answer));
    return value_from_table(params);
}

/* The Call.wrapper of a guard: converts the result to a boolean, so that nil refuses as false does. */
static int call_as_predicate(lua_State *lua) {
    lua_call(lua, lua_gettop(lua) - 1, 1);
    lua_pushboolean(lua, lua_toboolean(lua, -1));
    return 1;
}

/* Calls `script`, which is a script or the name of a command property of the script host, and grants the being to
 * it. Takes ownership of `params`. The caller releases the result's text. */
static CallResult call_script(const MachineInstance *instance, Value script, Value params, lua_CFunction wrapper) {
    assert(chain_is_running(instance->game));
    Game *game = instance->game;
    ObjectId actor = instance->being->id;
    g_autofree char *trace_name = g_strdup_printf("state:%.*s", SLICE_ARGS(instance->state_name));
    Slice property = script.type == VALUE_TEXT ? value_as_slice(script) : slice_from_string(trace_name);
    Call call = {.signature = CALL_COMMAND,
                 .script = value_as_script(script),
                 .property = name_table_intern(game->world->names, property),
                 .self = get_script_host(instance),
                 .params = params,
                 .granted_objects = &(ObjectIds){.items = &actor, .count = 1},
                 .context = vm_get_child_context(game->vm),
                 .wrapper = wrapper};
    if (!call.script) call.script = vm_resolve_script(game->vm, call.self, &call.property);
    CallResult result =
        call.script && object_exists(call.self) ? vm_call(game->vm, &call) : (CallResult){.status = CALL_FAILED};
    value_release(params);
    return result;
}

bool machine_instance_run_guard(const MachineInstance *instance, const Table *transition, const PromptReply *reply) {
    Value guard = table_get_item(transition, TRANSITION_GUARD);
    if (guard.type == VALUE_NIL) return true;
    Value params = make_script_params(instance, transition, reply);
    return call_script(instance, guard, params, call_as_predicate).status == CALL_PASSED;
}

static RenderContext make_render_context(const MachineInstance *instance) {
    return (RenderContext){.world = instance->game->world,
                           .actor = instance->being,
                           .self = get_script_host(instance),
                           .viewer = instance->being};
}

/* Calls the script `command`, and returns whether it passed; true if `command` is NIL. Tells the being about a
 * failure, or the reason for a refusal. */
static bool run_command(const MachineInstance *instance, Value command, const Table *transition,
                        const PromptReply *reply) {
    if (command.type == VALUE_NIL) return true;
    CallResult result = call_script(instance, command, make_script_params(instance, transition, reply), nullptr);
    g_autoptr(SharedString) reason = result.text;
    RenderContext context = make_render_context(instance);
    context.roles = &(Args){};
    if (result.status == CALL_FAILED)
        output_write_refusal(instance->game, instance->being, "Failed");
    else if (result.status == CALL_REFUSED && reason)
        output_render_to_being(instance->game, instance->being, shared_string_get_slice(reason), context);
    return result.status == CALL_PASSED;
}

size_t machine_instance_render_prompt(Buffer *output, Slice prompt, const Table *offered_choices, RenderContext context,
                                      const Table *data) {
    constexpr int RESERVED_ROLE_COUNT = 4; /* slots of the Args that `data` may not fill */
    g_auto(Args) roles = {};
    for (uint32_t i = 0; i < table_get_count(data) && roles.count < MAX_ARG_COUNT - RESERVED_ROLE_COUNT; i++) {
        const TableEntry *entry = &data->entries.items[i];
        Name role = name_table_find(context.world->names, value_as_slice(entry->key));
        if (role && entry->value.type != VALUE_TABLE) args_set(&roles, role, value_retain(entry->value));
    }
    context.roles = &roles;
    size_t work_steps = render_markup(output, prompt, &context);
    for (uint32_t i = 1; i <= table_get_count(offered_choices); i++) {
        buffer_printf(output, "%s  %u. ", output->length ? "\n" : "", i);
        work_steps += render_markup(output, table_get_item_text(offered_choices, (int)i), &context);
    }
    return work_steps + output->length / 4;
}

void machine_instance_show_prompt(const MachineInstance *instance) {
    if (!session_find_by_character(instance->being)) return;
    Value prompt = table_get_item(instance->state, STATE_PROMPT);
    g_autoptr(SharedString) generated_prompt =
        prompt.type == VALUE_SCRIPT
            ? call_script(instance, prompt, make_script_params(instance, nullptr, nullptr), nullptr).text
            : nullptr;
    g_auto(Buffer) text = {};
    size_t work_steps = machine_instance_render_prompt(
        &text, generated_prompt ? shared_string_get_slice(generated_prompt) : value_as_slice(prompt),
        table_get_item_table(instance->record, STATE_RECORD_OFFERED_CHOICES), make_render_context(instance),
        table_get_item_table(instance->record, STATE_RECORD_DATA));
    vm_charge_chain_budget(instance->game->vm, vm_get_child_context(instance->game->vm), (int64_t)work_steps);
    if (text.length) output_tell_being(instance->game, instance->being, buffer_get_slice(&text));
}

/* Returns a new list of the choices of the current state's transitions whose guards pass, or NIL if there are none. */
static Value collect_offered_choices(const MachineInstance *instance) {
    Table *offered_choices = table_new();
    const Table *entry_choices = machine_instance_get_entry_choices(instance);
    array_each (entry, &table_get_item_table(instance->state, STATE_TRANSITIONS)->entries) {
        Value choice = table_get_item(entry->value.as.table, TRANSITION_CHOICE);
        if (!value_is_true(choice) || !machine_instance_run_guard(instance, entry->value.as.table, nullptr)) continue;
        if (choice.type == VALUE_TEXT) {
            table_append_item(offered_choices, value_retain(choice));
            continue;
        }
        for (int i = 1; i <= MAX_OFFERED_CHOICE_COUNT && table_get_item_text(entry_choices, i).length; i++)
            table_append_item(offered_choices, value_retain(table_get_item(entry_choices, i)));
    }
    if (table_get_count(offered_choices)) return value_from_table(offered_choices);
    table_free(offered_choices);
    return NIL;
}

/* Returns whether the being still has the state record that `instance` was made from. */
static bool is_current(const MachineInstance *instance) {
    return instance->record == get_state_record(instance->being, instance->machine);
}

static void trace_transition(const MachineInstance *instance, Slice target_state) {
    g_auto(Buffer) line = {};
    object_names_append_with_id(&line, instance->being);
    buffer_printf(&line, " goes from \"%.*s\" to \"%.*s\" in ", SLICE_ARGS(instance->state_name),
                  SLICE_ARGS(target_state));
    object_names_append_with_id(&line, instance->machine);
    trace_add_line(instance->game, instance->machine->zone, instance->being, buffer_get_slice(&line));
}

/* Moves the being from `previous` to `target_state`, or out of the machine if that is empty. Returns whether the
 * Commands of `transition` and of the new state passed. The new state is stored before those Commands run, so that
 * they can change the state again. */
static bool change_state(const MachineInstance *previous, Slice target_state, Value data, const Table *transition,
                         const PromptReply *reply) {
    if (previous->game->vm->observer) trace_transition(previous, target_state);
    store_state_record(previous,
                       target_state.length ? value_from_table(make_state_record(previous, target_state, data)) : NIL);
    g_auto(MachineInstance) instance = machine_instance_make(previous->game, previous->being, previous->machine);
    bool has_passed = run_command(previous, table_get_item(transition, TRANSITION_COMMAND), transition, reply);
    if (has_passed && target_state.length && is_current(&instance))
        has_passed = run_command(&instance, table_get_item(instance.state, STATE_COMMAND), transition, reply);
    if (!is_current(&instance)) return has_passed;
    if (!has_passed) {
        /* An expired timed state cannot be restored, so the being exits the machine. */
        Milliseconds expires_at = table_get_item_integer(previous->record, STATE_RECORD_EXPIRES_AT);
        bool can_restore = previous->record && (!expires_at || expires_at > previous->game->now);
        store_state_record(previous, can_restore ? value_copy(value_from_table(previous->record)) : NIL);
    } else if (target_state.length && instance.state) {
        machine_instance_set_field(&instance, STATE_RECORD_OFFERED_CHOICES, collect_offered_choices(&instance));
        machine_instance_show_prompt(&instance);
        /* A state with no transition and no timeout is exited as soon as its prompt has been shown. */
        bool is_final = !table_get_count(table_get_item_table(instance.state, STATE_TRANSITIONS)) &&
                        !table_is_item_true(instance.state, STATE_DURATION_MS);
        if (is_final && is_current(&instance)) store_state_record(&instance, NIL);
    }
    return has_passed;
}

bool machine_instance_take_transition(const MachineInstance *instance, const Table *transition,
                                      const PromptReply *reply) {
    Value target_state = table_get_item(transition, TRANSITION_TARGET_STATE);
    if (target_state.type == VALUE_NIL)
        return run_command(instance, table_get_item(transition, TRANSITION_COMMAND), transition, reply);
    return change_state(instance, value_as_slice(target_state), table_get_item(instance->record, STATE_RECORD_DATA),
                        transition, reply);
}

void machine_instance_enter_state(const MachineInstance *instance, Slice state_name, Value data) {
    change_state(instance, state_name, data, nullptr, nullptr);
}
