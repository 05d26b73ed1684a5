/* Converts the elements of a declaration (attributes, Props and scripts) to properties of its definition. */
#pragma once

#include "core/loader/loader_state.h"

/* Sets the properties of the definition of `declaration`, which is an object, a Def.Kind or a Def.Edit. Warns of
 * unknown elements, and reports missing required attributes. Verbs and inputs must have been read. */
void loader_read_elements(Loader *loader, const Declaration *declaration);
