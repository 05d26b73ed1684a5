#include "core/world/inheritance.h"

#include <assert.h>

#include "core/world/dirty_tracking.h"
#include "core/world/display_properties.h"

/* Returns the object with `id` if its prototype is still `prototype`, or nullptr if the id is stale. */
static Object *resolve_derived_id(const World *world, const Object *prototype, ObjectId id) {
    Object *derived = world_get_object(world, id);
    return derived && derived->prototype == prototype ? derived : nullptr;
}

Object *world_get_next_derived_object(const World *world, const Object *prototype, uint32_t *cursor) {
    while (prototype->extension && *cursor < prototype->extension->derived_count) {
        Object *derived =
            resolve_derived_id(world, prototype, object_extension_get_derived_ids(prototype->extension)[(*cursor)++]);
        if (object_exists(derived)) return derived;
    }
    return nullptr;
}

static void add_derived_id(World *world, ObjectExtension *extension, ObjectId id) {
    uint32_t count = extension->derived_count, index = count;
    while (index && object_extension_get_derived_ids(extension)[index - 1] > id) index--;
    if (index && object_extension_get_derived_ids(extension)[index - 1] == id) return;
    world_resize_derived_ids(world, extension, count + 1);
    ObjectId *ids = object_extension_get_derived_ids(extension);
    memmove(ids + index + 1, ids + index, (count - index) * sizeof id);
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `ids` is the inline id only if `index` is 0 */
    ids[index] = id;
}

/* A definition can have a million derived objects, so stale ids are removed in batches. Each current derived object
 * holds a pin, so when the pins are at most half of the ids, at least half of the ids are stale. */
static void remove_derived_id(World *world, Object *prototype, ObjectId id) {
    ObjectExtension *extension = prototype->extension;
    ObjectId *ids = object_extension_get_derived_ids(extension);
    if (ids[extension->derived_count - 1] == id) {
        world_resize_derived_ids(world, extension, extension->derived_count - 1);
    } else if (extension->pin_count <= extension->derived_count / 2) {
        uint32_t kept_count = 0;
        for (uint32_t i = 0; i < extension->derived_count; i++)
            if (resolve_derived_id(world, prototype, ids[i])) ids[kept_count++] = ids[i];
        world_resize_derived_ids(world, extension, kept_count);
    }
}

void world_link_prototype(World *world, Object *object, Object *prototype) {
    Object *old_prototype = object->prototype;
    object->prototype = prototype;
    display_cache_invalidate(world, object);
    if (old_prototype) {
        remove_derived_id(world, old_prototype, object->id);
        world_unpin_object(world, old_prototype->id);
    }
    if (!prototype) return;
    world_get_extension(world, prototype)->pin_count++;
    add_derived_id(world, prototype->extension, object->id);
}

static void change_prototype(World *world, Object *object, Object *prototype) {
    world_link_prototype(world, object, prototype);
    world_mark_object_dirty(world, object);
    world->script_epoch++;
    world->script_edit_count++;
    world->exits_epoch++;
}

static void revert_prototype(const UndoEntry *undo) {
    change_prototype(undo->owner, undo->subject, world_resolve_object(undo->owner, undo->old_value));
}

void world_set_prototype(World *world, Object *object, Object *prototype) {
    assert(object != prototype);
    if (object->prototype == prototype) return;
    undo_log_record(&world->undo, (UndoEntry){.revert = revert_prototype,
                                              .owner = world,
                                              .subject = object,
                                              .old_value = value_from_object(object->prototype)});
    change_prototype(world, object, prototype);
}

void world_append_descendants(const World *world, const Object *root, Name overriding_name, ObjectIds *ids) {
    /* The tail of `ids` is also the breadth-first queue: results overwrite the entries that have been visited. */
    uint32_t first = ids->count, kept_count = first;
    array_push(ids, root->id);
    for (uint32_t next = first; next < ids->count; next++) {
        const Object *object = world_get_object(world, ids->items[next]), *derived;
        for (uint32_t cursor = 0; (derived = world_get_next_derived_object(world, object, &cursor));)
            if (!(derived->flags & OBJECT_FAR_SIDE) && !object_get_own_property(derived, overriding_name))
                array_push(ids, derived->id);
        if (object_exists(object) && !(object->flags & OBJECT_DEFINITION)) ids->items[kept_count++] = object->id;
    }
    ids->count = kept_count;
}
