#include "builder/operations/edit_target.h"

#include "core/catalog/overrides.h"

Object *edit_target_resolve(const World *world, Object *object) {
    Object *definition = definition_get_for_object(world, object_get_state_holder(object));
    return definition ? definition : object_get_state_holder(object);
}

Value edit_target_get_value(const World *world, const Object *target, Name name) {
    return target->flags & OBJECT_DEFINITION ? overrides_get_value(world, target, name)
                                             : property_get_value(object_get_own_property(target, name));
}
