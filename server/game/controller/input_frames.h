/* Runs a being's input frames. A frame gathers the pressed inputs from every source, updates the being's input map,
 * and matches the result against its state machines. Frames are not periodic: a being has a frame timer only while
 * an input or a timeout is pending. */
#pragma once

#include "game/session/game_state.h"

/* Handles a due TIMER_INPUT_FRAME, and frees `timer`. Runs each due frame of a recording that is being played, then one
 * frame for the next pending tap, if any. A chain must be running. */
void input_frames_handle_timer(Game *game, Timer *timer);

/* Presses `combination`, such as "north+strike", on `being` for one frame, which runs immediately in a new chain. No
 * chain may be running. With `should_echo`, the player of `session` is shown the combination if the frame gave them
 * no other output. */
void input_frames_run_tap(Game *game, Session *session, Object *being, Slice combination, bool should_echo);
