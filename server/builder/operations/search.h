/* Searching for objects by part of a name, path or brief. */
#pragma once

#include "builder/operations/request.h"

/* Returns whether searches and the object tree list `object`: a zone's world object or Template, but no other
 * definition and not the far side of a door. */
bool search_is_listed_object(const Object *object);

/* Returns the listed objects that the builder may edit and whose name or brief contains `text`, ignoring case. If
 * `text` contains a slash, the path is searched instead of the name. The caller frees the array. */
[[nodiscard]] ObjectIds search_find_objects(BuilderRequest *request, Slice text);
