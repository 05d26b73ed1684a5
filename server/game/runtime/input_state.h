/* The stored state of a being's inputs, in its ENGINE_input property, and the timer that runs its next input frame. */
#pragma once

#include "core/input/input_map.h"
#include "core/world/engine_names.h"
#include "core/world/table.h"
#include "game/session/game_state.h"

/* The fields of ENGINE_input. These values are stored. */
typedef enum : uint8_t {
    INPUT_STATE_PRESSED = 0,     /* the primary inputs of the last frame */
    INPUT_STATE_EDGES = 1,       /* when inputs were last pressed and released */
    INPUT_STATE_HISTORY = 2,     /* the recent frames in which an input was pressed */
    INPUT_STATE_INJECTED = 3,    /* the inputs that scripts are holding down */
    INPUT_STATE_QUEUED_TAPS = 4, /* combinations of inputs, each of which waits for a frame of its own */
    INPUT_STATE_HAS_TAPPED = 5,  /* true if the last frame had a tap, which the next frame releases */
    /* The source of the inputs: NIL for the being's own player, true for scripts, another player, or an input
       recording. */
    INPUT_STATE_CONTROLLER = 6,
    INPUT_STATE_PLAYBACK_COUNT = 7,    /* the number of frames of that recording that have been played */
    INPUT_STATE_PLAYBACK_START = 8,    /* the time at which that playback began */
    INPUT_STATE_PLAYBACK_PRESSED = 9,  /* the inputs of the last frame that was played */
    INPUT_STATE_RECORDING = 10,        /* the input recording that is being made of the being */
    INPUT_STATE_RECORDING_START = 11,  /* the time at which that recording began */
    INPUT_STATE_CONTROLLED_BEING = 12, /* on a player's character, the other being that the player controls */
} InputStateField;

/* Returns the borrowed value of `field`, or NIL. */
static inline Value input_state_get(const Object *being, InputStateField field) {
    return table_get_item(object_get_own_table(being, ENGINE_input), field);
}

/* Returns `field` if it is a table, or else nullptr. */
static inline const Table *input_state_get_table(const Object *being, InputStateField field) {
    return value_as_table(input_state_get(being, field));
}

/* Takes ownership of `value`. Does nothing if `being` is destroyed, or if `field` already has that value. */
void input_state_set(Game *game, Object *being, InputStateField field, Value value);

/* Ensures that an input frame runs for `being` no later than `due`. */
void input_state_schedule_frame(Game *game, Object *being, Milliseconds due);

static inline void input_state_schedule_next_frame(Game *game, Object *being) {
    input_state_schedule_frame(game, being, game->now + INPUT_FRAME_MS);
}

/* Fills `map` with the inputs of the last frame. */
void input_state_read_map(const Game *game, const Object *being, InputMap *map);

void input_state_clear_history(Game *game, Object *being);

/* Releases every input, and returns control of `being` to its own player. */
void input_state_reset(Game *game, Object *being);
