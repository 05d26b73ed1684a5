#include "core/input/state_machine.h"

#include "core/text/english.h"
#include "core/text/words.h"

/* Returns whether all inputs of `step`, such as "back+strike", are in `active_inputs`, and at least one became active
 * in that frame. */
static bool matches_step(Slice step, const Table *active_inputs) {
    bool has_new_press = false;
    while (step.length) {
        Value state = table_get(active_inputs, table_key_from_text(slice_pop_token(&step, '+')));
        if (state.type == VALUE_NIL) return false;
        has_new_press |= value_is_true(state);
    }
    return has_new_press;
}

/* The keys of a packed InputHistory. The values are stored. */
typedef enum : uint8_t {
    PACKED_TIME = 0,
    PACKED_ACTIVE = 1,
    PACKED_SAMPLES = 2,
    PACKED_EARLIER_SAMPLE_COUNT = 3,
    PACKED_FIELD_COUNT
} PackedHistoryField;

Value input_history_pack(const InputHistory *history) {
    Value fields[PACKED_FIELD_COUNT] = {value_from_integer(history->time),
                                        value_from_table(table_copy(history->active_inputs)),
                                        history->samples ? value_from_table(table_copy(history->samples)) : NIL,
                                        value_from_integer(history->earlier_sample_count)};
    return value_from_table(table_new_record(fields, PACKED_FIELD_COUNT));
}

InputHistory input_history_unpack(const Table *packed) {
    return (InputHistory){.time = table_get_item_integer(packed, PACKED_TIME),
                          .active_inputs = table_get_item_table(packed, PACKED_ACTIVE),
                          .samples = table_get_item_table(packed, PACKED_SAMPLES),
                          .earlier_sample_count =
                              (uint32_t)table_get_item_integer(packed, PACKED_EARLIER_SAMPLE_COUNT)};
}

bool transition_matches_history(const Table *transition, const InputHistory *history) {
    Slice steps = table_get_item_text(transition, TRANSITION_INPUT_SEQUENCE);
    if (!steps.length || !matches_step(slice_pop_last_word(&steps), history->active_inputs)) return false;
    Milliseconds earliest_time = history->time - table_get_item_integer(transition, TRANSITION_WINDOW_MS);
    uint32_t sample_index = MIN(history->earlier_sample_count, table_get_count(history->samples));
    while (steps.length) {
        Slice step = slice_pop_last_word(&steps);
        for (bool is_matched = false; !is_matched;) {
            const Table *sample =
                sample_index ? value_as_table(history->samples->entries.items[--sample_index].value) : nullptr;
            if (!sample || table_get_item_integer(sample, INPUT_SAMPLE_TIME) < earliest_time) return false;
            is_matched = matches_step(step, table_get_item_table(sample, INPUT_SAMPLE_ACTIVE));
            if (!is_matched && !table_is_item_true(transition, TRANSITION_ALLOWS_OTHER_INPUTS)) return false;
        }
    }
    return true;
}

PromptReply prompt_reply_parse(Slice line, const Table *offered_choices) {
    PromptReply reply = {.text = line};
    words_append_folded(&reply.folded, line);
    while (reply.folded.length > 1 && strchr(".!", reply.folded.data[reply.folded.length - 1])) reply.folded.length--;
    if (!table_get_count(offered_choices)) return reply;
    Slice folded = buffer_get_slice(&reply.folded);
    int64_t number = english_parse_cardinal(folded);
    if (!number) number = english_parse_ordinal(folded);
    reply.is_number = number || slice_equals_string(folded, "0");
    for (uint32_t i = 1; !number && i <= table_get_count(offered_choices); i++)
        if (slice_equals_ignore_case(line, table_get_item_text(offered_choices, (int)i))) number = i;
    reply.choice_number = number <= table_get_count(offered_choices) ? number : 0;
    reply.choice_text = table_get_item_text(offered_choices, (int)reply.choice_number);
    return reply;
}

static bool list_contains(const Table *list, Slice text) {
    for (uint32_t i = 1; i <= table_get_count(list); i++)
        if (slice_equals(table_get_item_text(list, (int)i), text)) return true;
    return false;
}

bool transition_matches_reply(const Table *transition, const PromptReply *reply, const Table *entry_choices) {
    Value choice = table_get_item(transition, TRANSITION_CHOICE);
    if (reply->choice_number && value_is_true(choice) &&
        (choice.type == VALUE_TEXT ? slice_equals(value_as_slice(choice), reply->choice_text)
                                   : list_contains(entry_choices, reply->choice_text)))
        return true;
    return string_set_contains(table_get_item_table(transition, TRANSITION_WORDS), buffer_get_slice(&reply->folded)) ||
           (table_is_item_true(transition, TRANSITION_MATCHES_ANY_LINE) && reply->text.length);
}
