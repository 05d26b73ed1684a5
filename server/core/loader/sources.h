/* Decides which files a load must run. A file whose text is unchanged is run again only if a name that it looked up
 * has changed its meaning (the name of a definition, kind or signal), or if its zone has a Def.Edit and another file
 * of that zone is run. */
#pragma once

#include "core/loader/loader_state.h"

/* Runs the files that need it, and fills the loader's lists of sources and declarations, and
 * Loader.unmatched_definitions. This is the first stage of a load. */
void loader_run_changed_sources(Loader *loader);

/* Stores the fresh sources in the catalog, reduced to what later loads need. Call it last, and only if the load has
 * no errors: it frees the declarations in Loader.objects and Loader.edits. */
void loader_store_sources(Loader *loader);

/* Releases one reference to `source`. */
void source_release(Source *source);
