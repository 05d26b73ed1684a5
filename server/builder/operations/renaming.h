/* Renaming live-built definitions. */
#pragma once

#include "builder/operations/request.h"

/* Renames the definition of `object`. Refuses if the definition comes from a file, or a file refers to it. */
bool renaming_rename_object(BuilderRequest *request, Object *object, Slice name);
