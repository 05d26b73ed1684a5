/* Applies world files to the running world. Each declared object becomes a definition, which is a prototype, and
 * each definition that is not a template is placed: one instance of it is created, once.
 *
 * A load has these stages. Each stage continues after an error, so that one load reports every error.
 * 1. Select the files to run, run them, and collect their declarations (sources.h, declarations.h).
 * 2. Create the kinds (kinds.h), apply renames (rename.h), and create or reset each definition (definition.h).
 * 3. Link prototypes, and place new definitions.
 * 4. Read verbs, inputs and each definition's elements, and apply Def.Edit and builders' overrides.
 * 5. Create inherited children and the far sides of doors, validate the result, and list the removed definitions.
 * 6. If there was no error, report what changed (changes.h) and keep a summary of each file for the next load. */
#pragma once

#include "core/catalog/catalog.h"
#include "core/loader/load_types.h"
#include "core/script/vm_state.h"

/* Loads `request->files`. Runs only the files that differ from the last load of `catalog`, and the files that depend
 * on a name that changed. A savepoint must be open: if the result has errors, the caller rolls it back, which undoes
 * the whole load. The caller frees the result with load_result_clear. */
[[nodiscard]] LoadResult load_world(Vm *vm, Catalog *catalog, const LoadRequest *request);
