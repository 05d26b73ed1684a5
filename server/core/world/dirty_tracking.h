/* Records which objects and properties have changed since the last change set, which serialization.h writes. A rollback
 * does not clear a dirty mark: the restored value is written again. */
#pragma once

#include "core/world/engine_names.h"
#include "core/world/world_state.h"

/* Returns whether world_flush_changes has anything to write. */
static inline bool world_has_changes(const World *world) {
    return world->dirty_object_ids.count || world->dirty_properties.count;
}

/* Returns whether the property `name` of `object` is stored in the database. Most properties of a definition are not,
 * because each boot loads them from its file. */
static inline bool property_is_persistent(const Object *object, Name name) {
    return !(object->flags & OBJECT_DEFINITION) || name == NAME_path || name == NAME_placed || name == ENGINE_edits;
}

/* Adds the row of `object` to the pending change set. */
static inline void world_mark_object_dirty(World *world, Object *object) {
    if (object->flags & OBJECT_DIRTY) return;
    object->flags |= OBJECT_DIRTY;
    array_push(&world->dirty_object_ids, object->id);
}

/* Adds the property `name` of `object` to the pending change set, if it is persistent. `property` is that property, or
 * nullptr if `object` does not have it, in which case its row will be deleted. */
static inline void property_mark_slot_dirty(World *world, const Object *object, Property *property, Name name) {
    if ((property && property->is_dirty) || !property_is_persistent(object, name)) return;
    if (property) property->is_dirty = true;
    array_push(&world->dirty_properties, (PropertyAddress){.object = object->id, .name = name});
}

/* Looks up the property `name` of `object`, and passes it to property_mark_slot_dirty. */
static inline void property_mark_dirty(World *world, Object *object, Name name) {
    property_mark_slot_dirty(world, object, (Property *)object_get_own_property(object, name), name);
}
