/* Reads Def.Inputs and Def.Schema declarations. */
#pragma once

#include "core/loader/loader_state.h"

/* Adds every member of Loader.input_declarations to the catalog's input registry, which must be newly initialised. */
void loader_read_inputs(Loader *loader);
