#include "builder/operations/relocation.h"

#include "builder/operations/change.h"
#include "core/catalog/overrides.h"

/* Makes the definition `new_parent` the location of `definition`. A live-built definition is nested in `new_parent`,
 * so that an export nests them. If nesting would change another zone's file, or the children that other definitions
 * inherit, `definition` gets a location override instead. A definition from a file always uses the override, which
 * is dropped when it returns to the location that its file gives. */
static bool move_definition(Change *change, Object *definition, Object *new_parent) {
    bool is_live_built = definition_is_live_built(definition);
    bool is_nested =
        is_live_built && new_parent->zone == definition->zone &&
        (definition_is_live_built(new_parent) || new_parent->flags & OBJECT_ROOM || definition->flags & OBJECT_PART);
    if (definition->flags & OBJECT_PART && new_parent->zone != definition->zone)
        return request_refuse(change->request, "A part cannot leave its zone.");
    if (is_live_built && !change_move_object(change, definition, is_nested ? new_parent : nullptr)) return false;
    /* The file's In is either shadowed by an override, or is the definition's current value. */
    const Table *shadowed_values = object_get_own_table(definition, ENGINE_beneath);
    bool has_location_override_in_file =
        overrides_get_shadowed_value(change->world, shadowed_values, ENGINE_home).type ||
        (object_get_own_property(definition, ENGINE_home) &&
         !overrides_get_value(change->world, definition, ENGINE_home).type);
    bool is_at_file_location = !is_live_built && new_parent == definition->location && !has_location_override_in_file;
    return change_set_property(change, definition, ENGINE_home,
                               is_nested || is_at_file_location ? NIL : value_from_object(new_parent));
}

bool relocation_move_object(BuilderRequest *request, Object *object, Object *destination) {
    if (!request_check_editable(request, object) || !request_check_editable(request, destination)) return false;
    if (object->flags & (OBJECT_EXIT | OBJECT_DEFINITION | OBJECT_PLAYER) || !object->prototype)
        return request_refuse(request, "%s cannot be moved that way. See @go and @link.",
                              request_format_label(request, object));
    if (destination->flags & (OBJECT_DEFINITION | OBJECT_EXIT) || !destination->prototype)
        return request_refuse(request, "%s cannot hold anything.", request_format_label(request, destination));
    World *world = request->game->world;
    Object *definition = definition_get_for_object(world, object);
    Object *new_parent = definition_get_for_object(world, destination);
    Change change = change_begin(request, request_get_edit_zone(request, object));
    change_warn_if_spawned(&change, definition ? destination : object);
    bool succeeded = change_move_object(&change, object, destination) &&
                     (!definition || !new_parent || move_definition(&change, definition, new_parent));
    return change_end(&change, succeeded, "Moved %s to %s.", request_format_label(request, object),
                      request_format_label(request, destination));
}
