/* A builder's unsaved text in the line editor. It is stored with the account, so it outlasts the connection. */
#pragma once

#include "game/session/game_state.h"

/* The draft is the table in the account's ENGINE_draft. Its fields are `object`, `label`, `name`, `version`, and
 * `text`, in which every line ends in a line feed. `pasted` is true if the draft did not begin as the saved text,
 * and `cut` is true if a line was dropped for exceeding the size limit. */

/* Returns the draft of `account`, or nullptr. */
const Table *editor_draft_get(const Object *account);

/* Returns a text field of the draft of the account of `session`, or an empty slice. */
Slice editor_draft_get_text_field(const Session *session, const char *field);

/* For a builder or an admin, creates the session's builder state, and reminds them of any draft. */
void editor_draft_handle_login(Game *game, Session *session);
