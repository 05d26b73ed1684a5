/* The inputs and key schemas that a world declares with Def.Inputs and Def.Schema. docs/input.md describes them. */
#pragma once

#include "core/world/value.h"

/* The value of an input that is fully pressed. */
constexpr int MAX_INPUT_VALUE = 1000;
constexpr int INPUT_FRAME_MS = 50;
constexpr int MAX_INPUT_COUNT = 256;
constexpr int MAX_INPUT_PART_COUNT = 6;

/* In resolution order: the parts of an input have earlier types than the input. */
typedef enum : uint8_t {
    INPUT_RAW,
    INPUT_ANALOG,
    INPUT_BUTTON,   /* may have one part: an analog input that it follows */
    INPUT_AXIS,     /* has two parts: the negative button, then the positive button */
    INPUT_STICK,    /* its parts are axes */
    INPUT_CHORD,    /* its parts are buttons, which must all be active */
    INPUT_RELATIVE, /* built in: forward, right, back or left */
    INPUT_TYPE_COUNT
} InputType;

/* The condition that a name's suffix selects: `strike`, `strikepress`, `moveneutral`. */
typedef enum : uint8_t {
    ASPECT_LEVEL,   /* no suffix: the input is active */
    ASPECT_PRESS,   /* the input recently became active */
    ASPECT_RELEASE, /* the input recently became inactive */
    ASPECT_NEUTRAL, /* the input is inactive */
    ASPECT_FULL,    /* a stick is at the end of its travel */
    ASPECT_COUNT
} InputAspect;

/* Every registry starts with north, east, south and west, followed by forward, right, back and left. */
constexpr int COMPASS_INPUT_COUNT = 4;
constexpr int FIRST_RELATIVE_INPUT_INDEX = COMPASS_INPUT_COUNT;

/* One input. The struct owns its strings. */
typedef struct {
    InputType type;
    SharedString *names[ASPECT_COUNT]; /* lowercase; nullptr for an aspect that `type` lacks */
    SharedString *label;               /* display name; nullptr to use the input's name */
    SharedString *fallback_command;    /* run when no state machine listens for the input; may be nullptr */
    int threshold;                     /* the lowest value at which the input is active */
    int edge_frame_count;              /* how long a press or release stays active */
    bool is_normalised;                /* for a stick: the length of its vector is limited to MAX_INPUT_VALUE */
    int part_indexes[MAX_INPUT_PART_COUNT];
    int part_count;
} InputDefinition;

typedef struct {
    Array(InputDefinition) definitions;
    Table *by_name; /* from the name of each aspect to index * ASPECT_COUNT + aspect */
    Table *schemas; /* from a schema's name to a table from key names to input names */
} InputRegistry;

/* The result of a lookup by name. */
typedef struct {
    const InputDefinition *input; /* nullptr if the name is unknown; valid until an input is added */
    int index;
    InputAspect aspect;
} InputReference;

/* Initialises `registry` with the eight built-in directions. */
void input_registry_init(InputRegistry *registry);
void input_registry_clear(InputRegistry *registry);

/* Adds an input with the lowercase `name`, and returns its index. Returns -1 if the registry is full, or if the name
 * of any of its aspects is too long or in use. */
[[nodiscard]] int input_registry_add(InputRegistry *registry, Slice name, InputType type);

/* Looks up `name`, which may have an aspect's suffix, ignoring case. */
InputReference input_registry_find(const InputRegistry *registry, Slice name);

/* Appends a question that suggests the known name closest to `name`, if one is close. */
void input_registry_append_suggestion(const InputRegistry *registry, Slice name, Buffer *out);

/* Returns whether a script can set the input: it is raw, analog, a button or a chord, with no suffix. */
static inline bool input_is_pressable(InputReference reference) {
    if (!reference.input || reference.aspect != ASPECT_LEVEL) return false;
    InputType type = reference.input->type;
    return type == INPUT_RAW || type == INPUT_ANALOG || type == INPUT_BUTTON || type == INPUT_CHORD;
}

/* Returns whether a player can type or bind the input: it is pressable, or is a relative direction. */
static inline bool input_is_playable(InputReference reference) {
    return input_is_pressable(reference) ||
           (reference.input && reference.aspect == ASPECT_LEVEL && reference.input->type == INPUT_RELATIVE);
}

/* Returns whether every input in `combination`, such as "forward+strike", is playable. */
bool input_registry_is_playable_combination(const InputRegistry *registry, Slice combination);

/* Appends `sequence` in lowercase, with one space between combinations and none around a plus sign. */
void input_normalize_sequence(Buffer *out, Slice sequence);

static inline Slice input_get_label(const InputDefinition *input) {
    return shared_string_get_slice(input->label ? input->label : input->names[ASPECT_LEVEL]);
}

/* Returns whether a device can send `name`: one printable character, or a name such as "up", "kp8" or "pad_a". */
bool input_is_key_name(Slice name);
