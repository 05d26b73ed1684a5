/* Records the names that each file looks up, so that a later load can run the file again when one of them changes. */
#pragma once

#include "core/loader/loader_state.h"

/* Records that the file at `location` depends on `name` in `zone`. Kinds and signals are in ZONE_NONE. Does nothing
 * unless that file is fresh. */
void loader_add_dependency(SourceLocation location, Zone zone, Slice name);

/* Sorts the dependencies of `source` and removes duplicates. Call it after the last loader_add_dependency. */
void source_sort_dependencies(Source *source);

/* Returns whether `source` depends on the name whose catalog_hash_name is `name_hash`. `source` must not be fresh. */
bool source_has_dependency(const Source *source, guint name_hash);
