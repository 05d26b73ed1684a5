#include "game/session/key_state.h"

#include "core/world/engine_names.h"
#include "core/world/table.h"

KeyInputState *key_state_get_or_create(Session *session) {
    if (!session->key_state) session->key_state = g_new0(KeyInputState, 1);
    return session->key_state;
}

void key_state_remove_held_key(KeyInputState *key_state, uint32_t index) {
    shared_string_release(key_state->held_keys.items[index].key);
    shared_string_release(key_state->held_keys.items[index].combination);
    array_remove(&key_state->held_keys, index);
}

void key_state_free(Session *session) {
    KeyInputState *key_state = g_steal_pointer(&session->key_state);
    if (!key_state) return;
    while (key_state->held_keys.count) key_state_remove_held_key(key_state, 0);
    array_free(&key_state->held_keys);
    g_free(key_state);
}

Value key_state_get_setting(const Session *session, const char *name) {
    return table_get_field(object_get_own_table(session->account, ENGINE_controls), name);
}

const Table *key_state_get_aliases(const Session *session) {
    return value_as_table(key_state_get_setting(session, "aliases"));
}

static Slice find_schema_binding(const Game *game, Slice schema, Slice key) {
    const Table *bindings = value_as_table(table_get(game->catalog->inputs.schemas, table_key_from_text(schema)));
    return value_as_slice(table_get(bindings, table_key_from_text(key)));
}

Slice key_state_get_binding(const Game *game, const Session *session, Slice key) {
    Value own_binding = table_get(value_as_table(key_state_get_setting(session, "bindings")), table_key_from_text(key));
    if (own_binding.type != VALUE_NIL) return value_as_slice(own_binding);
    Value chosen_schemas = key_state_get_setting(session, "schemas");
    Slice schemas = chosen_schemas.type == VALUE_TEXT ? value_as_slice(chosen_schemas) : SLICE("arrows numpad"),
          binding = SLICE("");
    while (schemas.length && !binding.length) binding = find_schema_binding(game, slice_pop_word(&schemas), key);
    return binding.length ? binding : find_schema_binding(game, SLICE("gamepad"), key);
}

bool key_state_poll(const Game *game, Session *session, PressedInputs *pressed_inputs) {
    KeyInputState *key_state = session->key_state;
    bool needs_release_frame = false;
    for (uint32_t i = key_state ? key_state->held_keys.count : 0; i--;) {
        HeldKey *held_key = &key_state->held_keys.items[i];
        if (!held_key->combination) continue;
        /* A press that ended within one frame still counts. */
        int value = MAX(held_key->value, held_key->peak_value);
        pressed_inputs_add(pressed_inputs, &game->catalog->inputs, shared_string_get_slice(held_key->combination),
                           value, held_key->facing);
        needs_release_frame |= value != held_key->value;
        held_key->peak_value = 0;
        if (!held_key->value) key_state_remove_held_key(key_state, i);
    }
    return needs_release_frame;
}
