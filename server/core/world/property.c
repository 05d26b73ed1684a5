#include "core/world/property.h"

#include <assert.h>

#include "core/world/dirty_tracking.h"
#include "core/world/display_properties.h"
#include "core/world/hooks.h"
#include "core/world/patches.h"
#include "core/world/physics_invalidation.h"
#include "core/world/player_usage.h"
#include "core/world/property_index.h"
#include "core/world/table.h"

/* Adds the size of `property` to its zone's usage if `sign` is 1, or subtracts it if `sign` is -1. Each boot loads a
 * definition's properties from its file, so only the edits of builders are charged. */
static void charge_quota(World *world, const Object *object, const Property *property, int sign) {
    if (!(object->flags & OBJECT_DEFINITION) || property->name == ENGINE_edits)
        world_get_zone_usage(world, property->quota_zone)->used_bytes +=
            sign * (int64_t)value_get_size(property_get_value(property));
}

static void resize_slots(World *world, Object *object, uint32_t count) {
    object->properties = slab_allocator_resize_array(world->allocator, object->properties, sizeof(Property),
                                                     object->property_count, count);
    object->property_count = count;
}

static Property *insert_slot(World *world, Object *object, Name name) {
    uint32_t index = object->property_count;
    resize_slots(world, object, index + 1);
    for (; index && object->properties[index - 1].name > name; index--)
        object->properties[index] = object->properties[index - 1];
    object->properties[index] = (Property){.name = name};
    return &object->properties[index];
}

static void remove_slot(World *world, Object *object, Property *property) {
    const Property *last = object->properties + object->property_count - 1;
    memmove(property, property + 1, (size_t)(last - property) * sizeof *property);
    resize_slots(world, object, object->property_count - 1);
}

static void set_table_owner(Value value, ObjectId owner, Name name) {
    if (value.type != VALUE_TABLE) return;
    value.as.table->owner = owner;
    value.as.table->property = name;
}

Value property_swap(World *world, Object *object, Name name, Value value, Zone quota_zone) {
    Property *property = (Property *)object_get_own_property(object, name);
    Value old_value = property_get_value(property);
    bool is_script_change = old_value.type == VALUE_SCRIPT || value.type == VALUE_SCRIPT;
    if (name_affects_display(name)) display_cache_invalidate(world, object);
    if (name == NAME_to || name == NAME_direction) world->exits_epoch++;
    if (name == ENGINE_wires) object->flags |= OBJECT_HAS_WIRES;
    if (name == ENGINE_home) property_index_update_location(world, object, old_value, value);
    bool is_creator_change = name == ENGINE_creator && object_exists(object);
    if (is_creator_change) player_usage_add_object(world, object, -1);
    if (is_script_change) hooks_begin_script_change(world, object);
    if (property) charge_quota(world, object, property, -1);
    if (old_value.type == VALUE_TABLE) patches_discard(world, old_value.as.table);
    set_table_owner(old_value, 0, NAME_NONE);
    set_table_owner(value, object->id, name);
    if (value.type != VALUE_NIL) {
        if (!property) property = insert_slot(world, object, name);
        property->type = (uint8_t)value.type;
        property->as = value.as;
        property->quota_zone = quota_zone;
        charge_quota(world, object, property, 1);
    } else if (property) {
        remove_slot(world, object, property);
    }
    if ((old_value.type == VALUE_NIL) != (value.type == VALUE_NIL))
        property_index_update_owner(world, object, name, value.type != VALUE_NIL);
    if (is_creator_change) player_usage_add_object(world, object, 1);
    if (is_script_change) hooks_end_script_change(world, object, name);
    if (name_affects_physics(name)) physics_invalidate_property(world, object, name);
    return old_value;
}

static void revert_set(const UndoEntry *undo) {
    Name name = (Name)undo->key.as.integer;
    value_release(property_swap(undo->owner, undo->subject, name, value_retain(undo->old_value), (Zone)undo->number));
    property_mark_dirty(undo->owner, undo->subject, name);
}

static inline void record_set_undo(World *world, Object *object, Name name, Value old_value, Zone old_quota_zone) {
    undo_log_record(&world->undo, (UndoEntry){.revert = revert_set,
                                              .commit = nullptr,
                                              .owner = world,
                                              .subject = object,
                                              .number = old_quota_zone,
                                              .key = value_from_integer(name),
                                              .old_value = old_value});
}

static void replace_property(World *world, Object *object, Name name, Value value, Zone quota_zone) {
    const Property *property = object_get_own_property(object, name);
    /* An equal table must still replace the old one, because a script that holds the old table can tell them apart. */
    if (value.type != VALUE_TABLE && value_equals(property_get_value(property), value)) {
        value_release(value);
        return;
    }
    Zone old_quota_zone = property ? property->quota_zone : ZONE_NONE;
    Value old_value = property_swap(world, object, name, value, quota_zone);
    property_mark_dirty(world, object, name);
    record_set_undo(world, object, name, old_value, old_quota_zone);
}

void world_set_property(World *world, Object *object, Name name, Value value, Zone quota_zone) {
    Property *property = (Property *)object_get_own_property(object, name);
    if (!property || property->type != value.type || value.type >= VALUE_TEXT || property->quota_zone != quota_zone ||
        name_affects_display(name) || name == NAME_to || name == ENGINE_home) {
        replace_property(world, object, name, value, quota_zone);
        return;
    }
    /* The fast path, which most writes take: one scalar replaces another, so no index or usage changes. */
    Value old_value = property_get_value(property);
    if (old_value.as.integer == value.as.integer) return;
    property->as = value.as;
    property_mark_slot_dirty(world, object, property, name);
    if (G_UNLIKELY(name_affects_physics(name))) physics_invalidate_property(world, object, name);
    record_set_undo(world, object, name, old_value, quota_zone);
}

static bool is_list_of_numbers(const Table *table, uint32_t count) {
    bool is_list = table_get_count(table) == count && table->length == count;
    for (uint32_t i = 0; is_list && i < count; i++)
        is_list =
            value_as_integer(table->entries.items[i].key) == i + 1 && value_is_number(table->entries.items[i].value);
    return is_list;
}

void world_set_number_list(World *world, Object *object, Name name, const Value *numbers, uint32_t count) {
    Property *property = (Property *)object_get_own_property(object, name);
    Table *table = value_as_table(property_get_value(property));
    /* The current list can be overwritten only if no savepoint needs it and no script refers to it. */
    if (world->undo.open_savepoint_count || !table || table->reference_count > 1 || !is_list_of_numbers(table, count)) {
        world_set_property(world, object, name, value_from_table(table_new_list(numbers, count)), object->zone);
        return;
    }
    bool is_changed = false;
    for (uint32_t i = 0; i < count; i++) {
        Value *old_value = &table->entries.items[i].value;
        is_changed |= old_value->type != numbers[i].type || old_value->as.integer != numbers[i].as.integer;
        *old_value = numbers[i];
    }
    if (!is_changed) return;
    property_mark_slot_dirty(world, object, property, name);
    if (name_affects_physics(name)) physics_invalidate_property(world, object, name);
}

Value property_swap_entry(World *world, Table *table, Value key, Value value, Zone *quota_zone) {
    const Table *root = table_get_root(table);
    Object *owner = world_get_object(world, root->owner);
    if (!owner) return table_swap_entry(table, key, value);
    Property *property = (Property *)object_get_own_property(owner, root->property);
    Zone old_quota_zone = property->quota_zone;
    charge_quota(world, owner, property, -1);
    Value old_value = table_swap_entry(table, key, value);
    property->quota_zone = *quota_zone;
    charge_quota(world, owner, property, 1);
    if (name_affects_physics(property->name)) physics_invalidate_property(world, owner, property->name);
    if (name_affects_display(property->name)) display_cache_invalidate(world, owner);
    *quota_zone = old_quota_zone;
    return old_value;
}

static Value swap_entry_and_mark_dirty(World *world, Table *table, Value key, Value value, Zone *quota_zone) {
    Value old_value = property_swap_entry(world, table, key, value, quota_zone);
    const Table *root = table_get_root(table);
    const Object *owner = world_get_object(world, root->owner);
    Property *property = owner ? (Property *)object_get_own_property(owner, root->property) : nullptr;
    if (property && !property->is_dirty && property_is_persistent(owner, property->name) &&
        !patches_record_write(world, table, key))
        property_mark_slot_dirty(world, owner, property, property->name);
    return old_value;
}

static void release_table(const UndoEntry *undo) { value_release(value_from_table(undo->subject)); }

static void revert_entry(const UndoEntry *undo) {
    Zone quota_zone = (Zone)undo->number;
    value_release(
        swap_entry_and_mark_dirty(undo->owner, undo->subject, undo->key, value_retain(undo->old_value), &quota_zone));
    release_table(undo);
}

static void revert_length(const UndoEntry *undo) { ((Table *)undo->subject)->length = undo->number; }

void world_set_table_entry(World *world, Table *table, Value key, Value value, Zone quota_zone) {
    int64_t length = table->length;
    Value old_value = swap_entry_and_mark_dirty(world, table, key, value, &quota_zone);
    if (table->length != length)
        undo_log_record(&world->undo, (UndoEntry){.revert = revert_length,
                                                  .subject = table,
                                                  .number = length,
                                                  .key = value_retain(value_from_table(table))});
    table->reference_count++;
    undo_log_record(&world->undo, (UndoEntry){.revert = revert_entry,
                                              .commit = release_table,
                                              .owner = world,
                                              .subject = table,
                                              .number = quota_zone,
                                              .key = key,
                                              .old_value = old_value});
}

void world_set_property_entry(World *world, Object *object, Name name, Value key, Value value, Zone quota_zone) {
    if (!object_get_own_property(object, name))
        world_set_property(world, object, name, value_from_table(table_new()), quota_zone);
    Table *table = object_get_own_table(object, name);
    world_set_table_entry(world, table, key, value, quota_zone);
    if (!table->entries.count) world_set_property(world, object, name, NIL, quota_zone);
}

void world_set_creator(World *world, Object *object, ObjectId player) {
    assert(!object_get_own_property(object, ENGINE_creator));
    if (player) replace_property(world, object, ENGINE_creator, value_from_integer((int64_t)player), ZONE_NONE);
}
