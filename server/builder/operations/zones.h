/* Listing and creating zones. */
#pragma once

#include "builder/operations/request.h"

/* Returns a list with a table { id, name, objects, granted } for each zone. `objects` is the object count, and
 * `granted` says whether the builder may edit the zone. */
[[nodiscard]] Value zones_list_all(BuilderRequest *request);

/* Creates an empty zone. Only an admin may do so, and the change cannot be undone. */
bool zones_create_zone(BuilderRequest *request, Slice name);
