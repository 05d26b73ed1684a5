/* Compares a reloaded definition with its previous properties. */
#pragma once

#include "core/loader/loader_state.h"

/* Adds the definition of `declaration` to the result's lists of changed definitions, and reports each new value that
 * is shadowed by an instance's own value or a builder's override. Does nothing for a new definition, or in the first
 * load of a catalog. */
void loader_record_changes(Loader *loader, const Declaration *declaration);
