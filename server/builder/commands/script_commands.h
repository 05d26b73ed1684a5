/* The commands for scripts: @script, @resume and @eval. */
#pragma once

#include "builder/commands/command_table.h"

extern const BuilderCommand SCRIPT_COMMANDS[];
