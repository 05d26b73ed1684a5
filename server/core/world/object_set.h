/* Lookup in a GHashTable that is a set of objects, hashed and compared by the text of one property. A set takes 12
 * bytes for each slot, where a map from text to object takes 20. The property must not change while its object is in
 * the set. */
#pragma once

#include "core/world/object.h"

/* Returns the member of `set` whose `property` equals `text`, or nullptr. */
Object *object_set_find(GHashTable *set, Name property, Slice text);
