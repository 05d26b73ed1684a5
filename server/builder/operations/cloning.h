/* Cloning objects, rooms and templates. */
#pragma once

#include "builder/operations/request.h"

/* Creates a live-built copy of `object` and its contents in the builder's room, or as a new room if `object` is a
 * room. If `object` is a definition, the copy inherits from it. An empty `name` asks for a generated name. */
bool cloning_clone_object(BuilderRequest *request, Object *object, Slice name);
