/* The commands for wires: @wire, @wires and @unwire. */
#pragma once

#include "builder/commands/command_table.h"

extern const BuilderCommand WIRE_COMMANDS[];

/* Appends a numbered line, preceded by a newline, for each element of `wires`: a list from wire_editing_list_wires,
 * or nullptr. */
void wire_commands_format_wires(const Table *wires, Buffer *text);
