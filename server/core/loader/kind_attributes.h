/* The attributes that each kind accepts, and the properties that hold them. The loader stores them on the kind's
 * object, so that @set and export can use them after the load. Returned slices are valid until the next load. */
#pragma once

#include "base/suggest.h"
#include "core/world/engine_names.h"
#include "core/world/world_state.h"

typedef struct {
    Slice name;          /* such as "MaxHealth"; empty if the property is not an attribute, and so belongs in Props */
    Slice type;          /* such as "integer" */
    Slice declared_type; /* `type`, followed by any "as NAME" */
    bool is_required;    /* the kind lists it in Required */
} Attribute;

/* Records on the object `kind` that it has the attribute `name`, which is a borrowed text value. */
void attribute_register(World *world, Object *kind, Value name, Slice declared_type, bool is_required);

/* Returns the attribute that the kind of `object` stores in `property`. */
Attribute attribute_get_by_property(const Object *object, Slice property);

/* Returns the property of the attribute of `object` whose attribute name or property name is `name`, ignoring case.
 * If there is none, returns an empty slice, after adding every property to `suggestion` as a candidate. */
Slice attribute_find_property(const Object *object, Slice name, Suggestion *suggestion);

/* Returns the property that holds `attribute`: its name in snake case, so that BaseZoomX is base_zoom_x. If `*type`
 * ends in "as NAME", as "time as interval" does, uses NAME instead, and removes that suffix from `*type`. */
Name attribute_intern_property(World *world, Slice attribute, Slice *type);

/* Returns the property that marks a member of `group`, which may be written "lamps" or "@lamps". */
Name attribute_intern_group_property(World *world, Slice group);

/* Returns the first property that the kind of `object` requires and `object` lacks, or an empty slice. */
Slice attribute_find_missing(const World *world, const Object *object);

/* Returns the name of the kind of `object`, such as "Thing". */
static inline Slice attribute_get_kind_name(const Object *object) { return object_get_text(object, ENGINE_kind); }
