#include "builder/operations/removal.h"

#include <assert.h>

#include "builder/operations/edit_target.h"
#include "core/catalog/catalog.h"
#include "core/catalog/overrides.h"
#include "core/world/containment.h"
#include "core/world/exits.h"
#include "core/world/lifecycle.h"
#include "core/world/table_fields.h"
#include "game/runtime/object_lifecycle.h"
#include "game/runtime/object_move.h"
#include "game/runtime/snapshot.h"

/* Returns whether `exit` is an exit, or the near side of a door, that leads from outside `root` to a room inside it. */
static bool is_entrance(const World *world, Object *exit, const Object *root) {
    return (exit->flags & (OBJECT_EXIT | OBJECT_DEFINITION | OBJECT_FAR_SIDE | OBJECT_DESTROYED)) == OBJECT_EXIT &&
           !object_is_within(exit, root) && object_is_within(exit_get_destination(world, exit), root);
}

/* Destroys the entrances of `root` that the builder may edit. Another zone's exit causes a warning, and another
 * zone's door a refusal. */
static bool destroy_entrances(Change *change, const Object *root) {
    BuilderRequest *request = change->request;
    bool has_rooms = false;
    for (const Object *item = root; item; item = object_get_next_within(item, root))
        has_rooms |= item->flags & OBJECT_ROOM;
    for (Object *exit = nullptr; has_rooms && (exit = world_get_next_object(change->world, exit));) {
        if (!is_entrance(change->world, exit, root)) continue;
        if (request_can_edit(request, exit)) {
            if (!removal_destroy_in_change(change, exit)) return false;
        } else if (object_is_property_true(exit, NAME_two_sided)) {
            return request_refuse(request, "The door %s leads there, and is of a zone that you have not been granted.",
                                  request_format_label(request, exit));
        } else {
            change_warn(change, "%s, of another zone, now leads nowhere.", object_get_text(exit, NAME_path).data);
        }
    }
    return true;
}

/* Marks `root` and the live-built definitions inside it as removed, and appends each to `removed_definitions`. */
static bool remove_definition(Change *change, Object *root, Table *removed_definitions) {
    if (!change_check_file_references(change, root, true)) return false;
    for (Object *item = root; item; item = object_get_next_within(item, root)) {
        if (definition_is_removed(item) || (item != root && !definition_is_live_built(item))) continue;
        overrides_set_value(change->world, item, ENGINE_removed, value_from_boolean(true));
        if (definition_is_live_built(item)) catalog_remove_definition(change->request->game->catalog, item);
        table_append_item(removed_definitions, value_from_object(item));
    }
    return true;
}

/* Calls remove_definition for each object that a location override places inside `root`. */
static bool remove_relocated_definitions(Change *change, Object *root, Table *removed_definitions) {
    for (Object *item = root; (item = object_get_next_within(item, root));) {
        Object *definition = definition_get_for_object(change->world, item);
        Value location_override = definition ? definition_get_location_override(definition) : NIL;
        if (location_override.type && value_equals(location_override, value_from_object(item->location->prototype)) &&
            request_can_edit(change->request, item) && !remove_definition(change, definition, removed_definitions))
            return false;
    }
    return true;
}

bool removal_destroy_in_change(Change *change, Object *object) {
    BuilderRequest *request = change->request;
    Object *definition = definition_get_for_object(change->world, object);
    if (object == definition) object = definition_get_placed_instance(change->world, definition);
    const char *error = object ? lifecycle_validate_destroy(request->game, object) : nullptr;
    if (error)
        return request_refuse(request, "%s cannot be destroyed: %s.", request_format_label(request, object), error);
    if (!object && definition && !object_get_own_property(definition, NAME_placed))
        return request_refuse(request, "%s is only a definition, which its file must drop.",
                              request_format_label(request, definition));
    if (object && !destroy_entrances(change, object)) return false;

    Table *step = change_add_step(change, STEP_DESTROY, definition ? definition : object);
    Table *removed_definitions = table_new();
    table_set_field(step, "removed", value_from_table(removed_definitions));
    table_set_text_field(step, "before", object_get_text(definition ? definition : object, NAME_path));
    if (object && !remove_relocated_definitions(change, object, removed_definitions)) return false;
    if (definition && !remove_definition(change, definition, removed_definitions)) return false;
    if (!object) return true;
    Value snapshot = snapshot_create(change->world, object, true);
    if (!snapshot.type) change_warn(change, "it was nested too deeply to keep, so it cannot be undeleted.");
    table_set_field(step, "snapshot", snapshot.type ? snapshot : value_from_boolean(false));
    table_set_field(step, "location", value_from_object(object->location));
    lifecycle_destroy(request->game, object);
    return true;
}

/* Returns whether the prototypes of all the objects in `snapshot` still exist. */
static bool can_revive(const World *world, const Table *snapshot) {
    tables_each (child, value_as_table(table_get_field(snapshot, "Children"))) {
        if (!can_revive(world, child)) return false;
    }
    return object_exists(world_resolve_object(world, table_get_field(snapshot, "Class")));
}

/* Snapshot callback: recreates an object under its original id. If a `stop` script rescued the original, that id is
 * in use, and the copy gets a new id. */
static Object *revive_object(SnapshotExpander *expander, const Table *snapshot, Object *location) {
    World *world = expander->world;
    Object *definition = world_resolve_object(world, table_get_field(snapshot, "Class"));
    ObjectId id = (ObjectId)table_get_integer_field(snapshot, "Id");
    Zone zone = (Zone)table_get_integer_field(snapshot, "Zone");
    bool is_id_reusable = id && id < world->next_id && !object_exists(world_get_object(world, id));
    Object *object = is_id_reusable
                         ? world_revive_object(world, id, definition, zone, definition->flags & OBJECT_TYPE_MASK)
                         : world_create_object(world, definition, zone, definition->flags & OBJECT_TYPE_MASK);
    if (location) world_move_object(world, object, location);
    return object;
}

/* Clears the removal flag of the definitions that `step` removed, and returns the live-built ones to the catalog. */
static bool restore_definitions(Change *change, const Table *step) {
    const Table *removed_definitions = value_as_table(table_get_field(step, "removed"));
    for (uint32_t i = 0; i < table_get_count(removed_definitions); i++) {
        Object *definition = world_resolve_object(change->world, removed_definitions->entries.items[i].value);
        if (!object_exists(definition) || !overrides_get_value(change->world, definition, ENGINE_removed).type)
            return request_refuse(change->request, "The files have changed since %s was destroyed.",
                                  table_get_string_field(step, "object"));
        overrides_set_value(change->world, definition, ENGINE_removed, NIL);
        if (!definition_is_live_built(definition)) continue;
        if (!object_exists(definition->prototype) ||
            (definition->location && definition_is_removed(definition->location)))
            return request_refuse(change->request, "What %s was built on is gone.",
                                  table_get_string_field(step, "object"));
        if (!change_check_name_available(change, definition, object_get_text(definition, NAME_name))) return false;
        if (!change_update_catalog_path(change, definition)) return false;
    }
    return true;
}

bool removal_restore_in_change(Change *change, const Table *step) {
    assert((StepKind)table_get_integer_field(step, "kind") == STEP_DESTROY);
    World *world = change->world;
    Value location_value = table_get_field(step, "location"), snapshot = table_get_field(step, "snapshot");
    Object *location = world_resolve_object(world, location_value);
    if (location_value.type && !object_exists(location))
        return request_refuse(change->request, "The place where %s was is gone. Bring that back first.",
                              table_get_string_field(step, "object"));
    if (snapshot.type && (snapshot.type != VALUE_TABLE || !can_revive(world, snapshot.as.table)))
        return request_refuse(change->request, "%s can no longer be made as it was.",
                              table_get_string_field(step, "object"));
    if (!restore_definitions(change, step)) return false;
    g_auto(Value) id_map = value_from_table(table_new());
    SnapshotExpander expander = {.world = world,
                                 .create_object = revive_object,
                                 .set_property = snapshot_set_property_unchecked,
                                 .id_map = id_map.as.table};
    Object *root = snapshot.type ? snapshot_expand(&expander, snapshot.as.table, location) : nullptr;
    const Object *restored_target =
        root ? edit_target_resolve(world, root) : world_resolve_object(world, table_get_field(step, "id"));
    table_set_text_field(change_add_step(change, STEP_CREATE, restored_target), "after",
                         object_get_text(restored_target, NAME_path));
    if (root) array_push(&change->created_ids, root->id);
    for (Object *item = root; item; item = object_get_next_within(item, root))
        if ((item->flags & (OBJECT_EXIT | OBJECT_FAR_SIDE)) == OBJECT_EXIT && !change_update_exit(change, item))
            return false;
    return true;
}

bool removal_destroy_object(BuilderRequest *request, Object *object) {
    if (!request_check_editable(request, object)) return false;
    const char *label = request_format_label(request, object);
    Change change = change_begin(request, request_get_edit_zone(request, object));
    bool succeeded = removal_destroy_in_change(&change, object_get_state_holder(object));
    uint32_t entrance_count = succeeded ? change.steps->entries.count - 1 : 0;
    return change_end(&change, succeeded, entrance_count ? "Destroyed %s, and the ways into it." : "Destroyed %s.",
                      label);
}

/* Returns whether `object` belongs to another zone, and lies in a room that the builder may edit without being
 * carried by a player. */
static bool is_evictable(const BuilderRequest *request, Object *object) {
    const Object *room = object_get_room(object);
    if (!room || object->flags & (OBJECT_ROOM | OBJECT_PART | OBJECT_DEFINITION) || object->zone == room->zone)
        return false;
    for (const Object *container = object; container != room; container = container->location)
        if (container->flags & OBJECT_PLAYER) return false;
    return request_can_edit(request, room);
}

/* Returns the object that the definition of `object` places it in. Returns nullptr if `object` was spawned, or that
 * location is gone, in the same room, or inside `object`. */
static Object *find_defined_location(const World *world, Object *object) {
    const Object *definition = definition_get_for_object(world, object);
    if (!definition) return nullptr;
    const Object *location_override = world_resolve_object(world, definition_get_location_override(definition));
    const Object *parent = location_override ? location_override : definition->location;
    Object *location = parent ? definition_get_placed_instance(world, parent) : nullptr;
    bool is_elsewhere =
        location && object_get_room(location) != object_get_room(object) && !object_is_within(location, object);
    return is_elsewhere ? location : nullptr;
}

bool removal_evict_object(BuilderRequest *request, Object *object) {
    if (!is_evictable(request, object))
        return request_refuse(request, "That is not another zone's thing, lying in one of your rooms.");
    const char *label = request_format_label(request, object),
               *error = lifecycle_validate_destroy(request->game, object);
    if (error) return request_refuse(request, "%s cannot be evicted: %s.", label, error);
    Object *defined_location = find_defined_location(request->game->world, object);
    Change change = change_begin(request, object_get_room(object)->zone);
    if (defined_location)
        game_move_object(request->game, object, defined_location);
    else
        lifecycle_destroy(request->game, object);
    return change_end(&change, true, defined_location ? "Sent %s home." : "Evicted %s, which is destroyed.", label);
}
