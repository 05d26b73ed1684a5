/* Dispatch of the @ commands, which are the text interface to the operations in builder/operations. Scripts can
 * neither run nor intercept these commands. */
#pragma once

#include "builder/commands/command_table.h"

/* Runs the @ command in `line` for the logged-in `session`, after checking the account's role and writing the audit
 * trail. No chain may be running. */
void builder_dispatch_line(Game *game, Session *session, Slice line);

/* Returns the command that `word` names or abbreviates, or nullptr. Does not check roles. */
const BuilderCommand *builder_find_command(Slice word);
