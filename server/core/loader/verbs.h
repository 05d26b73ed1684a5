/* Reads Def.Verb declarations. */
#pragma once

#include "core/loader/loader_state.h"

/* Adds every member of Loader.verb_declarations to the catalog's verbs, which must be empty, and indexes them. */
void loader_read_verbs(Loader *loader);
