/* The read-only commands @examine, @find, @zones and @signals. */
#pragma once

#include "builder/commands/command_table.h"

extern const BuilderCommand INSPECTION_COMMANDS[];
