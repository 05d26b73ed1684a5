#include "game/api/authority.h"

#include "core/script/error.h"
#include "game/api/binding.h"

bool authority_is_owner(const ScriptFrame *frame, const Object *object) {
    return authority_is_unrestricted(frame) || (object->zone && object->zone == authority_get_zone(frame));
}

bool authority_can_modify(const Vm *vm, const Object *object) {
    const ScriptFrame *frame = vm->frame;
    if (object->flags & OBJECT_DEFINITION) return false;
    if (object == frame->call->self || authority_is_owner(frame, object) || object->id == VARIABLES_OBJECT_ID)
        return true;
    return !(object->flags & OBJECT_ENTITY) && grants_has_object(vm, frame, object);
}

bool authority_is_foreign_fixture(const ScriptFrame *frame, const Object *object) {
    const Object *self = frame->call->self;
    if (authority_is_owner(frame, object) || !object_is_fixture(object)) return false;
    return !self || self->zone != object->zone || !object_is_within(object, self);
}

void authority_raise_fixture_error(lua_State *lua, const Object *object) {
    binding_raise_object_error(lua, "%s is part of how another zone is built", object);
}

void authority_check_fixture_access(lua_State *lua, const Object *object) {
    if (authority_is_foreign_fixture(vm_get_from_lua(lua)->frame, object)) authority_raise_fixture_error(lua, object);
}

void authority_check_container(lua_State *lua, const Object *destination) {
    if (destination->flags & (OBJECT_DEFINITION | OBJECT_ZONE) || destination->id == VARIABLES_OBJECT_ID)
        binding_raise_object_error(lua, "%s cannot hold anything", destination);
}

Zone authority_check_spawn_zone(lua_State *lua, const Object *definition, const Object *container) {
    const ScriptFrame *frame = vm_get_from_lua(lua)->frame;
    if (container) authority_check_container(lua, container);
    if (definition->flags & OBJECT_PART && !(container && authority_is_owner(frame, container)))
        script_raise_error(lua, "an exit or a detail can be spawned only into something of the script's own zone");
    Zone zone = authority_get_zone(frame);
    if (authority_is_unrestricted(frame)) return definition->zone ? definition->zone : zone;
    /* The children of a Template can be instantiated inside an instance of that Template. */
    bool is_child_of_container = container && container->zone == zone && definition->location &&
                                 object_inherits_from(container, definition->location);
    bool is_template = value_is_true(property_get_value(object_get_own_property(definition, NAME_template)));
    if (definition->zone != zone && !is_child_of_container && !is_template)
        binding_raise_object_error(lua, "%s belongs to another zone, and is not a Template", definition);
    return zone;
}

Object *authority_check_writable_object(lua_State *lua, int index) {
    Object *object = binding_check_live_object(lua, index);
    if (G_LIKELY(authority_can_modify(vm_get_from_lua(lua), object))) return object;
    if (object->flags & OBJECT_DEFINITION)
        binding_raise_object_error(lua, "%s is a definition, which only its file can change", object);
    if (object->flags & OBJECT_ENTITY)
        binding_raise_object_error(
            lua, "%s is an entity of another zone, which offers only the commands in its Exports", object);
    binding_raise_object_error(lua, "this script may not change %s, which is not in its zone and was not passed to it",
                               object);
}
