/* Applies the loader's rules for attribute types to a value that a builder enters with @set. */
#pragma once

#include "core/catalog/catalog.h"
#include "core/loader/kind_attributes.h"
#include "core/script/vm_state.h"

/* Returns, owned, the property value that `object` would get if a world file set `attribute` to `value`. If a file
 * could not, returns NIL and appends the reason to `error`. Borrows `value`, and leaves `object` unchanged. */
[[nodiscard]] Value attribute_convert_value(Vm *vm, Catalog *catalog, Object *object, Attribute attribute, Value value,
                                            Buffer *error);
