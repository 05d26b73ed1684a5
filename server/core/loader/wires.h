/* Reads and checks the wires of a declaration: Wires = { { Output = "pull", Target = "gate", Input = "open" } }. */
#pragma once

#include "core/loader/loader_state.h"

/* Adds each wire in `list` to the definition of `declaration`, and reports an error for each invalid one. */
void loader_read_wires(Loader *loader, const Declaration *declaration, const Table *list);

/* Warns of each wire of the definition that would have no effect. Call it after all definitions are complete. */
void loader_check_wires(Loader *loader, const Declaration *declaration);
