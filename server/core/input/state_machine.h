/* The compiled form of a Def.States, and the matching of input against its transitions.
 *
 * The loader stores a machine in its definition's ENGINE_machine property. Machines, states, transitions and input
 * samples are records: tables whose keys are the values of the enums below. */
#pragma once

#include "core/world/engine_names.h"
#include "core/world/object.h"
#include "core/world/table.h"

typedef enum : uint8_t {
    MACHINE_STATES = 0,      /* a table from names to states */
    MACHINE_USED_INPUTS = 1, /* the set of inputs that any transition depends on */
    MACHINE_FIELD_COUNT
} MachineField;

typedef enum : uint8_t {
    STATE_TRANSITIONS = 0,      /* a list, in source order */
    STATE_TRANSITION_ORDER = 1, /* indexes into that list, in the order that they are tried */
    STATE_PROMPT = 2,           /* compiled markup */
    STATE_COMMAND = 3,          /* the script command that runs on entry */
    STATE_DURATION_MS = 4,
    STATE_NEXT_STATE = 5,     /* entered when the duration ends */
    STATE_CANCEL_TARGETS = 6, /* the set of states that can interrupt this state */
    STATE_IS_TRANSIENT = 7,   /* any other command exits the state */
    STATE_FIELD_COUNT
} StateField;

typedef enum : uint8_t {
    TRANSITION_INPUT_SEQUENCE = 0,      /* normalised, as in "back forward+strike" */
    TRANSITION_WINDOW_MS = 1,           /* the time allowed for the whole sequence */
    TRANSITION_ALLOWS_OTHER_INPUTS = 2, /* other presses may occur between the steps */
    TRANSITION_WORDS = 3,               /* a set of folded replies */
    TRANSITION_CHOICE = 4, /* the text of one choice, or true for any choice that the state was entered with */
    TRANSITION_MATCHES_ANY_LINE = 5,
    TRANSITION_GUARD = 6,             /* a script that must allow the transition */
    TRANSITION_COMMAND = 7,           /* the script command that the transition runs */
    TRANSITION_ANSWER = 8,            /* the value that the transition reports */
    TRANSITION_TARGET_STATE = 9,      /* a state's name; false to leave the machine; nil to stay */
    TRANSITION_REPLACEMENT_LINE = 10, /* a command line that runs in place of the reply */
    TRANSITION_FIELD_COUNT
} TransitionField;

/* An input sample records one frame in which an input was pressed. Samples are stored. */
typedef enum : uint8_t {
    INPUT_SAMPLE_TIME = 0,
    INPUT_SAMPLE_ACTIVE = 1, /* the entries of InputFrame.active whose names have no suffix */
    INPUT_SAMPLE_FIELD_COUNT
} InputSampleField;

constexpr int MAX_INPUT_SEQUENCE_STEP_COUNT = 12;
constexpr int MAX_INPUT_SAMPLE_COUNT = 24;

/* A set is a table from strings to true. `set` may be nullptr. */
static inline bool string_set_contains(const Table *set, Slice member) {
    return value_is_true(table_get(set, table_key_from_text(member)));
}

/* Returns the machine of `object`, or nullptr if `object` is not a Def.States. */
static inline const Table *state_machine_from_object(const Object *object) {
    return value_as_table(object_get_property(object, ENGINE_machine));
}

/* Returns the state called `name`, or nullptr. */
static inline const Table *state_machine_find_state(const Table *machine, Slice name) {
    return value_as_table(table_get(table_get_item_table(machine, MACHINE_STATES), table_key_from_text(name)));
}

/* Returns the transition of `state` that is tried at `index`, from 0. Returns nullptr if `index` is past the last. */
static inline const Table *state_machine_get_transition(const Table *state, int index) {
    return table_get_item_table(table_get_item_table(state, STATE_TRANSITIONS),
                                table_get_item_integer(table_get_item_table(state, STATE_TRANSITION_ORDER), index + 1));
}

/* The frame that is being matched, and the samples before it. The tables are borrowed. */
typedef struct {
    Milliseconds time;
    const Table *active_inputs;    /* as InputFrame.active */
    const Table *samples;          /* oldest first; may be nullptr */
    uint32_t earlier_sample_count; /* how many of `samples` precede the frame; the rest are ignored */
} InputHistory;

/* Returns a storable copy of `history`, which the caller owns. */
[[nodiscard]] Value input_history_pack(const InputHistory *history);

/* Reads a table made by input_history_pack. The result borrows from `packed`. */
InputHistory input_history_unpack(const Table *packed);

/* Returns whether the transition's input sequence ends in the frame of `history`, within its time window. */
bool transition_matches_history(const Table *transition, const InputHistory *history);

/* A line of input, parsed as the reply to a state's prompt. */
typedef struct {
    Slice text;            /* the line, borrowed */
    Buffer folded;         /* the line folded, without trailing "." or "!" */
    bool is_number;        /* choices were offered and the line is a number, whether or not it is in range */
    int64_t choice_number; /* the choice that the line names, from 1; 0 if none */
    Slice choice_text;     /* the text of that choice, borrowed */
} PromptReply;

/* Parses `line`. `offered_choices` lists the choices that were shown, and may be nullptr. The caller clears the
 * result. */
[[nodiscard]] PromptReply prompt_reply_parse(Slice line, const Table *offered_choices);

static inline void prompt_reply_clear(PromptReply *reply) { buffer_free(&reply->folded); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PromptReply, prompt_reply_clear)

/* Returns whether `reply` triggers `transition`. `entry_choices` lists the choices that the state was entered with. */
bool transition_matches_reply(const Table *transition, const PromptReply *reply, const Table *entry_choices);
