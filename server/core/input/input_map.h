/* Derives the state of every input from the primary inputs (raw, analog and button) that are pressed. The module
 * keeps no state between calls. */
#pragma once

#include "core/input/input_registry.h"
#include "core/world/facing.h"

typedef struct {
    int16_t values[MAX_INPUT_COUNT]; /* by input index, from 0 to MAX_INPUT_VALUE */
} PressedInputs;

/* Raises each primary input of `combination`, such as "forward+throw", to at least `value`. Relative directions are
 * resolved with `facing`. Names that are not playable are ignored. */
void pressed_inputs_add(PressedInputs *pressed_inputs, const InputRegistry *registry, Slice combination, int value,
                        Bearing facing);

/* Calls pressed_inputs_add, facing north, for each entry of `table`, which maps names to values and may be nullptr. */
void pressed_inputs_add_table(PressedInputs *pressed_inputs, const InputRegistry *registry, const Table *table);

/* Returns a new table from the names of the pressed inputs to their values, or NIL if none is pressed. */
[[nodiscard]] Value pressed_inputs_to_table(const PressedInputs *pressed_inputs, const InputRegistry *registry);

/* Rotates the four compass inputs clockwise by `eighth_turns`. */
void pressed_inputs_rotate(PressedInputs *pressed_inputs, Bearing eighth_turns);

/* The resolved state of every input, by input index. */
typedef struct {
    int16_t values[MAX_INPUT_COUNT]; /* signed for an axis; the length of the vector for a stick */
    bool is_active[MAX_INPUT_COUNT];
} InputMap;

/* Fills `map` from `pressed_inputs`, for a being that faces `facing`. */
void input_map_resolve(InputMap *map, const InputRegistry *registry, const PressedInputs *pressed_inputs,
                       Bearing facing);

/* Returns the value of the stick's axis `part_index`, scaled down if the stick is normalised. */
int input_map_get_stick_axis(const InputMap *map, const InputDefinition *stick, int part_index);

/* Returns whether the aspect that `reference` names is active. `edges` is as in InputFrame, and may be nullptr. */
bool input_map_is_active(const InputMap *map, InputReference reference, const Table *edges, Milliseconds now);

typedef struct {
    Value edges;          /* a table from each active press or release name to its expiry time; NIL if there are none */
    Table *active_inputs; /* from each active name to whether it became active in this frame */
    bool has_activation;  /* at least one name became active */
    bool has_press;       /* at least one name with no suffix became active */
} InputFrame;

/* Computes the frame in which the map changes from `before` to `after`. `edges` is that of the previous frame. The
 * caller owns both tables of the result. */
[[nodiscard]] InputFrame input_map_compute_frame(const InputRegistry *registry, const InputMap *before,
                                                 const InputMap *after, const Table *edges, Milliseconds now);
