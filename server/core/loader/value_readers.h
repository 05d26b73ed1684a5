/* Readers of the two kinds of declared text that several modules need: markup, and the names of definitions. Both
 * report errors at `location`, as errors in `element`. */
#pragma once

#include "core/loader/loader_state.h"

/* Returns the compiled form of `markup`, owned, or NIL after reporting an error. */
[[nodiscard]] Value loader_compile_markup(Loader *loader, SourceLocation location, Slice element, Slice markup);

/* Returns the definition that `name`, a name or a path, refers to, and records the dependency. Returns nullptr after
 * reporting an error if there is no match or more than one. */
[[nodiscard]] Object *loader_resolve_reference(Loader *loader, SourceLocation location, Slice element, Slice name);
