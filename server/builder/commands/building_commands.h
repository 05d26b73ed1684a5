/* The commands that create, modify and destroy objects, rooms and zones, and @go. */
#pragma once

#include "builder/commands/command_table.h"

extern const BuilderCommand BUILDING_COMMANDS[];
