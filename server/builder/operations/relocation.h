/* Moving an object together with the definition that places it. */
#pragma once

#include "builder/operations/request.h"

/* Moves `object` into `destination`. If both were placed from definitions, the move also survives a reload and
 * appears in an export. */
bool relocation_move_object(BuilderRequest *request, Object *object, Object *destination);
