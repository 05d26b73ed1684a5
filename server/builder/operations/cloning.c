#include "builder/operations/cloning.h"

#include "builder/operations/change.h"
#include "builder/operations/creation.h"
#include "core/catalog/instance.h"
#include "core/catalog/overrides.h"
#include "core/world/inheritance.h"
#include "core/world/property.h"
#include "core/world/table_fields.h"
#include "game/runtime/snapshot.h"

/* Snapshot callback: creates the object that `snapshot` describes, in the change's zone. */
static Object *create_copy(SnapshotExpander *expander, const Table *snapshot, Object *location) {
    return instance_create(expander->world, world_resolve_object(expander->world, table_get_field(snapshot, "Class")),
                           ((const Change *)expander->context)->zone, location);
}

/* Snapshot callback: sets a property of a copy. The wire fire counts are skipped, so each wire's Times limit starts
 * again. */
static void set_copy_property(SnapshotExpander *expander, Object *object, Slice name, Value value) {
    if (!slice_equals(name, world_get_name_string(expander->world, ENGINE_fired)))
        snapshot_set_property_unchecked(expander, object, name, value);
}

/* Copies the overrides of `original` to `definition`, except the name, the location override and the removal flag. */
static void copy_overrides(World *world, const Object *original, Object *definition) {
    array_each (override, &overrides_get_table(original)->entries) {
        Name property = name_table_find(world->names, value_as_slice(override->key));
        if (property != NAME_name && property != ENGINE_home && property != ENGINE_removed)
            overrides_set_value(world, definition, property, value_copy(override->value));
    }
}

/* Gives `copy` and each object inside it a live-built definition, and returns the definition of `copy`, or nullptr
 * after refusing the request. A definition from a file cannot be duplicated, so it becomes the new definition's
 * prototype. The prototype's children are not inherited, because the original's contents may differ from them, now
 * or later. */
static Object *define_copy(Change *change, Object *copy, Object *parent, Slice name) {
    World *world = change->world;
    Object *original = copy->prototype;
    bool is_live_built = definition_is_live_built(original);
    Object *definition = creation_add_definition(
        change, (DefinitionParameters){.prototype = is_live_built ? original->prototype : original,
                                       .parent = parent,
                                       .zone = change->zone,
                                       .name = name,
                                       .suggested_name = object_get_text(original, NAME_name)});
    if (!definition) return nullptr;
    world_set_prototype(world, copy, definition);
    world_set_property(world, definition, NAME_placed, value_from_object(copy), ZONE_NONE);
    if (is_live_built) copy_overrides(world, original, definition);
    if (definition->prototype->zone) overrides_set_value(world, definition, NAME_unfurnished, value_from_boolean(true));
    world_set_property(world, copy, ENGINE_stock, NIL, ZONE_NONE);
    contents_each (child, copy) define_copy(change, child, definition, SLICE(""));
    return definition;
}

/* Returns the first object in the subtree of `root` that cannot be copied into `zone`, or nullptr. */
static const Object *find_uncopyable_object(const Object *root, Zone zone) {
    for (const Object *item = root; item; item = object_get_next_within(item, root))
        if (item->flags & (OBJECT_ROOM | OBJECT_EXIT | OBJECT_PLAYER) || !item->prototype || item->zone != zone)
            return item;
    return nullptr;
}

/* Removes the uncopyable children from `room_snapshot`, with a warning for each that is not an exit. */
static void filter_copyable_children(Change *change, Table *room_snapshot) {
    Table *copyable_children = table_new();
    tables_each (child, value_as_table(table_get_field(room_snapshot, "Children"))) {
        const Object *item = world_get_object(change->world, (ObjectId)table_get_integer_field(child, "Id"));
        if (!find_uncopyable_object(item, change->zone))
            table_append_item(copyable_children, value_from_table(table_copy(child)));
        else if (!(item->flags & OBJECT_EXIT))
            change_warn(change, "%s is left out: it is, or holds, a player, a room or another zone's thing.",
                        request_format_label(change->request, item));
    }
    table_set_field(room_snapshot, "Children", value_from_table(copyable_children));
}

/* Copies `object` through a snapshot. Returns the new definition, or nullptr after refusing the request. */
static Object *clone_object(Change *change, const Object *object, Object *parent, Slice name) {
    World *world = change->world;
    g_auto(Value) snapshot = snapshot_create(world, object, true);
    g_auto(Value) id_map = value_from_table(table_new());
    if (!snapshot.type) {
        request_refuse(change->request, "That is nested too deeply to copy.");
        return nullptr;
    }
    if (object->flags & OBJECT_ROOM) filter_copyable_children(change, snapshot.as.table);
    bool has_edited_properties = object->property_count > (object_get_own_property(object, ENGINE_creator) ? 1U : 0U);
    if (!definition_get_for_object(world, (Object *)object) && has_edited_properties)
        change_warn(change, "what was set on that one copy of %s is copied, but will be in no export.",
                    object_get_text(object, NAME_path).data);
    SnapshotExpander expander = {.world = world,
                                 .create_object = create_copy,
                                 .set_property = set_copy_property,
                                 .context = change,
                                 .id_map = id_map.as.table};
    Object *location = parent ? definition_get_placed_instance(world, parent) : nullptr;
    Object *copy = snapshot_expand(&expander, snapshot.as.table, location);
    return define_copy(change, copy, parent, name);
}

/* Places a new definition that inherits from `original`. Returns it, or nullptr after refusing the request. */
static Object *clone_definition(Change *change, Object *original, Object *parent, Slice name) {
    Object *definition = creation_place_definition(
        change, (DefinitionParameters){.prototype = original,
                                       .parent = parent,
                                       .zone = change->zone,
                                       .name = name,
                                       .suggested_name = object_get_text(original, NAME_name)});
    if (!definition) return nullptr;
    Object *copy = definition_get_placed_instance(change->world, definition);
    for (Object *item = copy; item; item = object_get_next_within(item, copy))
        if (item->flags & OBJECT_EXIT && !change_update_exit(change, item)) return nullptr;
    return definition;
}

/* Refuses if the builder may not clone `object` into `zone`. Any builder may clone a Template that is not an exit. */
static bool check_cloneable(BuilderRequest *request, const Object *object, Zone zone) {
    bool is_definition = object->flags & OBJECT_DEFINITION;
    if (is_definition && definition_is_template(object) && !(object->flags & OBJECT_EXIT)) return true;
    if (!request_check_editable(request, object)) return false;
    if (is_definition && (definition_is_live_built(object) || object->flags & OBJECT_ROOM))
        return request_refuse(request, "It is gone, for now.");
    const Object *item =
        object->flags & OBJECT_ROOM && object->zone == zone ? nullptr : find_uncopyable_object(object, zone);
    if (!item) return true;
    if (item->flags & (OBJECT_EXIT | OBJECT_PLAYER) || !item->prototype)
        return request_refuse(request, "Players and exits cannot be cloned. See @link and @door.");
    if (item->zone == zone) return request_refuse(request, "It holds a room, which can be cloned only by itself.");
    return request_check_editable(request, item) &&
           request_refuse(request, "%s is of another zone, and is not a Template.",
                          request_format_label(request, item));
}

bool cloning_clone_object(BuilderRequest *request, Object *object, Slice name) {
    Object *room_definition = creation_get_room_definition(request);
    if (!room_definition || !check_cloneable(request, object, room_definition->zone)) return false;
    g_autofree char *summary_prefix = g_strdup_printf("Cloned %s as", request_format_label(request, object));
    bool is_room = object->flags & OBJECT_ROOM;
    Change change = change_begin(request, room_definition->zone);
    Object *parent = is_room ? nullptr : room_definition;
    Object *definition = object->flags & OBJECT_DEFINITION ? clone_definition(&change, object, parent, name)
                                                           : clone_object(&change, object, parent, name);
    if (definition && is_room)
        change_warn(&change, "no exit leads there yet: @link DIRECTION = %s",
                    object_get_text(definition, NAME_name).data);
    return creation_end_change(&change, definition, definition != nullptr, summary_prefix);
}
