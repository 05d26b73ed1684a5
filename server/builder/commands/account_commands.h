/* The commands for roles and zone grants: @claim, @role, @grant and @revoke. */
#pragma once

#include "builder/commands/command_table.h"

extern const BuilderCommand ACCOUNT_COMMANDS[];
