/* The commands for the change history: @history, @diff, @undo and @undelete. */
#pragma once

#include "builder/commands/command_table.h"

extern const BuilderCommand HISTORY_COMMANDS[];
