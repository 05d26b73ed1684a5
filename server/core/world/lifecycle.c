#include "core/world/lifecycle.h"

#include <assert.h>

#include "core/world/containment.h"
#include "core/world/dirty_tracking.h"
#include "core/world/inheritance.h"
#include "core/world/player_usage.h"
#include "core/world/property.h"

/* `delta` is 1 when `object` starts to exist, and -1 when it stops. */
static void update_usage(World *world, Object *object, int delta) {
    world_account_for_object(world, object, delta);
    player_usage_add_object(world, object, delta);
}

/* Removes `object` from all indexes, queues the deletion of its rows, and frees it. */
static void delete_object(World *world, Object *object) {
    while (object->property_count) {
        Name name = object->properties[object->property_count - 1].name;
        value_release(property_swap(world, object, name, NIL, ZONE_NONE));
        property_mark_dirty(world, object, name);
    }
    world_mark_object_dirty(world, object);
    world_link_prototype(world, object, nullptr);
    world_deallocate_object(world, object);
}

/* The id stays used, because a handle to the object may have escaped the pcall that created it. */
static void revert_create(const UndoEntry *undo) {
    World *world = undo->owner;
    Object *object = undo->subject;
    update_usage(world, object, -1);
    delete_object(world, object);
}

static Object *create_with_id(World *world, ObjectId id, Object *prototype, Zone zone, unsigned flags) {
    Object *object = world_allocate_object(world, id);
    object->zone = zone;
    object->flags = (uint16_t)flags;
    world_link_prototype(world, object, prototype);
    update_usage(world, object, 1);
    world_mark_object_dirty(world, object);
    undo_log_record(&world->undo, (UndoEntry){.revert = revert_create, .owner = world, .subject = object});
    return object;
}

Object *world_create_object(World *world, Object *prototype, Zone zone, unsigned flags) {
    return create_with_id(world, world->next_id++, prototype, zone, flags);
}

static void revert_revive(const UndoEntry *undo) {
    Object *object = undo->subject;
    object->flags |= OBJECT_DESTROYED;
    update_usage(undo->owner, object, -1);
}

Object *world_revive_object(World *world, ObjectId id, Object *prototype, Zone zone, unsigned flags) {
    Object *object = world_get_object(world, id);
    if (!object) return create_with_id(world, id, prototype, zone, flags);
    object->flags &= (uint16_t)~OBJECT_DESTROYED;
    update_usage(world, object, 1);
    world_mark_object_dirty(world, object);
    undo_log_record(&world->undo, (UndoEntry){.revert = revert_revive, .owner = world, .subject = object});
    return object;
}

static void revert_destroy(const UndoEntry *undo) {
    Object *object = undo->subject;
    object->flags &= (uint16_t)~OBJECT_DESTROYED;
    update_usage(undo->owner, object, 1);
}

void world_destroy_object(World *world, Object *object) {
    assert(object_exists(object));
    assert(!object_get_contents(object)->first);
    world_move_object(world, object, nullptr);
    object->flags |= OBJECT_DESTROYED;
    update_usage(world, object, -1);
    array_push(&world->pending_free_ids, object->id);
    undo_log_record(&world->undo, (UndoEntry){.revert = revert_destroy, .owner = world, .subject = object});
}

void world_collect_garbage(World *world) {
    assert(!world->undo.open_savepoint_count);
    while (world->pending_free_ids.count) {
        Object *object = world_get_object(world, array_pop(&world->pending_free_ids));
        if (!object || object_exists(object)) continue;
        bool is_pinned = object->extension && object->extension->pin_count;
        if (!is_pinned) delete_object(world, object);
    }
}

static void change_zone(World *world, Object *object, Zone zone) {
    update_usage(world, object, -1);
    object->zone = zone;
    update_usage(world, object, 1);
    world_mark_object_dirty(world, object);
}

static void revert_zone(const UndoEntry *undo) { change_zone(undo->owner, undo->subject, (Zone)undo->number); }

void world_set_zone(World *world, Object *object, Zone zone) {
    undo_log_record(&world->undo,
                    (UndoEntry){.revert = revert_zone, .owner = world, .subject = object, .number = object->zone});
    change_zone(world, object, zone);
}
