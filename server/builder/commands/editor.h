/* The line editor (@edit) and paste mode (@paste). The draft is stored on the account, so it survives a
 * disconnection and a restart. */
#pragma once

#include "builder/commands/command_table.h"

/* Handles `line`, which still has its indentation. The editor of `session` must be open, and no chain may be
 * running. */
void editor_handle_line(Game *game, Session *session, Slice line);

/* Appends a line to `out` for each other connected builder who has a draft of `property` on `object`. */
void editor_list_other_drafts(Game *game, const Session *session, Object *object, Slice property, Buffer *out);

extern const BuilderCommand EDITOR_COMMANDS[];
