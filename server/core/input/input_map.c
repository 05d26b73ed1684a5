#include "core/input/input_map.h"

#include <assert.h>
#include <math.h>

#include "core/world/table.h"

/* The indexes of the built-in compass inputs. */
typedef enum : uint8_t { NORTH, EAST, SOUTH, WEST } CompassInput;

/* The lowest value at which ASPECT_FULL is active. A physical stick seldom reports MAX_INPUT_VALUE. */
constexpr int FULL_PRESS_THRESHOLD = 950;

static const struct {
    int east;
    int north;
} BEARING_VECTORS[BEARING_COUNT] = {{0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}};

static void press_input(PressedInputs *pressed_inputs, int index, int value) {
    pressed_inputs->values[index] = (int16_t)MAX(pressed_inputs->values[index], MIN(value, MAX_INPUT_VALUE));
}

/* Presses the compass input for `bearing`, or both adjacent inputs for a diagonal. */
static void press_bearing(PressedInputs *pressed_inputs, Bearing bearing, int value) {
    press_input(pressed_inputs, bearing / 2 % COMPASS_INPUT_COUNT, value);
    press_input(pressed_inputs, (bearing + 1) / 2 % COMPASS_INPUT_COUNT, value);
}

void pressed_inputs_add(PressedInputs *pressed_inputs, const InputRegistry *registry, Slice combination, int value,
                        Bearing facing) {
    while (combination.length) {
        InputReference reference = input_registry_find(registry, slice_pop_token(&combination, '+'));
        if (!input_is_playable(reference)) continue;
        if (reference.input->type == INPUT_RELATIVE)
            press_bearing(pressed_inputs, facing + 2 * (reference.index - FIRST_RELATIVE_INPUT_INDEX), value);
        else if (reference.input->type != INPUT_CHORD)
            press_input(pressed_inputs, reference.index, value);
        for (int i = 0; reference.input->type == INPUT_CHORD && i < reference.input->part_count; i++)
            press_input(pressed_inputs, reference.input->part_indexes[i], value);
    }
}

void pressed_inputs_add_table(PressedInputs *pressed_inputs, const InputRegistry *registry, const Table *table) {
    for (uint32_t i = 0; i < table_get_count(table); i++) {
        const TableEntry *entry = &table->entries.items[i];
        pressed_inputs_add(pressed_inputs, registry, value_as_slice(entry->key),
                           (int)CLAMP(value_as_integer(entry->value), 0, MAX_INPUT_VALUE), 0);
    }
}

/* Sets an entry of `table`, which is created if it is NIL. */
static void set_table_entry(Value *table, SharedString *name, Value value) {
    if (table->type == VALUE_NIL) *table = value_from_table(table_new());
    table_swap_entry(table->as.table, value_from_shared_string(name), value);
}

Value pressed_inputs_to_table(const PressedInputs *pressed_inputs, const InputRegistry *registry) {
    Value table = NIL;
    for (uint32_t i = 0; i < registry->definitions.count; i++)
        if (pressed_inputs->values[i])
            set_table_entry(&table, registry->definitions.items[i].names[ASPECT_LEVEL],
                            value_from_integer(pressed_inputs->values[i]));
    return table;
}

void pressed_inputs_rotate(PressedInputs *pressed_inputs, Bearing eighth_turns) {
    int east = pressed_inputs->values[EAST] - pressed_inputs->values[WEST],
        north = pressed_inputs->values[NORTH] - pressed_inputs->values[SOUTH];
    /* Each eighth of a turn keeps the larger component's magnitude, so a full press stays a full press. */
    for (Bearing eighth = 0; eighth < eighth_turns && (east || north); eighth++) {
        int max_component = MAX(ABS(east), ABS(north)), new_east = east + north, new_north = north - east;
        int new_max_component = ABS(east) + ABS(north);
        east = new_east * max_component / new_max_component;
        north = new_north * max_component / new_max_component;
    }
    pressed_inputs->values[NORTH] = (int16_t)MAX(north, 0);
    pressed_inputs->values[EAST] = (int16_t)MAX(east, 0);
    pressed_inputs->values[SOUTH] = (int16_t)MAX(-north, 0);
    pressed_inputs->values[WEST] = (int16_t)MAX(-east, 0);
}

static void set_input(InputMap *map, int index, int value, bool is_active) {
    map->values[index] = (int16_t)value;
    map->is_active[index] = is_active;
}

static void set_level(InputMap *map, const InputRegistry *registry, int index, int value) {
    set_input(map, index, value, value >= registry->definitions.items[index].threshold);
}

/* Resolves a primary input. A button takes the value of the analog input that it follows, if that is higher. */
static void resolve_level(InputMap *map, const InputRegistry *registry, int index) {
    const InputDefinition *input = &registry->definitions.items[index];
    set_level(map, registry, index,
              MAX(map->values[index], input->part_count ? map->values[input->part_indexes[0]] : 0));
}

/* Resolves an axis, and replaces its two buttons with their net values. */
static void resolve_axis(InputMap *map, const InputRegistry *registry, int index) {
    const int *parts = registry->definitions.items[index].part_indexes;
    int value = map->values[parts[1]] - map->values[parts[0]];
    set_level(map, registry, parts[0], MAX(-value, 0));
    set_level(map, registry, parts[1], MAX(value, 0));
    set_input(map, index, value, map->is_active[parts[0]] || map->is_active[parts[1]]);
}

static int get_stick_length(const InputMap *map, const InputDefinition *stick) {
    int sum_of_squares = 0;
    for (int i = 0; i < stick->part_count; i++)
        sum_of_squares += map->values[stick->part_indexes[i]] * map->values[stick->part_indexes[i]];
    return (int)sqrt(sum_of_squares);
}

static void resolve_stick(InputMap *map, const InputRegistry *registry, int index) {
    const InputDefinition *stick = &registry->definitions.items[index];
    bool is_active = false;
    for (int i = 0; i < stick->part_count; i++) is_active |= map->is_active[stick->part_indexes[i]];
    set_input(map, index, MIN(get_stick_length(map, stick), MAX_INPUT_VALUE), is_active);
}

int input_map_get_stick_axis(const InputMap *map, const InputDefinition *stick, int part_index) {
    assert(part_index >= 0 && part_index < stick->part_count);
    int value = map->values[stick->part_indexes[part_index]], length = get_stick_length(map, stick);
    return stick->is_normalised && length > MAX_INPUT_VALUE ? value * MAX_INPUT_VALUE / length : value;
}

static void resolve_chord(InputMap *map, const InputRegistry *registry, int index) {
    const InputDefinition *chord = &registry->definitions.items[index];
    set_input(map, index, MAX_INPUT_VALUE, true);
    for (int i = 0; i < chord->part_count; i++)
        set_input(map, index, MIN(map->values[index], map->values[chord->part_indexes[i]]),
                  map->is_active[index] && map->is_active[chord->part_indexes[i]]);
}

/* Resolves the relative input `index` as the component of the compass inputs along `bearing`. */
static void resolve_relative(InputMap *map, int index, Bearing bearing) {
    int east = BEARING_VECTORS[bearing].east, north = BEARING_VECTORS[bearing].north;
    int value = east * (map->values[EAST] - map->values[WEST]) + north * (map->values[NORTH] - map->values[SOUTH]);
    int active_dot_product =
        east * (map->is_active[EAST] - map->is_active[WEST]) + north * (map->is_active[NORTH] - map->is_active[SOUTH]);
    set_input(map, index, CLAMP(value, 0, MAX_INPUT_VALUE), active_dot_product > 0);
}

void input_map_resolve(InputMap *map, const InputRegistry *registry, const PressedInputs *pressed_inputs,
                       Bearing facing) {
    static void (*const RESOLVERS[INPUT_RELATIVE])(InputMap *, const InputRegistry *, int) = {
        [INPUT_RAW] = resolve_level, [INPUT_ANALOG] = resolve_level, [INPUT_BUTTON] = resolve_level,
        [INPUT_AXIS] = resolve_axis, [INPUT_STICK] = resolve_stick,  [INPUT_CHORD] = resolve_chord};
    static_assert(INPUT_ANALOG < INPUT_BUTTON && INPUT_BUTTON < INPUT_AXIS && INPUT_AXIS < INPUT_STICK &&
                      INPUT_AXIS < INPUT_CHORD && INPUT_RELATIVE == INPUT_TYPE_COUNT - 1,
                  "parts must be resolved first");
    memcpy(map->values, pressed_inputs->values, sizeof map->values);
    for (InputType type = 0; type < INPUT_RELATIVE; type++)
        for (uint32_t i = 0; i < registry->definitions.count; i++)
            if (registry->definitions.items[i].type == type) RESOLVERS[type](map, registry, (int)i);
    for (int i = 0; i < COMPASS_INPUT_COUNT; i++)
        resolve_relative(map, FIRST_RELATIVE_INPUT_INDEX + i, (facing + 2 * i) % BEARING_COUNT);
}

/* Returns the entry of `edges`, which may be nullptr, for the press or release `name`: its expiry time, or NIL. */
static Value get_edge_expiry(const Table *edges, const SharedString *name) {
    return table_get(edges, table_key_from_text(shared_string_get_slice(name)));
}

bool input_map_is_active(const InputMap *map, InputReference reference, const Table *edges, Milliseconds now) {
    switch (reference.aspect) {
    case ASPECT_LEVEL: return map->is_active[reference.index];
    case ASPECT_NEUTRAL: return !map->is_active[reference.index];
    case ASPECT_FULL: return map->values[reference.index] >= FULL_PRESS_THRESHOLD;
    default: return value_as_integer(get_edge_expiry(edges, reference.input->names[reference.aspect])) > now;
    }
}

static bool has_become_active(const InputMap *before, const InputMap *after, InputReference reference) {
    bool was_active = before->is_active[reference.index], is_active = after->is_active[reference.index];
    /* An axis that changes sign within one frame is both released and pressed. */
    bool has_changed_sign =
        was_active && is_active && (before->values[reference.index] < 0) != (after->values[reference.index] < 0);
    switch (reference.aspect) {
    case ASPECT_FULL:
        return before->values[reference.index] < FULL_PRESS_THRESHOLD &&
               after->values[reference.index] >= FULL_PRESS_THRESHOLD;
    case ASPECT_NEUTRAL: return was_active && !is_active;
    case ASPECT_RELEASE: return has_changed_sign || (was_active && !is_active);
    default: return has_changed_sign || (is_active && !was_active);
    }
}

InputFrame input_map_compute_frame(const InputRegistry *registry, const InputMap *before, const InputMap *after,
                                   const Table *edges, Milliseconds now) {
    InputFrame frame = {.edges = NIL, .active_inputs = table_new()};
    array_each (input, &registry->definitions) {
        for (InputReference reference = {.input = input, .index = (int)(input - registry->definitions.items)};
             reference.aspect < ASPECT_COUNT; reference.aspect++) {
            SharedString *name = input->names[reference.aspect];
            bool is_new = name && has_become_active(before, after, reference);
            if (!is_new && !(name && input_map_is_active(after, reference, edges, now))) continue;
            table_swap_entry(frame.active_inputs, value_from_shared_string(name), value_from_boolean(is_new));
            frame.has_activation |= is_new;
            frame.has_press |= is_new && reference.aspect == ASPECT_LEVEL;
            if (reference.aspect != ASPECT_PRESS && reference.aspect != ASPECT_RELEASE) continue;
            Milliseconds new_expiry = now + (Milliseconds)input->edge_frame_count * INPUT_FRAME_MS;
            set_table_entry(&frame.edges, name, is_new ? value_from_integer(new_expiry) : get_edge_expiry(edges, name));
        }
    }
    return frame;
}
