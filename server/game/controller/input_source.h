/* The source of a being's inputs: its own player, scripts only, another player, or the playback of an input
 * recording.
 *
 * The script API calls a recording a tape. It is an ordinary list of frames, which scripts can store or construct:
 *     { at = seconds, facing = "north", pressed = { strike = 1000 } } */
#pragma once

#include "game/session/game_state.h"

constexpr int MAX_RECORDED_FRAME_COUNT = 1000;

/* Sets the controller of `being`, and releases every injected, tapped or played input. Takes ownership of
 * `controller`, which is NIL for the being's own player, true for scripts only, another player's character, or a
 * recording to play. */
void input_source_set_controller(Game *game, Object *being, Value controller);

/* Returns the being that receives the inputs of `session`, which must be logged in. Returns nullptr while the
 * session's own character has another controller. */
Object *input_source_get_controlled_being(const Game *game, const Session *session);

/* Returns the session whose inputs `being` receives, or nullptr if there is none. */
Session *input_source_get_controlling_session(const Game *game, const Object *being);

/* Appends a frame with a copy of `pressed_inputs`, a table of primary inputs or NIL, to the recording of `being`. Does
 * nothing if `being` is not being recorded, or the recording has MAX_RECORDED_FRAME_COUNT frames. */
void input_source_record_frame(Game *game, Object *being, Value pressed_inputs);

/* Loads the next frame of the recording that controls `being`, if that frame is due, and returns whether it did. If
 * so, the caller must run an input frame. */
[[nodiscard]] bool input_source_advance_playback(Game *game, Object *being);

/* Schedules an input frame for the next frame of the recording that controls `being`. At the end of the recording,
 * resets the controller and invokes the being's TapeEnded command. Does nothing if no recording controls `being`. */
void input_source_schedule_playback(Game *game, Object *being);
