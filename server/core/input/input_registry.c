#include "core/input/input_registry.h"

#include <assert.h>

#include "base/suggest.h"
#include "core/text/sanitize.h"
#include "core/text/words.h"
#include "core/world/table.h"

constexpr size_t MAX_INPUT_NAME_BYTES = 48;
constexpr int DEFAULT_EDGE_FRAME_COUNT = 3;

#define ASPECT_BIT(aspect) (1U << (aspect))
#define EDGE_ASPECTS (ASPECT_BIT(ASPECT_PRESS) | ASPECT_BIT(ASPECT_RELEASE))

static const char *const ASPECT_SUFFIXES[ASPECT_COUNT] = {"", "press", "release", "neutral", "full"};
/* For each type, a mask of the aspects that it has besides ASPECT_LEVEL. */
static const unsigned SUFFIXED_ASPECTS[INPUT_TYPE_COUNT] = {
    [INPUT_BUTTON] = EDGE_ASPECTS,
    [INPUT_AXIS] = EDGE_ASPECTS | ASPECT_BIT(ASPECT_NEUTRAL),
    [INPUT_STICK] = ASPECT_BIT(ASPECT_NEUTRAL) | ASPECT_BIT(ASPECT_FULL),
    [INPUT_CHORD] = EDGE_ASPECTS,
    [INPUT_RELATIVE] = EDGE_ASPECTS,
};

void input_registry_init(InputRegistry *registry) {
    static const char *const BUILT_IN_NAMES[] = {"north", "east", "south", "west", "forward", "right", "back", "left"};
    *registry = (InputRegistry){.by_name = table_new(), .schemas = table_new()};
    for (size_t i = 0; i < G_N_ELEMENTS(BUILT_IN_NAMES); i++) {
        int index = input_registry_add(registry, slice_from_string(BUILT_IN_NAMES[i]),
                                       i < FIRST_RELATIVE_INPUT_INDEX ? INPUT_BUTTON : INPUT_RELATIVE);
        assert(index == (int)i);
    }
}

static void clear_definition(InputDefinition *input) {
    for (InputAspect aspect = 0; aspect < ASPECT_COUNT; aspect++) shared_string_release(input->names[aspect]);
    shared_string_release(input->label);
    shared_string_release(input->fallback_command);
}

void input_registry_clear(InputRegistry *registry) {
    array_each (input, &registry->definitions) clear_definition(input);
    array_free(&registry->definitions);
    g_clear_pointer(&registry->by_name, table_free);
    g_clear_pointer(&registry->schemas, table_free);
}

int input_registry_add(InputRegistry *registry, Slice name, InputType type) {
    InputDefinition input = {.type = type,
                             .threshold = type == INPUT_BUTTON ? MAX_INPUT_VALUE / 2 : 1,
                             .edge_frame_count = DEFAULT_EDGE_FRAME_COUNT};
    int index = (int)registry->definitions.count;
    bool can_add = index < MAX_INPUT_COUNT;
    for (InputAspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        if (aspect != ASPECT_LEVEL && !(SUFFIXED_ASPECTS[type] & ASPECT_BIT(aspect))) continue;
        g_autofree char *full_name = g_strdup_printf("%.*s%s", SLICE_ARGS(name), ASPECT_SUFFIXES[aspect]);
        input.names[aspect] = shared_string_new(slice_from_string(full_name));
        can_add = can_add && strlen(full_name) <= MAX_INPUT_NAME_BYTES &&
                  !input_registry_find(registry, slice_from_string(full_name)).input;
    }
    if (!can_add) {
        clear_definition(&input);
        return -1;
    }
    for (InputAspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        if (input.names[aspect])
            table_set_by_text(registry->by_name, shared_string_get_slice(input.names[aspect]),
                              value_from_integer(index * ASPECT_COUNT + (int)aspect));
    array_push(&registry->definitions, input);
    return index;
}

InputReference input_registry_find(const InputRegistry *registry, Slice name) {
    char folded[MAX_INPUT_NAME_BYTES];
    if (name.length > sizeof folded) return (InputReference){};
    for (size_t i = 0; i < name.length; i++) folded[i] = g_ascii_tolower(name.data[i]);
    Value found = table_get(registry->by_name, table_key_from_text((Slice){folded, name.length}));
    if (found.type == VALUE_NIL) return (InputReference){};
    int index = (int)(found.as.integer / ASPECT_COUNT);
    return (InputReference){.input = &registry->definitions.items[index],
                            .index = index,
                            .aspect = (InputAspect)(found.as.integer % ASPECT_COUNT)};
}

void input_registry_append_suggestion(const InputRegistry *registry, Slice name, Buffer *out) {
    Suggestion suggestion = {.input = name};
    array_each (entry, &registry->by_name->entries) suggestion_add_candidate(&suggestion, value_as_slice(entry->key));
    suggestion_append_hint(&suggestion, out);
}

bool input_registry_is_playable_combination(const InputRegistry *registry, Slice combination) {
    do {
        if (!input_is_playable(input_registry_find(registry, slice_pop_token(&combination, '+')))) return false;
    } while (combination.length);
    return true;
}

void input_normalize_sequence(Buffer *out, Slice sequence) {
    size_t start_offset = out->length;
    for (Slice word; (word = slice_pop_word(&sequence)).length;) {
        if (out->length > start_offset && out->data[out->length - 1] != '+' && *word.data != '+')
            buffer_append_byte(out, ' ');
        for (size_t i = 0; i < word.length; i++) buffer_append_byte(out, g_ascii_tolower(word.data[i]));
    }
}

bool input_is_key_name(Slice name) {
    /* clang-format off */
    static const char *const KEY_NAMES[] = {
        "up", "down", "left", "right", "home", "end", "pageup", "pagedown", "insert", "delete", "center",
        "enter", "tab", "backspace", "escape", "space",
        "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
        "kp0", "kp1", "kp2", "kp3", "kp4", "kp5", "kp6", "kp7", "kp8", "kp9", "kpenter", "kpplus", "kpminus",
        "pad_a", "pad_b", "pad_x", "pad_y", "pad_lb", "pad_rb", "pad_lt", "pad_rt", "pad_back", "pad_start",
        "pad_up", "pad_down", "pad_left", "pad_right",
        "lstick_up", "lstick_down", "lstick_left", "lstick_right",
        "rstick_up", "rstick_down", "rstick_left", "rstick_right", nullptr};
    /* clang-format on */
    bool is_one_character = name.length && g_utf8_validate_len(name.data, name.length, nullptr) &&
                            g_utf8_next_char(name.data) == slice_get_end(name);
    return is_one_character ? *name.data != ' ' && sanitize_is_printable(g_utf8_get_char(name.data))
                            : words_is_one_of(name, KEY_NAMES);
}
