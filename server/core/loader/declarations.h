/* Runs a world file, and collects the declarations in the table that it returns. */
#pragma once

#include "core/loader/loader_state.h"

/* Runs the file of `source`, and fills the zone, libraries, rules, objects and edits of `source`. Creates the zone
 * if it is new. */
void loader_collect_declarations(Loader *loader, Source *source);

/* Frees each declaration, and empties the list. */
void declarations_clear(Declarations *declarations);
