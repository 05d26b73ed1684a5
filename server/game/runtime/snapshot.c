#include "game/runtime/snapshot.h"

#include "core/catalog/instance.h"
#include "core/world/property.h"
#include "game/runtime/input_state.h"
#include "game/runtime/object_lifecycle.h"

/* A snapshot is stored inside a few other tables, as in a zone's history. */
constexpr int MAX_SNAPSHOT_DEPTH = MAX_TABLE_NESTING_DEPTH - 4;

static bool is_visible_to_scripts(Slice name) {
    return !memchr(name.data, ':', name.length) || slice_starts_with(name, SLICE("lua:"));
}

static Value copy_own_properties(const World *world, const Object *object, bool includes_engine_state) {
    Table *properties = table_new();
    for (uint32_t i = 0; i < object->property_count; i++) {
        const Property *property = &object->properties[i];
        Slice name = world_get_name_string(world, property->name);
        /* A command queue is not copied, because its timer is not. A copy is not charged to the original's creator. */
        bool is_copyable = property->name != ENGINE_queue && property->name != ENGINE_creator;
        if (includes_engine_state ? is_copyable : is_visible_to_scripts(name))
            table_set_by_text(properties, name, value_copy(property_get_value(property)));
    }
    return value_from_table(properties);
}

static Value create_snapshot_tree(const World *world, const Object *object, bool includes_engine_state, int depth) {
    Table *snapshot = table_new(), *children = table_new();
    table_set_by_text(snapshot, SLICE("Name"), value_retain(object_get_property(object, NAME_name)));
    table_set_by_text(snapshot, SLICE("Id"), value_from_integer((int64_t)object->id));
    table_set_by_text(snapshot, SLICE("Class"),
                      includes_engine_state ? value_from_object(object->prototype)
                                            : value_retain(object_get_property(object, NAME_path)));
    table_set_by_text(snapshot, SLICE("Zone"), includes_engine_state ? value_from_integer(object->zone) : NIL);
    table_set_by_text(snapshot, SLICE("Properties"), copy_own_properties(world, object, includes_engine_state));
    contents_each (child, object)
        if (depth <= MAX_SNAPSHOT_DEPTH && !(child->flags & (OBJECT_PLAYER | OBJECT_FAR_SIDE)))
            table_append_item(children, create_snapshot_tree(world, child, includes_engine_state, depth + 2));
    table_set_by_text(snapshot, SLICE("Children"), value_from_table(children));
    return value_from_table(snapshot);
}

Value snapshot_create(const World *world, const Object *object, bool includes_engine_state) {
    Value snapshot = create_snapshot_tree(world, object, includes_engine_state, 0);
    if (table_get_height(snapshot) <= MAX_SNAPSHOT_DEPTH) return snapshot;
    value_release(snapshot);
    return NIL;
}

/* Records that `child` came from the definition of `container`, so that restocking does not create it again. */
static void record_instantiated_child(World *world, Object *container, const Object *child) {
    const Object *definition = child->prototype;
    if (definition->location && object_inherits_from(container, definition->location) &&
        !instance_has_created_child(container, definition))
        world_set_property_entry(world, container, ENGINE_stock, value_from_object(definition),
                                 value_from_object(child), container->zone);
}

static Object *create_object_tree(SnapshotExpander *expander, const Table *snapshot, Object *container) {
    Object *object = expander->create_object(expander, snapshot, container);
    Value id = table_get_field(snapshot, "Id");
    if (id.type == VALUE_INTEGER)
        table_swap_entry(expander->id_map, value_from_id((ObjectId)id.as.integer), value_from_object(object));
    const Table *children = value_as_table(table_get_field(snapshot, "Children"));
    for (uint32_t i = 0; i < table_get_count(children); i++)
        record_instantiated_child(
            expander->world, object,
            create_object_tree(expander, value_as_table(children->entries.items[i].value), object));
    return object;
}

/* Returns a copy of `value` in which each object that is a key of `id_map` is replaced. */
static Value remap_references(const Table *id_map, Value value) {
    Value mapped = value.type == VALUE_OBJECT ? table_get(id_map, table_key_from_value(value)) : NIL;
    if (value.type != VALUE_TABLE) return mapped.type ? mapped : value_retain(value);
    Table *copy = table_new();
    array_each (entry, &value.as.table->entries) {
        Value key = remap_references(id_map, entry->key);
        value_release(table_swap_entry(copy, key, remap_references(id_map, entry->value)));
        value_release(key);
    }
    copy->length = value.as.table->length;
    return value_from_table(copy);
}

static void set_tree_properties(SnapshotExpander *expander, const Table *snapshot, Object *object) {
    const Table *properties = value_as_table(table_get_field(snapshot, "Properties"));
    const Table *children = value_as_table(table_get_field(snapshot, "Children"));
    for (uint32_t i = 0; i < table_get_count(properties); i++) {
        Value value = remap_references(expander->id_map, properties->entries.items[i].value);
        table_set_by_text(expander->id_map, SLICE("value"), value); /* so that it is freed if the callback raises */
        expander->set_property(expander, object, value_as_slice(properties->entries.items[i].key), value);
    }
    Object *child = object_get_contents(object)->first;
    for (uint32_t i = 0; child && i < table_get_count(children); i++, child = child->next)
        set_tree_properties(expander, value_as_table(children->entries.items[i].value), child);
    instance_update_far_side(expander->world, object);
}

Object *snapshot_expand(SnapshotExpander *expander, const Table *snapshot, Object *container) {
    Object *root = create_object_tree(expander, snapshot, container);
    set_tree_properties(expander, snapshot, root);
    return root;
}

void snapshot_set_property_unchecked(SnapshotExpander *expander, Object *object, Slice name, Value value) {
    world_set_property(expander->world, object, name_table_intern(expander->world->names, name), value_copy(value),
                       object->zone);
}

void snapshot_start(Game *game, Object *root) {
    Objects created = {};
    for (Object *item = root; item; item = object_get_next_within(item, root)) {
        if (!(item->flags & OBJECT_FAR_SIDE)) array_push(&created, item);
        /* A timed state or a playback that was in progress needs a new timer. */
        if (object_get_own_property(item, ENGINE_input) || object_get_own_property(item, ENGINE_states))
            input_state_schedule_next_frame(game, item);
    }
    lifecycle_start_objects(game, &created);
    array_free(&created);
}
