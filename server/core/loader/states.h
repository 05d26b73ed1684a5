/* Validates the States element of a Def.States, and converts it to the records of core/input/state_machine.h. */
#pragma once

#include "core/loader/loader_state.h"

/* Stores the state machine that `declared_states` describes in ENGINE_machine of the definition of `declaration`. */
void loader_read_states(Loader *loader, const Declaration *declaration, const Table *declared_states);

/* Checks the Start state and the command names of the definition's state machine, if it has one. Call it after all
 * definitions are complete. */
void loader_check_states(Loader *loader, const Declaration *declaration);
