/* Applies Def.Kind. The built-in rules declare Room, Thing and the other standard kinds. A world can declare more
 * kinds, or add to an existing one. */
#pragma once

#include "core/loader/loader_state.h"

/* Fills Loader.kinds, creates the object of each kind, and sets Declaration.kind for each member of Loader.objects.
 * A declaration of an unknown kind is an error, and gets a substitute kind. */
void loader_create_kinds(Loader *loader);

/* Returns the type that `kind` or one of its bases declares for `attribute`, or an empty slice. */
Slice kind_get_attribute_type(const Kind *kind, Slice attribute);
