#include "game/controller/input_frames.h"

#include <assert.h>

#include "core/input/input_map.h"
#include "core/input/input_registry.h"
#include "core/input/state_machine.h"
#include "core/script/budget.h"
#include "core/signal/hook_name.h"
#include "core/world/displacement.h"
#include "core/world/engine_names.h"
#include "core/world/property.h"
#include "game/controller/input_source.h"
#include "game/controller/transition_selection.h"
#include "game/runtime/chain.h"
#include "game/runtime/command_invocation.h"
#include "game/runtime/input_state.h"
#include "game/session/key_state.h"
#include "game/session/output.h"

/* Appends the current time and the level inputs of `active_inputs` to the being's input history. A full history drops
 * its oldest sample. */
static void append_history_sample(Game *game, Object *being, const Table *active_inputs) {
    Table *inputs = table_new();
    array_each (entry, &active_inputs->entries)
        if (input_registry_find(&game->catalog->inputs, value_as_slice(entry->key)).aspect == ASPECT_LEVEL)
            table_swap_entry(inputs, entry->key, entry->value);
    if (!input_state_get_table(being, INPUT_STATE_HISTORY))
        input_state_set(game, being, INPUT_STATE_HISTORY, value_from_table(table_new()));
    Table *history = input_state_get(being, INPUT_STATE_HISTORY).as.table;
    uint32_t sample_count = table_get_count(history);
    Value key =
        value_from_integer(sample_count ? value_as_integer(history->entries.items[sample_count - 1].key) + 1 : 1);
    Value sample[INPUT_SAMPLE_FIELD_COUNT] = {value_from_integer(game->now), value_from_table(inputs)};
    if (sample_count >= MAX_INPUT_SAMPLE_COUNT)
        world_set_table_entry(game->world, history, history->entries.items[0].key, NIL, being->zone);
    world_set_table_entry(game->world, history, key,
                          value_from_table(table_new_record(sample, INPUT_SAMPLE_FIELD_COUNT)), being->zone);
}

/* Invokes the being's TypeInput command with the command line of an input in `active_inputs`, if any has a line. The
 * input with the most parts wins: northeast rather than north. */
static void invoke_bound_line(Game *game, Object *being, const Table *active_inputs) {
    const InputDefinition *best_input = nullptr;
    array_each (input, &game->catalog->inputs.definitions)
        if (input->fallback_command &&
            string_set_contains(active_inputs, shared_string_get_slice(input->names[ASPECT_LEVEL])) &&
            (!best_input || input->part_count > best_input->part_count))
            best_input = input;
    if (!best_input) return;
    states_exit_transient(game, being);
    Table *params = table_new();
    table_set_by_text(params, SLICE("line"),
                      value_from_shared_string(shared_string_retain(best_input->fallback_command)));
    invoke_command(game, being,
                   &(CommandInvocation){.command = game_find_name(game, COMMAND_PREFIX "typeinput"),
                                        .params = value_from_table(params)});
    table_free(params);
}

/* Matches `frame` against the being's state machines. If they all ignore a new press, runs the command line
 * that is bound to the input. */
static MatchResult match_transitions(Game *game, Object *being, const InputFrame *frame) {
    if (!object_exists(being)) return MATCH_RESULT_IGNORED;
    MatchResult result = MATCH_RESULT_IGNORED;
    if (states_has_candidate_machines(being)) {
        if (frame->has_press) append_history_sample(game, being, frame->active_inputs);
        Value history = value_retain(input_state_get(being, INPUT_STATE_HISTORY));
        const Table *samples = value_as_table(history);
        uint32_t earlier_sample_count = table_get_count(samples) - frame->has_press;
        result = states_match_history(game, being,
                                      &(InputHistory){.time = game->now,
                                                      .active_inputs = frame->active_inputs,
                                                      .samples = samples,
                                                      .earlier_sample_count = earlier_sample_count});
        value_release(history);
    } else if (frame->has_press) {
        input_state_clear_history(game, being);
    }
    if (result == MATCH_RESULT_IGNORED && frame->has_press) invoke_bound_line(game, being, frame->active_inputs);
    return result;
}

/* Runs one frame, in which `tap` (possibly empty) is also pressed. The order is: devices and playback, the Frame
 * command and injected inputs, derived inputs, state timeouts, transitions. */
static MatchResult run_frame(Game *game, Object *being, Slice tap) {
    const InputRegistry *inputs = &game->catalog->inputs;
    PressedInputs pressed_inputs = {};
    vm_charge_chain_budget(game->vm, (CallContext){}, 8 * (int64_t)COST_ACTION);
    Session *controlling_session = input_source_get_controlling_session(game, being);
    if (controlling_session && key_state_poll(game, controlling_session, &pressed_inputs))
        input_state_schedule_next_frame(game, being);
    pressed_inputs_add_table(&pressed_inputs, inputs, input_state_get_table(being, INPUT_STATE_PLAYBACK_PRESSED));
    bool has_frame_script =
        invoke_command(game, being, &(CommandInvocation){.command = game_find_name(game, COMMAND_PREFIX "frame")});
    if (!object_exists(being)) return MATCH_RESULT_IGNORED;
    pressed_inputs_add_table(&pressed_inputs, inputs, input_state_get_table(being, INPUT_STATE_INJECTED));
    pressed_inputs_add(&pressed_inputs, inputs, tap, MAX_INPUT_VALUE, facing_get_bearing(being));

    InputMap previous_map, current_map;
    input_state_read_map(game, being, &previous_map);
    input_map_resolve(&current_map, inputs, &pressed_inputs, facing_get_bearing(being));
    InputFrame frame = input_map_compute_frame(inputs, &previous_map, &current_map,
                                               input_state_get_table(being, INPUT_STATE_EDGES), game->now);
    Value primary_inputs = pressed_inputs_to_table(&pressed_inputs, inputs);
    if (tap.length || (has_frame_script && (primary_inputs.type != VALUE_NIL || frame.has_activation)))
        input_state_schedule_next_frame(game, being);
    if (!value_equals(primary_inputs, input_state_get(being, INPUT_STATE_PRESSED)))
        input_source_record_frame(game, being, primary_inputs);
    input_state_set(game, being, INPUT_STATE_PRESSED, primary_inputs);
    input_state_set(game, being, INPUT_STATE_EDGES, frame.edges);
    input_state_set(game, being, INPUT_STATE_HAS_TAPPED, tap.length ? value_from_boolean(true) : NIL);

    states_process_timeouts(game, being);
    MatchResult result = frame.has_activation ? match_transitions(game, being, &frame) : MATCH_RESULT_IGNORED;
    table_free(frame.active_inputs);
    return result;
}

/* Runs a frame in which `combination` is pressed. If the previous frame had a tap, an extra frame releases that tap
 * first, so that two identical taps are two presses. */
static MatchResult run_tap(Game *game, Object *being, Slice combination) {
    if (combination.length && value_is_true(input_state_get(being, INPUT_STATE_HAS_TAPPED)))
        run_frame(game, being, SLICE(""));
    return run_frame(game, being, combination);
}

void input_frames_handle_timer(Game *game, Timer *timer) {
    assert(timer->kind == TIMER_INPUT_FRAME && chain_is_running(game));
    Object *being = world_get_object(game->world, timer->self);
    timer_queue_remove(game->timers, timer);
    Session *controlling_session = input_source_get_controlling_session(game, being);
    if (controlling_session) chain_set_player(game, controlling_session->character->id);
    /* A move that a script's inputs cause is not the being's own, so it must end no displacement. */
    bool is_steered = input_state_get(being, INPUT_STATE_QUEUED_TAPS).type ||
                      input_state_get(being, INPUT_STATE_INJECTED).type ||
                      input_state_get(being, INPUT_STATE_CONTROLLER).type;
    g_auto(Value) displacements = is_steered ? value_copy(object_get_property(being, ENGINE_displaced)) : NIL;
    while (!vm_get_chain_budget(game->vm, (CallContext){})->halt_reason && input_source_advance_playback(game, being))
        run_frame(game, being, SLICE(""));
    g_autoptr(SharedString) taps = shared_string_new(value_as_slice(input_state_get(being, INPUT_STATE_QUEUED_TAPS)));
    Slice remaining_taps = shared_string_get_slice(taps);
    Slice tap = slice_pop_word(&remaining_taps);
    input_state_set(game, being, INPUT_STATE_QUEUED_TAPS, remaining_taps.length ? value_new_text(remaining_taps) : NIL);
    run_tap(game, being, tap);
    if (object_exists(being)) displacement_renew(game->world, being, value_as_table(displacements));
    input_source_schedule_playback(game, being);
}

/* Shows the player the labels of the inputs in `combination`. Also explains, once for each session, why a key did
 * not run its bound command line. */
static void echo_tap(Game *game, Session *session, Slice combination, MatchResult result) {
    g_auto(Buffer) text = {};
    const InputDefinition *single_input = input_registry_find(&game->catalog->inputs, combination).input;
    while (combination.length) {
        InputReference reference = input_registry_find(&game->catalog->inputs, slice_pop_token(&combination, '+'));
        if (reference.input)
            buffer_printf(&text, "%s%s", text.length ? "+" : "", input_get_label(reference.input).data);
    }
    output_printf(game, session, result == MATCH_RESULT_BUFFERED ? "(%s, as soon as you can)" : "(%s)",
                  buffer_get_string(&text));
    KeyInputState *key_state = session->key_state;
    bool is_line_suppressed = result == MATCH_RESULT_PARTIAL && single_input && single_input->fallback_command;
    bool needs_hint = key_state && key_state->is_client_sending_keys && !key_state->has_shown_exit_hint;
    if (!is_line_suppressed || !needs_hint) return;
    output_printf(game, session, "(That key is part of a move here. For \"%s\" itself, press Enter and type it.)",
                  single_input->fallback_command->bytes);
    key_state->has_shown_exit_hint = true;
}

void input_frames_run_tap(Game *game, Session *session, Object *being, Slice combination, bool should_echo) {
    size_t previous_output_length = session->output.length;
    chain_begin(game);
    chain_set_player(game, session->character->id);
    MatchResult result = run_tap(game, being, combination);
    chain_finish(game);
    if (should_echo && session->output.length == previous_output_length) echo_tap(game, session, combination, result);
}
