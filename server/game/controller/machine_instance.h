/* One being's current state in one state machine (a Def.States), and the execution of its transitions.
 * transition_selection.h chooses which transition to take. A function that runs a guard, a command or a prompt
 * script needs a running chain. */
#pragma once

#include "core/input/state_machine.h"
#include "core/text/render.h"
#include "game/session/game_state.h"

/* The fields of a state record. A being's ENGINE_states property maps each state machine that the being is in to one
 * record. The values are stored in the database. */
typedef enum : uint8_t {
    STATE_RECORD_NAME = 0,            /* the name of the current state */
    STATE_RECORD_SEQUENCE = 1,        /* a sequence number: the being's most recently entered state has the highest */
    STATE_RECORD_EXPIRES_AT = 2,      /* the game time in milliseconds at which a timed state expires, or NIL */
    STATE_RECORD_DATA = 3,            /* the `data` table that the state was entered with, or NIL */
    STATE_RECORD_OFFERED_CHOICES = 4, /* the list of choices that the prompt showed, or NIL */
    STATE_RECORD_MENU_CURSOR = 5,     /* the 1-based index of the selected menu choice, or NIL */
    STATE_RECORD_BUFFERED_INPUT = 6,  /* a packed InputHistory that is waiting for a transition, or NIL */
    STATE_RECORD_FIELD_COUNT
} StateRecordField;

/* A view of a being's state at the time of machine_instance_make. It does not follow later state changes. */
typedef struct {
    Game *game;
    Object *being;
    Object *machine;
    Table *record;      /* a retained state record; nullptr outside the machine, or in a Start state never entered */
    const Table *state; /* the state's definition; nullptr if `being` is not in `machine` */
    Slice state_name;   /* empty if `being` is not in `machine` */
} MachineInstance;

/* Returns the instance of `machine` for `being`. The result stays valid, whatever scripts do, until the caller
 * passes it to machine_instance_clear. */
[[nodiscard]] MachineInstance machine_instance_make(Game *game, Object *being, Object *machine);
void machine_instance_clear(MachineInstance *instance);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MachineInstance, machine_instance_clear)

/* Returns the name of the state that follows when the current timed state expires, or an empty slice if the being
 * then exits the machine. */
Slice machine_instance_get_timeout_state(const MachineInstance *instance);

/* Returns the list `data.choices` that the current state was entered with, or nullptr. */
const Table *machine_instance_get_entry_choices(const MachineInstance *instance);

/* Sets `field` of the being's current state record, which is created if necessary. Takes ownership of `value`. */
void machine_instance_set_field(const MachineInstance *instance, StateRecordField field, Value value);

/* Runs the guard of `transition`, and returns whether it passed; true if there is no guard. `reply` is the line that
 * matched the transition, or nullptr if the cause is not a line. */
[[nodiscard]] bool machine_instance_run_guard(const MachineInstance *instance, const Table *transition,
                                              const PromptReply *reply);

/* Takes `transition` without running its guard. `reply` is the line that matched the transition, or nullptr. Returns
 * false if the Command of the transition or of the new state refused or failed; the previous state is then restored,
 * unless it has expired. */
[[nodiscard]] bool machine_instance_take_transition(const MachineInstance *instance, const Table *transition,
                                                    const PromptReply *reply);

/* Enters the state `state_name` without a transition, and stores a copy of `data`. An empty `state_name` exits the
 * machine, which runs no script. */
void machine_instance_enter_state(const MachineInstance *instance, Slice state_name, Value data);

/* Shows the current state's prompt and choices to the being, if it is an online player. */
void machine_instance_show_prompt(const MachineInstance *instance);

/* Appends `prompt` and the numbered `offered_choices`, rendered in `context`, to `output`. The fields of `data` that
 * are not tables are the markup's roles. Either table may be nullptr. Returns the cost in steps. */
size_t machine_instance_render_prompt(Buffer *output, Slice prompt, const Table *offered_choices, RenderContext context,
                                      const Table *data);
