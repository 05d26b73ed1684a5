/* Reading, saving and reverting one property or script. Edits go to the object's edit target (see edit_target.h). */
#pragma once

#include "builder/operations/change.h"

/* Validates `value`, which is borrowed and has the form that a world file would use, and adds the steps that set
 * `property` of `target` to `change`. NIL removes the value. */
[[nodiscard]] bool properties_assign_value(Change *change, Object *target, Slice property, Value value);

/* Appends the stored form of the property name `typed_name` to `name`, and any warning to `warning`. Refuses the
 * request if the name is invalid, or builders may not set that property. */
[[nodiscard]] bool properties_resolve_name(BuilderRequest *request, const Object *object, Slice typed_name,
                                           Buffer *name, Buffer *warning);

/* Returns { name, text, version, script } for an editor. `text` is the script's source or the property's value, or
 * "" if there is none. `version` is a digest of `text`. */
[[nodiscard]] Value properties_read_text(BuilderRequest *request, Object *object, Slice property);

/* Saves `text` as a script or a property value; empty `text` removes the value. If `version`, from
 * properties_read_text, is not empty and the property has changed since it was read, the request is refused with
 * has_conflict set. */
bool properties_save_text(BuilderRequest *request, Object *object, Slice property, Slice text, Slice version);

/* Removes the value that play stored in `property` or, if there is none, the builder's edit. */
bool properties_revert_value(BuilderRequest *request, Object *object, Slice property);
