/* Creates or resets the object behind a declaration, and copies declared values for it to keep. */
#pragma once

#include "core/loader/loader_state.h"

/* Returns the definition at the path of `declaration`, which is then in the catalog. An existing definition with the
 * same `type_flags` is reused, after the properties from its file are moved to Declaration.previous_properties.
 * Otherwise a new one is created in `zone`. Reports an error if another declaration has the same path. */
[[nodiscard]] Object *loader_prepare_definition(Loader *loader, Declaration *declaration, Zone zone,
                                                unsigned type_flags);

/* Returns an owned text value with the contents `bytes`. Equal texts of one load share one allocation. */
[[nodiscard]] Value loader_intern_text(Loader *loader, Slice bytes);

/* Returns an owned deep copy of `value`, with every text interned. A reference to the original would keep the memory
 * of the declarations from being returned to the system. */
[[nodiscard]] Value loader_copy_value(Loader *loader, Value value);
