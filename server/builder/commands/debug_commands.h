/* The debugging commands @why, @trace, @errors, @check and @mortal. Their table also lists @profile, @timers and
 * @cancel. */
#pragma once

#include "builder/commands/command_table.h"

extern const BuilderCommand DEBUG_COMMANDS[];
