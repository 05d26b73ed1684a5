/* Carries sessions across a @restart. The serialised form is JSON, and the reader may be a later release than the
 * writer, so its keys do not change. */
#pragma once

#include "game/session/game_state.h"

/* Restores the new `session` from `state`, which resume_serialize_session wrote. */
void resume_session(Game *game, Session *session, Slice state);

/* Finishes a boot: removes the characters that have no session, broadcasts Boot, and starts on the overdue timers. */
void resume_world(Game *game);

/* Appends the JSON state of `session` to `out`. */
void resume_serialize_session(const Session *session, Buffer *out);
