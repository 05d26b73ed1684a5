/* The admin commands that the host process carries out: @status, @backup, @restart and @shutdown. The host replies
 * later, with a notice event. */
#pragma once

#include "builder/commands/command_table.h"

extern const BuilderCommand SERVER_COMMANDS[];
