/* Undoing the changes in a zone's history. An undo is itself a change, so undoing an undo repeats the original
 * change. */
#pragma once

#include "builder/operations/request.h"

/* Undoes change `number` or, if `number` is 0, the builder's latest change that is not an undo and has not been
 * undone. Refuses if an affected object has since changed in a conflicting way. */
bool history_undo_change(BuilderRequest *request, int64_t number);

/* Undoes the latest change that destroyed an object whose name or path is `name`. An empty `name` matches any
 * object. */
bool history_undo_destruction(BuilderRequest *request, Slice name);
