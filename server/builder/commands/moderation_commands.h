/* The commands for moderation: bans, mutes, disconnection, broadcasts, registration and passwords. */
#pragma once

#include "builder/commands/command_table.h"

extern const BuilderCommand MODERATION_COMMANDS[];
