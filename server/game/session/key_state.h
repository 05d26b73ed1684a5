/* A player's keys and gamepad controls: their bindings, and which of them are held down. The bindings are in the
 * account's ENGINE_controls, a table that the built-in verbs edit, with the fields `aliases`, `bindings`, `schemas`
 * and `key_mode`. */
#pragma once

#include "base/rate_limiter.h"
#include "core/input/input_map.h"
#include "game/session/game_state.h"

typedef struct {
    SharedString *key; /* the key's name */
    /* The inputs that the key was bound to when pressed; nullptr if it is bound to commands. */
    SharedString *combination;
    Bearing facing; /* the direction that the being faced when the key was pressed */
    int value;      /* from 0 (up) to 1000 (fully down) */
    int peak_value; /* the highest value since the last input frame */
} HeldKey;

/* Allocated only for a session that uses aliases, keys or speedwalks. */
struct KeyInputState {
    Array(HeldKey) held_keys;
    RateLimiter rate_limiter;    /* for commands that the driver has not counted, in microseconds of game time */
    bool has_shown_exit_hint;    /* the player has been told how to type a command that a state's input hides */
    bool is_client_sending_keys; /* the client was last told to send single keys */
    bool is_typing_line;         /* Enter has suspended key mode for one line */
};

KeyInputState *key_state_get_or_create(Session *session);

/* Frees the key state of `session`, if it has one. */
void key_state_free(Session *session);

/* Returns the account's table of aliases, or nullptr. */
const Table *key_state_get_aliases(const Session *session);

/* Returns the inputs or commands that `key` is bound to: by the player, or else in one of their schemas. Empty if it
 * is unbound. */
Slice key_state_get_binding(const Game *game, const Session *session, Slice key);

/* Adds the inputs of the held keys to `pressed_inputs`. Returns whether another frame is needed, to release a key that
 * is already up. */
bool key_state_poll(const Game *game, Session *session, PressedInputs *pressed_inputs);

/* Removes the held key at `index`. */
void key_state_remove_held_key(KeyInputState *key_state, uint32_t index);

/* Returns the field `name` of the account's ENGINE_controls, or NIL. */
Value key_state_get_setting(const Session *session, const char *name);
