/* Applies Def.Edit{ Path = ... }, by which one file changes a definition in another file of its zone. Export writes
 * these declarations. Builders' overrides are applied on top of both. Call the functions in the order below. */
#pragma once

#include "core/loader/loader_state.h"

/* Fills Loader.objects and Loader.edits from the fresh sources, and finds the target of each Def.Edit. */
void loader_collect_objects(Loader *loader);

/* Gives each Def.Edit the definition and kind of its target. The definitions must have been created. */
void loader_link_edits(Loader *loader);

/* Reads the In and Removed elements of all declarations, then each Def.Edit, and then applies builders' overrides.
 * The other elements of the targets must have been read. */
void loader_apply_edits(Loader *loader);

/* Moves each newly placed instance whose definition has a location override (In), and lists for destruction each
 * instance whose definition is marked Removed. */
void loader_apply_placement_edits(Loader *loader);
