/* Listing, adding and removing an object's wires. The wires of built-in kinds are neither listed nor removable. */
#pragma once

#include "builder/operations/request.h"

/* Returns a list of { text, output, target, input, left, warning }. `left` is the remaining number of firings, and
 * is present only for a wire with a limit. `warning` is present only if the wire fails its check. */
[[nodiscard]] Value wire_editing_list_wires(BuilderRequest *request, Object *object);

/* Adds the wire that `text` describes, such as "pull -> gate open delay 2s". */
bool wire_editing_add_wire(BuilderRequest *request, Object *object, Slice text);

/* Removes the wires that match `selector`: a 1-based index into wire_editing_list_wires, an output name, or "all". */
bool wire_editing_remove_wires(BuilderRequest *request, Object *object, Slice selector);
