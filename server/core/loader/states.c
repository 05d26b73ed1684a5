#include "core/loader/states.h"

#include "base/suggest.h"
#include "core/input/input_registry.h"
#include "core/input/state_machine.h"
#include "core/loader/diagnostics.h"
#include "core/loader/fields.h"
#include "core/loader/value_readers.h"
#include "core/signal/hook_name.h"
#include "core/text/markup.h"
#include "core/text/words.h"
#include "core/world/property.h"

/* The time allowed for a Motion whose transition has no Within element. */
constexpr int DEFAULT_WITHIN_MS = 1000;

constexpr int MAX_STATE_TRANSITION_COUNT = 256;

static const FieldSpec STATE_FIELDS[] = {{"", ACCEPT_TABLE},
                                         {"Prompt", ACCEPT_TEXT | ACCEPT_FUNCTION},
                                         {"Command", ACCEPT_TEXT | ACCEPT_FUNCTION},
                                         {"Then", ACCEPT_TEXT},
                                         {"Lasts", ACCEPT_NUMBER | ACCEPT_TEXT},
                                         {"Cancels", ACCEPT_TABLE},
                                         {"Fleeting", ACCEPT_BOOLEAN},
                                         {}};
static const FieldSpec TRANSITION_FIELDS[] = {{"Input", ACCEPT_TEXT},
                                              {"Motion", ACCEPT_TEXT},
                                              {"Within", ACCEPT_NUMBER | ACCEPT_TEXT},
                                              {"Loose", ACCEPT_BOOLEAN},
                                              {"Words", ACCEPT_TABLE},
                                              {"Choice", ACCEPT_TEXT},
                                              {"Choices", ACCEPT_BOOLEAN},
                                              {"Anything", ACCEPT_BOOLEAN},
                                              {"Priority", ACCEPT_INTEGER},
                                              {"Guard", ACCEPT_FUNCTION},
                                              {"Command", ACCEPT_TEXT | ACCEPT_FUNCTION},
                                              {"Answer", ACCEPT_TEXT | ACCEPT_NUMBER | ACCEPT_BOOLEAN},
                                              {"To", ACCEPT_TEXT},
                                              {"Leave", ACCEPT_BOOLEAN},
                                              {"Line", ACCEPT_TEXT},
                                              {}};

typedef struct {
    Loader *loader;
    SourceLocation location;
    const Table *states; /* the States element of the declaration */
    Table *used_inputs;  /* the set of the names of the inputs that the machine responds to */
    Slice state_name;    /* of the state that is being read */
} StateReader;

/* Reports an error in the current state. Returns NIL, for the convenience of readers. */
[[gnu::format(printf, 2, 3)]] static Value report_state_error(const StateReader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    loader_report_error(reader->loader, reader->location, reader->state_name, "in the state \"%s\": %s",
                        reader->state_name.data, message);
    return NIL;
}

static Value read_state_name(const StateReader *reader, Value name) {
    if (name.type == VALUE_NIL || table_get(reader->states, table_key_from_value(name)).type != VALUE_NIL)
        return value_retain(name);
    Suggestion suggestion = {.input = value_as_slice(name)};
    array_each (entry, &reader->states->entries) suggestion_add_candidate(&suggestion, value_as_slice(entry->key));
    g_auto(Buffer) hint = {};
    suggestion_append_hint(&suggestion, &hint);
    return report_state_error(reader, "there is no state \"%s\".%s", suggestion.input.data, buffer_get_string(&hint));
}

static Value read_duration(const StateReader *reader, const Table *table, const char *element) {
    Value declared_value = table_get_field(table, element);
    Milliseconds duration;
    if (declared_value.type == VALUE_NIL) return NIL;
    return value_to_duration(declared_value, &duration)
               ? value_from_integer(MAX(duration, INPUT_FRAME_MS))
               : report_state_error(reader, "%s must be " DURATION_SYNTAX ".", element);
}

/* Returns `command`, owned, if it is a function or NIL. For the name of a command, returns the name of its property. */
static Value read_command(Value command) {
    if (command.type != VALUE_TEXT) return value_retain(command);
    g_auto(Buffer) name = {};
    buffer_append_string(&name, COMMAND_PREFIX);
    words_append_folded(&name, slice_trim(value_as_slice(command)));
    return value_new_text(buffer_get_slice(&name));
}

static Value read_markup(const StateReader *reader, Value text) {
    if (text.type != VALUE_TEXT) return value_retain(text);
    Value compiled = loader_compile_markup(reader->loader, reader->location, reader->state_name, value_as_slice(text));
    /* Intern each role that the markup uses, so that the field of `data` with that name can be bound to it at run
     * time. */
    Slice remaining = value_as_slice(compiled);
    for (MarkupTag tag; (tag = markup_consume_tag(&remaining)).kind;)
        if (markup_get_tag_role(tag).length) name_table_intern(reader->loader->world->names, markup_get_tag_role(tag));
    return compiled;
}

/* Adds `input` and its parts to the machine's inputs. Returns the number of buttons that `input` counts as. */
static int add_used_input(const StateReader *reader, const InputDefinition *input) {
    table_set_by_text(reader->used_inputs, shared_string_get_slice(input->names[ASPECT_LEVEL]),
                      value_from_boolean(true));
    for (int i = 0; i < input->part_count && input->part_indexes[i] >= 0; i++)
        add_used_input(reader, &reader->loader->catalog->inputs.definitions.items[input->part_indexes[i]]);
    return input->type == INPUT_CHORD ? input->part_count : 1;
}

/* Validates the `steps` of an Input or a Motion, and returns their specificity, which ranks them first by the number
 * of steps and then by the number of buttons. */
static int check_steps(const StateReader *reader, Slice steps, bool is_motion) {
    const InputRegistry *inputs = &reader->loader->catalog->inputs;
    int step_count = 0, button_count = 0;
    for (Slice step; (step = slice_pop_word(&steps)).length; step_count++) {
        while (step.length) {
            Slice word = slice_pop_token(&step, '+');
            InputReference reference = input_registry_find(inputs, word);
            g_auto(Buffer) hint = {};
            if (!reference.input) input_registry_append_suggestion(inputs, word, &hint);
            if (!reference.input)
                report_state_error(reader, "no Def.Inputs declares \"%.*s\".%s", SLICE_ARGS(word),
                                   buffer_get_string(&hint));
            else if (reference.aspect != ASPECT_LEVEL && steps.length && is_motion)
                report_state_error(reader, "\"%.*s\" can be only the last step of a Motion.", SLICE_ARGS(word));
            else
                button_count += add_used_input(reader, reference.input);
        }
    }
    if (!step_count || step_count > (is_motion ? MAX_INPUT_SEQUENCE_STEP_COUNT : 1))
        report_state_error(reader, is_motion ? "a Motion has 1 to 12 steps."
                                             : "an Input is one name, or several joined by +. A sequence is a Motion.");
    return step_count * MAX_INPUT_COUNT + button_count;
}

static Value read_words(const StateReader *reader, const Table *list) {
    if (!list) return NIL;
    Table *words = table_new();
    array_each (entry, &list->entries) {
        if (entry->value.type != VALUE_TEXT) report_state_error(reader, "Words must be a list of words.");
        g_auto(PromptReply) reply = prompt_reply_parse(slice_trim(value_as_slice(entry->value)), nullptr);
        table_set_by_text(words, buffer_get_slice(&reply.folded), value_from_boolean(true));
    }
    return value_from_table(words);
}

typedef struct {
    int64_t priority; /* higher is tried first */
    int specificity;  /* among equal priorities, higher is tried first */
    int index;        /* the transition's position in its state, from 1; breaks ties */
} TransitionRank;

static Value read_transition(const StateReader *reader, const Table *table, TransitionRank *rank) {
    loader_check_fields(reader->loader, reader->location, table, TRANSITION_FIELDS, "a transition");
    Value input = table_get_field(table, "Input"), motion = table_get_field(table, "Motion");
    Value window_ms = read_duration(reader, table, "Within"), choice = table_get_field(table, "Choice");
    Value fields[TRANSITION_FIELD_COUNT] = {
        [TRANSITION_WINDOW_MS] = window_ms.type ? window_ms : value_from_integer(DEFAULT_WITHIN_MS),
        [TRANSITION_ALLOWS_OTHER_INPUTS] = value_retain(table_get_field(table, "Loose")),
        [TRANSITION_WORDS] = read_words(reader, value_as_table(table_get_field(table, "Words"))),
        [TRANSITION_CHOICE] =
            choice.type ? read_markup(reader, choice) : value_retain(table_get_field(table, "Choices")),
        [TRANSITION_MATCHES_ANY_LINE] = value_retain(table_get_field(table, "Anything")),
        [TRANSITION_GUARD] = value_retain(table_get_field(table, "Guard")),
        [TRANSITION_COMMAND] = read_command(table_get_field(table, "Command")),
        [TRANSITION_ANSWER] = value_retain(table_get_field(table, "Answer")),
        [TRANSITION_TARGET_STATE] = value_is_true(table_get_field(table, "Leave"))
                                        ? value_from_boolean(false)
                                        : read_state_name(reader, table_get_field(table, "To")),
        [TRANSITION_REPLACEMENT_LINE] = value_retain(table_get_field(table, "Line")),
    };
    rank->priority = value_as_integer(table_get_field(table, "Priority"));
    rank->specificity = choice.type || fields[TRANSITION_WORDS].type || fields[TRANSITION_CHOICE].type;
    if (input.type || motion.type) {
        g_auto(Buffer) steps = {};
        input_normalize_sequence(&steps, value_as_slice(motion.type ? motion : input));
        rank->specificity = check_steps(reader, buffer_get_slice(&steps), motion.type);
        fields[TRANSITION_INPUT_SEQUENCE] = value_new_text(buffer_get_slice(&steps));
    } else if (!rank->specificity && !fields[TRANSITION_MATCHES_ANY_LINE].type) {
        report_state_error(reader, "a transition needs an Input, a Motion, Words, a Choice, Choices or Anything.");
    }
    if (input.type && motion.type) report_state_error(reader, "a transition has an Input or a Motion, and not both.");
    /* A Line runs as if the player had typed it, so a zone could use it to make a player do anything. */
    if (fields[TRANSITION_REPLACEMENT_LINE].type && !reader->location.source->is_builtin)
        report_state_error(reader, "only the built-in rules can use Line. A Command can call params.actor:perform.");
    return value_from_table(table_new_record(fields, TRANSITION_FIELD_COUNT));
}

static int compare_ranks(const void *left, const void *right) {
    const TransitionRank *a = left, *b = right;
    return a->priority != b->priority         ? COMPARE(b->priority, a->priority)
           : a->specificity != b->specificity ? COMPARE(b->specificity, a->specificity)
                                              : COMPARE(a->index, b->index);
}

static void read_transitions(const StateReader *reader, const Table *state, Table *transitions,
                             Table *transition_order) {
    Array(TransitionRank) ranks = {};
    array_each (entry, &state->entries) {
        if (entry->key.type != VALUE_INTEGER || entry->value.type != VALUE_TABLE) continue;
        TransitionRank rank = {.index = (int)ranks.count + 1};
        table_append_item(transitions, read_transition(reader, entry->value.as.table, &rank));
        array_push(&ranks, rank);
    }
    if (ranks.count > MAX_STATE_TRANSITION_COUNT)
        report_state_error(reader, "a state can have at most %d transitions.", MAX_STATE_TRANSITION_COUNT);
    array_sort(&ranks, compare_ranks);
    array_each (rank, &ranks) table_append_item(transition_order, value_from_integer(rank->index));
    array_free(&ranks);
}

static Value read_state(const StateReader *reader, const Table *state) {
    loader_check_fields(reader->loader, reader->location, state, STATE_FIELDS, "a state");
    Table *transitions = table_new(), *transition_order = table_new(), *cancel_targets = table_new();
    read_transitions(reader, state, transitions, transition_order);
    const Table *declared_cancels = value_as_table(table_get_field(state, "Cancels"));
    for (uint32_t i = 0; i < table_get_count(declared_cancels); i++) {
        Value name = read_state_name(reader, declared_cancels->entries.items[i].value);
        table_set_by_text(cancel_targets, value_as_slice(name), value_from_boolean(true));
        value_release(name);
    }
    Value fields[STATE_FIELD_COUNT] = {
        [STATE_TRANSITIONS] = value_from_table(transitions),
        [STATE_TRANSITION_ORDER] = value_from_table(transition_order),
        [STATE_PROMPT] = read_markup(reader, table_get_field(state, "Prompt")),
        [STATE_COMMAND] = read_command(table_get_field(state, "Command")),
        [STATE_DURATION_MS] = read_duration(reader, state, "Lasts"),
        [STATE_NEXT_STATE] = read_state_name(reader, table_get_field(state, "Then")),
        [STATE_CANCEL_TARGETS] = value_from_table(cancel_targets),
        [STATE_IS_TRANSIENT] = value_retain(table_get_field(state, "Fleeting")),
    };
    if ((declared_cancels || fields[STATE_NEXT_STATE].type) && table_get_field(state, "Lasts").type == VALUE_NIL)
        report_state_error(reader, "Then and Cancels need Lasts.");
    return value_from_table(table_new_record(fields, STATE_FIELD_COUNT));
}

void loader_read_states(Loader *loader, const Declaration *declaration, const Table *declared_states) {
    StateReader reader = {.loader = loader,
                          .location = declaration->source_location,
                          .states = declared_states,
                          .used_inputs = table_new()};
    Table *states = table_new();
    array_each (entry, &declared_states->entries) {
        reader.state_name = value_as_slice(entry->key);
        if (reader.state_name.length && entry->value.type == VALUE_TABLE)
            table_set_by_text(states, reader.state_name, read_state(&reader, entry->value.as.table));
        else
            loader_report_error(loader, reader.location, SLICE("States"),
                                "States must be of the form { name = { ... } }.");
    }
    /* A machine that uses all the buttons of a chord also responds to the chord. */
    const InputRegistry *inputs = &loader->catalog->inputs;
    array_each (chord, &inputs->definitions) {
        bool is_used = chord->type == INPUT_CHORD;
        for (int i = 0; is_used && i < chord->part_count; i++) {
            const InputDefinition *part =
                chord->part_indexes[i] >= 0 ? &inputs->definitions.items[chord->part_indexes[i]] : nullptr;
            is_used =
                part && string_set_contains(reader.used_inputs, shared_string_get_slice(part->names[ASPECT_LEVEL]));
        }
        if (is_used) add_used_input(&reader, chord);
    }
    Value fields[MACHINE_FIELD_COUNT] = {value_from_table(states), value_from_table(reader.used_inputs)};
    world_set_property(loader->world, declaration->definition, ENGINE_machine,
                       value_from_table(table_new_record(fields, MACHINE_FIELD_COUNT)), ZONE_NONE);
}

static void check_command(const StateReader *reader, const Object *owner, Slice command) {
    if (command.length &&
        object_get_property(owner, name_table_find(reader->loader->world->names, command)).type != VALUE_SCRIPT)
        loader_report_error_if_edited(reader->loader, reader->location, reader->state_name,
                                      "in the state \"%s\": %s has no command \"%s\".", reader->state_name.data,
                                      object_get_text(owner, NAME_path).data, command.data + strlen(COMMAND_PREFIX));
}

void loader_check_states(Loader *loader, const Declaration *declaration) {
    const Object *definition = declaration->definition;
    const Table *machine = state_machine_from_object(definition);
    if (!machine) return;
    const Object *owner = definition->location ? definition->location : definition;
    Slice start_state = object_get_text(definition, NAME_start);
    if (start_state.length && !state_machine_find_state(machine, start_state))
        loader_report_error(loader, declaration->source_location, SLICE("Start"), "there is no state \"%s\".",
                            start_state.data);
    if (declaration->is_template && !definition->location) return;
    if (start_state.length && !(owner->flags & (OBJECT_ROOM | OBJECT_BEING)))
        loader_report_error(loader, declaration->source_location, SLICE("Start"),
                            "a Def.States with a Start belongs directly in a room or a being.");
    array_each (entry, &table_get_item_table(machine, MACHINE_STATES)->entries) {
        StateReader reader = {
            .loader = loader, .location = declaration->source_location, .state_name = value_as_slice(entry->key)};
        check_command(&reader, owner, table_get_item_text(entry->value.as.table, STATE_COMMAND));
        array_each (transition, &table_get_item_table(entry->value.as.table, STATE_TRANSITIONS)->entries)
            check_command(&reader, owner, table_get_item_text(transition->value.as.table, TRANSITION_COMMAND));
    }
}
