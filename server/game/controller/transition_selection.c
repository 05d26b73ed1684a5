#include "game/controller/transition_selection.h"

#include <assert.h>

#include "core/world/property.h"
#include "game/controller/machine_instance.h"
#include "game/runtime/chain.h"
#include "game/runtime/input_state.h"
#include "game/session/output.h"

static bool has_machine_part(const Object *container) {
    if (!object_get_contents(container)->entity_count) return false;
    array_each (part, &object_get_contents(container)->parts)
        if ((*part)->flags & OBJECT_ENTITY && state_machine_from_object(*part)) return true;
    return false;
}

bool states_has_candidate_machines(Object *being) {
    return object_get_own_property(being, ENGINE_states) || has_machine_part(being) ||
           has_machine_part(object_get_room(being));
}

static bool is_attribute_set(const Game *game, const Object *machine, const char *attribute) {
    return object_is_property_true(machine, name_table_find(game->world->names, slice_from_string(attribute)));
}

/* Returns whether `entry`, a machine and its state record, no longer applies to `being`: the machine is destroyed or
 * in another room, or an edit has removed the state. */
static bool is_record_stale(const Game *game, Object *being, const TableEntry *entry) {
    Object *machine = world_resolve_object(game->world, entry->key);
    return !object_exists(machine) || (machine->location && object_get_room(machine) != object_get_room(being)) ||
           !state_machine_find_state(state_machine_from_object(machine),
                                     table_get_item_text(value_as_table(entry->value), STATE_RECORD_NAME));
}

/* Returns the STATE_RECORD_SEQUENCE of `machine_id` in `records`, or 0 if it has no record. */
static int64_t get_entry_sequence(const Table *records, ObjectId machine_id) {
    return table_get_item_integer(value_as_table(table_get(records, table_key_from_value(value_from_id(machine_id)))),
                                  STATE_RECORD_SEQUENCE);
}

/* Appends to `machines` each enabled machine among the parts of `container` that has a Start state and for which
 * `being` has no state record. */
static void append_ambient_machines(const Game *game, const Object *being, const Object *container,
                                    ObjectIds *machines) {
    array_each (entry, &object_get_contents(container)->parts) {
        const Object *part = *entry;
        if (part->flags & OBJECT_ENTITY && state_machine_from_object(part) &&
            object_is_property_true(part->prototype, NAME_start) &&
            !get_entry_sequence(object_get_own_table(being, ENGINE_states), part->id) &&
            !is_attribute_set(game, part, "disabled"))
            array_push(machines, part->id);
    }
}

ObjectIds states_list_machines(Game *game, Object *being) {
    ObjectIds machines = {};
    if (!object_exists(being)) return machines;
    for (uint32_t i = table_get_count(object_get_own_table(being, ENGINE_states)); i--;) {
        const Table *records = object_get_own_table(being, ENGINE_states);
        const TableEntry *entry = &records->entries.items[i];
        ObjectId machine = (ObjectId)entry->key.as.integer;
        if (is_record_stale(game, being, entry) ||
            is_attribute_set(game, world_get_object(game->world, machine), "disabled")) {
            world_set_property_entry(game->world, being, ENGINE_states, entry->key, NIL, being->zone);
            continue;
        }
        uint32_t index = 0;
        while (index < machines.count &&
               get_entry_sequence(records, machines.items[index]) > get_entry_sequence(records, machine))
            index++;
        array_insert(&machines, index, machine);
    }
    append_ambient_machines(game, being, being, &machines);
    if (object_get_room(being) != being) append_ambient_machines(game, being, object_get_room(being), &machines);
    return machines;
}

/* Returns the set of inputs that the transitions of `machine` use. */
static const Table *get_listened_inputs(const Object *machine) {
    return table_get_item_table(state_machine_from_object(machine), MACHINE_USED_INPUTS);
}

bool states_is_listening(Game *game, Object *being, Slice input) {
    g_auto(ObjectIds) machines = states_list_machines(game, being);
    array_each (id, &machines)
        if (string_set_contains(get_listened_inputs(world_get_object(game->world, *id)), input)) return true;
    return false;
}

/* Takes the first transition of `instance` that matches `line` and whose guard passes. Returns whether the line was
 * consumed, which includes refusing an unavailable choice or a number that is not a choice. */
static bool match_reply(const MachineInstance *instance, Slice line, bool is_single_key, Slice *replacement_line) {
    const Table *offered_choices = table_get_item_table(instance->record, STATE_RECORD_OFFERED_CHOICES);
    g_auto(PromptReply) reply = prompt_reply_parse(line, offered_choices);
    if (is_single_key) reply.text = SLICE("");
    for (int rank = 0;; rank++) {
        const Table *transition = state_machine_get_transition(instance->state, rank);
        if (!transition) break;
        if (!transition_matches_reply(transition, &reply, machine_instance_get_entry_choices(instance))) continue;
        /* Scripts always see the whole line, even when a single key is excluded from matching as text. */
        Slice text = reply.text;
        reply.text = line;
        if (machine_instance_run_guard(instance, transition, &reply)) {
            if (machine_instance_take_transition(instance, transition, &reply))
                *replacement_line = table_get_item_text(transition, TRANSITION_REPLACEMENT_LINE);
            return true;
        }
        reply.text = text;
    }
    if (!reply.choice_number && (is_single_key || !reply.is_number)) return false;
    output_write_refusal(instance->game, instance->being, reply.choice_number ? "ChoiceBarred" : "NoSuchChoice");
    if (!reply.choice_number) machine_instance_show_prompt(instance);
    return true;
}

bool states_match_line(Game *game, Object *being, Slice line, bool is_single_key, Slice *replacement_line) {
    *replacement_line = SLICE("");
    g_auto(ObjectIds) machines = states_list_machines(game, being);
    if (!machines.count) return false;
    bool is_consumed = false;
    chain_begin(game);
    chain_set_player(game, being->id);
    for (uint32_t i = 0; !is_consumed && i < machines.count; i++) {
        g_auto(MachineInstance) instance =
            machine_instance_make(game, being, world_get_object(game->world, machines.items[i]));
        is_consumed = match_reply(&instance, line, is_single_key, replacement_line);
    }
    chain_finish(game);
    return is_consumed;
}

void states_exit_transient(Game *game, Object *being) {
    g_auto(ObjectIds) machines = states_list_machines(game, being);
    array_each (id, &machines) {
        g_auto(MachineInstance) instance = machine_instance_make(game, being, world_get_object(game->world, *id));
        if (instance.record && table_is_item_true(instance.state, STATE_IS_TRANSIENT))
            machine_instance_enter_state(&instance, SLICE(""), NIL);
    }
}

/* Takes the highest-ranked transition of `state` that matches `history` and whose guard passes, and returns whether
 * there was one. Unless `allowed_targets` is nullptr, the transition must lead to a state in that set. */
static bool take_first_matching_transition(const MachineInstance *instance, const Table *state,
                                           const InputHistory *history, const Table *allowed_targets) {
    for (int rank = 0;; rank++) {
        const Table *transition = state_machine_get_transition(state, rank);
        if (!transition) return false;
        if (!transition_matches_history(transition, history)) continue;
        if (allowed_targets &&
            !string_set_contains(allowed_targets, table_get_item_text(transition, TRANSITION_TARGET_STATE)))
            continue;
        if (!machine_instance_run_guard(instance, transition, nullptr)) continue;
        /* A multi-step sequence consumes the history, so that its last step cannot also start another sequence. */
        bool is_sequence = strchr(table_get_item_text(transition, TRANSITION_INPUT_SEQUENCE).data, ' ');
        if (is_sequence) input_state_clear_history(instance->game, instance->being);
        /* The input is consumed even if the transition's Command refuses. */
        (void)machine_instance_take_transition(instance, transition, nullptr);
        return true;
    }
}

/* Returns whether a transition of `state`, which may be nullptr, matches `history`. Runs no guard. */
static bool has_matching_transition(const Table *state, const InputHistory *history) {
    for (int rank = 0;; rank++) {
        const Table *transition = state_machine_get_transition(state, rank);
        if (!transition) return false;
        if (transition_matches_history(transition, history)) return true;
    }
}

/* Returns the state that follows the current timed state. Returns nullptr if the state is not timed, or has no
 * successor. */
static const Table *get_state_after_timeout(const MachineInstance *instance) {
    return table_is_item_true(instance->state, STATE_DURATION_MS)
               ? state_machine_find_state(state_machine_from_object(instance->machine),
                                          machine_instance_get_timeout_state(instance))
               : nullptr;
}

/* Takes a matching transition of the current state. Failing that, cuts a timed state short with a transition of its
 * successor that leads to one of its `Cancels` states. Returns whether a transition was taken. */
static bool take_transition_or_cancel(const MachineInstance *instance, const InputHistory *history) {
    return take_first_matching_transition(instance, instance->state, history, nullptr) ||
           take_first_matching_transition(instance, get_state_after_timeout(instance), history,
                                          table_get_item_table(instance->state, STATE_CANCEL_TARGETS));
}

/* Applies the inputs `next`, `previous` and `confirm` in `active_inputs` to the offered choices, for devices that have
 * no digit keys. Returns whether an input was consumed. */
static bool navigate_menu(const MachineInstance *instance, const Table *active_inputs) {
    const Table *offered_choices = table_get_item_table(instance->record, STATE_RECORD_OFFERED_CHOICES);
    int64_t choice_count = table_get_count(offered_choices);
    int64_t cursor = table_get_item_integer(instance->record, STATE_RECORD_MENU_CURSOR);
    bool is_next = string_set_contains(active_inputs, SLICE("next"));
    bool is_confirm = string_set_contains(active_inputs, SLICE("confirm"));
    if (!choice_count || !(is_next || is_confirm || string_set_contains(active_inputs, SLICE("previous"))))
        return false;
    if (is_confirm && cursor) {
        g_autofree char *number = g_strdup_printf("%d", (int)cursor);
        return match_reply(instance, slice_from_string(number), true, &(Slice){});
    }
    if (is_next || is_confirm)
        cursor = cursor % choice_count + 1;
    else
        cursor = cursor > 1 ? cursor - 1 : choice_count;
    machine_instance_set_field(instance, STATE_RECORD_MENU_CURSOR, value_from_integer(cursor));
    g_auto(Buffer) line = {};
    buffer_printf(&line, "> %d. ", (int)cursor);
    RenderContext context = {.world = instance->game->world,
                             .actor = instance->being,
                             .self = instance->machine->location,
                             .viewer = instance->being};
    machine_instance_render_prompt(&line, table_get_item_text(offered_choices, (int)cursor), nullptr, context,
                                   table_get_item_table(instance->record, STATE_RECORD_DATA));
    output_tell_being(instance->game, instance->being, buffer_get_slice(&line));
    return true;
}

/* Matches `history` against one machine. */
static MatchResult match_history(const MachineInstance *instance, const InputHistory *history) {
    const Table *active_inputs = history->active_inputs;
    if (!instance->state) return MATCH_RESULT_IGNORED;
    bool is_manual = is_attribute_set(instance->game, instance->machine, "manual");
    if ((!is_manual && take_transition_or_cancel(instance, history)) || navigate_menu(instance, active_inputs))
        return MATCH_RESULT_CONSUMED;
    if (has_matching_transition(get_state_after_timeout(instance), history) ||
        (is_manual && has_matching_transition(instance->state, history))) {
        machine_instance_set_field(instance, STATE_RECORD_BUFFERED_INPUT, input_history_pack(history));
        return MATCH_RESULT_BUFFERED;
    }
    array_each (entry, &active_inputs->entries)
        if (value_is_true(entry->value) &&
            string_set_contains(get_listened_inputs(instance->machine), value_as_slice(entry->key)))
            return MATCH_RESULT_PARTIAL;
    return MATCH_RESULT_IGNORED;
}

MatchResult states_match_history(Game *game, Object *being, const InputHistory *history) {
    assert(chain_is_running(game));
    g_auto(ObjectIds) machines = states_list_machines(game, being);
    MatchResult overall_result = MATCH_RESULT_IGNORED;
    array_each (id, &machines) {
        g_auto(MachineInstance) instance = machine_instance_make(game, being, world_get_object(game->world, *id));
        MatchResult result = match_history(&instance, history);
        if (result == MATCH_RESULT_BUFFERED || result == MATCH_RESULT_CONSUMED) return result;
        if (result == MATCH_RESULT_PARTIAL) overall_result = result;
    }
    return overall_result;
}

/* Takes the transition of `machine` that matches `packed_history`, which may be NIL, and returns whether there was
 * one. Takes ownership of `packed_history`. */
static bool match_packed_history(Game *game, Object *being, Object *machine, Value packed_history) {
    g_auto(MachineInstance) instance = machine_instance_make(game, being, machine);
    InputHistory history = input_history_unpack(value_as_table(packed_history));
    bool is_taken = instance.state && history.active_inputs && take_transition_or_cancel(&instance, &history);
    value_release(packed_history);
    return is_taken;
}

bool states_match_buffered_input(Game *game, Object *being, Object *machine) {
    assert(chain_is_running(game));
    g_auto(MachineInstance) instance = machine_instance_make(game, being, machine);
    Value packed_history = value_retain(table_get_item(instance.record, STATE_RECORD_BUFFERED_INPUT));
    machine_instance_set_field(&instance, STATE_RECORD_BUFFERED_INPUT, NIL);
    return match_packed_history(game, being, machine, packed_history);
}

void states_process_timeouts(Game *game, Object *being) {
    assert(chain_is_running(game));
    g_auto(ObjectIds) machines = states_list_machines(game, being);
    array_each (id, &machines) {
        g_auto(MachineInstance) instance = machine_instance_make(game, being, world_get_object(game->world, *id));
        Milliseconds expires_at = table_get_item_integer(instance.record, STATE_RECORD_EXPIRES_AT);
        if (expires_at > game->now) input_state_schedule_frame(game, being, expires_at);
        if (!expires_at || expires_at > game->now) continue;
        machine_instance_enter_state(&instance, machine_instance_get_timeout_state(&instance),
                                     table_get_item(instance.record, STATE_RECORD_DATA));
        g_auto(MachineInstance) next_instance = machine_instance_make(game, being, instance.machine);
        Value packed_history = value_copy(table_get_item(instance.record, STATE_RECORD_BUFFERED_INPUT));
        if (next_instance.state && is_attribute_set(game, instance.machine, "manual"))
            machine_instance_set_field(&next_instance, STATE_RECORD_BUFFERED_INPUT, packed_history);
        else
            match_packed_history(game, being, instance.machine, packed_history);
    }
}
