/* The @help command, which explains the @ commands and the kinds of entity. */
#pragma once

#include "builder/commands/command_table.h"

/* Sends the help on `topic`: a command in `groups`, a group's heading, or a kind. An empty `topic` lists the
 * commands and the kinds. Commands that the account's role may not run are omitted. */
void help_show_topic(Game *game, Session *session, const CommandGroup *groups, Slice topic);
