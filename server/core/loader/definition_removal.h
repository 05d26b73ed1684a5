/* Removes the definitions that no file declares any longer, together with their instances. */
#pragma once

#include "core/loader/loader_state.h"

/* Appends the members of Loader.unmatched_definitions and their instances to LoadResult.removed_objects. Reports an
 * error if that would lose something that a player or a builder has made or changed. */
void loader_remove_definitions(Loader *loader);
