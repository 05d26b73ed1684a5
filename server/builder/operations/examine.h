/* Listing an object's properties, with the origin of each value. */
#pragma once

#include "builder/operations/request.h"

/* Returns a list of { name, value, from, script, source }, sorted by name, for the own and inherited properties of
 * `object`. `value` is the text that properties_save_text would accept or, if `script` is true, the script's first
 * line. `from` is the path of the prototype that supplies the value, or "" for an own value. `source` is "play",
 * "builder", "file" or "stock" (built-in). */
[[nodiscard]] Value examine_list_properties(BuilderRequest *request, Object *object);
