/* Display names of objects, singly and in lists. */
#pragma once

#include "core/world/display_properties.h"

/* Returns the `quantity` of a stack, or 0 if `object` is not a stack. */
static inline int64_t object_get_quantity(const Object *object) {
    int64_t quantity = value_as_integer(object_get_display_property(object, NAME_quantity));
    return MAX(quantity, 0);
}

/* Returns whether a verb after a list of `objects` is plural. */
static inline bool object_names_is_plural_list(const Objects *objects) {
    return objects->count > 1 || (objects->count && object_get_quantity(objects->items[0]) > 1);
}

/* Returns the object's `brief`, borrowed. Without one, returns a room's `title`, an empty slice for an exit, and
 * otherwise the `name`. */
Slice object_names_get_brief(const Object *object);

/* Appends "a brass key", or for a stack "six coins". */
void object_names_append_indefinite(Buffer *out, const Object *object);

/* Appends "the brass key", or for a stack "the coins". */
void object_names_append_definite(Buffer *out, const Object *object);

/* Appends "brass key", or for a stack "coins". */
void object_names_append_without_article(Buffer *out, const Object *object);

/* Appends the name of `count` such objects: "a coin", "six coins". */
void object_names_append_counted(Buffer *out, const Object *object, int64_t count);

/* Appends "brass keys". Appends nothing if `object` is uncountable and has no `plural`. */
void object_names_append_plural(Buffer *out, const Object *object);

/* Appends "a bell, five gnomes and Ann". Countable objects with the same `brief` are grouped. */
void object_names_append_list(Buffer *out, const Objects *objects);

/* Appends "donut (#12)", which identifies the object to a builder. */
void object_names_append_with_id(Buffer *out, const Object *object);
