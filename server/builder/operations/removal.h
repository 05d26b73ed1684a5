/* Destroying, restoring and evicting objects. Destruction only marks a definition as removed, and restoration
 * rebuilds an object from a snapshot under its original id, so references to either remain valid after an undo. */
#pragma once

#include "builder/operations/change.h"

/* Destroys `object`, its contents, and the exits that lead into it. */
bool removal_destroy_object(BuilderRequest *request, Object *object);

/* Removes another zone's `object` from one of the builder's rooms: moves it to the location that its definition
 * gives or, if there is no such location elsewhere, destroys it. The change cannot be undone, because it does only
 * what play could do and alters no definition. */
bool removal_evict_object(BuilderRequest *request, Object *object);

/* Adds the steps that destroy `object`, which may be a definition, and the exits that lead into it. */
[[nodiscard]] bool removal_destroy_in_change(Change *change, Object *object);

/* Reverses `step`, a STEP_DESTROY from the history, and adds a STEP_CREATE to `change`. */
[[nodiscard]] bool removal_restore_in_change(Change *change, const Table *step);
