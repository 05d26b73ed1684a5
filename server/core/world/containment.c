#include "core/world/containment.h"

#include <assert.h>

#include "core/world/dirty_tracking.h"
#include "core/world/display_properties.h"
#include "core/world/hooks.h"
#include "core/world/physics_invalidation.h"

static void insert_by_arrival(Objects *list, Object *object) {
    uint32_t index = list->count;
    while (index && list->items[index - 1]->arrival > object->arrival) index--;
    array_insert(list, index, object);
}

static void remove_from_list(Objects *list, const Object *object) {
    uint32_t index = 0;
    while (list->items[index] != object) index++;
    array_remove(list, index);
}

void containment_link_object(World *world, Object *object, Object *location, Object *previous) {
    if (!location) return;
    ObjectExtension *extension = world_get_extension(world, location);
    if (!extension->contents) extension->contents = slab_allocator_allocate_struct(world->allocator, Contents, 0);
    Contents *contents = extension->contents;
    object->location = location;
    object->previous = previous;
    object->next = previous ? previous->next : contents->first;
    *(previous ? &previous->next : &contents->first) = object;
    *(object->next ? &object->next->previous : &contents->last) = object;
    if (object->flags & OBJECT_PART) insert_by_arrival(&contents->parts, object);
    if (object->flags & OBJECT_ENTITY) contents->entity_count++;
    if (object->flags & OBJECT_EXIT) world->exits_epoch++;
    if (object->flags & OBJECT_PLAYER) insert_by_arrival(&contents->players, object);
    hooks_add_listener(world, object);
    display_cache_invalidate_listing(object);
}

static void unlink_object(World *world, Object *object) {
    if (!object->location) return;
    Contents *contents = object->location->extension->contents;
    hooks_remove_listener(world, object);
    display_cache_invalidate_listing(object);
    if (object->flags & OBJECT_PART) remove_from_list(&contents->parts, object);
    if (object->flags & OBJECT_ENTITY) contents->entity_count--;
    if (object->flags & OBJECT_EXIT) world->exits_epoch++;
    if (object->flags & OBJECT_PLAYER) remove_from_list(&contents->players, object);
    *(object->previous ? &object->previous->next : &contents->first) = object->next;
    *(object->next ? &object->next->previous : &contents->last) = object->previous;
    object->location = object->previous = object->next = nullptr;
}

/* `undo->old_value` is the previous location, `undo->key` the preceding sibling there, and `undo->number` the
 * previous arrival sequence number. */
static void revert_move(const UndoEntry *undo) {
    World *world = undo->owner;
    Object *object = undo->subject;
    unlink_object(world, object);
    object->arrival = undo->number;
    world->last_arrival--;
    containment_link_object(world, object, world_resolve_object(world, undo->old_value),
                            world_resolve_object(world, undo->key));
}

void world_move_object(World *world, Object *object, Object *destination) {
    assert(object != destination);
    if (G_UNLIKELY(object_get_contents(object)->first && object_is_within(destination, object)))
        world_move_object(world, destination, object->location);
    undo_log_record(&world->undo, (UndoEntry){.revert = revert_move,
                                              .commit = nullptr,
                                              .owner = world,
                                              .subject = object,
                                              .number = object->arrival,
                                              .key = value_from_object(object->previous),
                                              .old_value = value_from_object(object->location)});
    if (world->has_sized_rooms && room_has_size(object->location)) physics_invalidate_object(world, object->location);
    if (world->has_sized_rooms && room_has_size(destination)) physics_invalidate_object(world, destination);
    unlink_object(world, object);
    object->arrival = ++world->last_arrival;
    containment_link_object(world, object, destination, object_get_contents(destination)->last);
    world_mark_object_dirty(world, object);
}

const Object *world_get_past_location(const World *world, const Object *object, int64_t arrival) {
    if (object->arrival <= arrival) return object->location;
    for (uint32_t index = world->undo.entries.count; index--;) {
        const UndoEntry *entry = &world->undo.entries.items[index];
        if (entry->revert == revert_move && entry->subject == object && entry->number <= arrival)
            return world_resolve_object(world, entry->old_value);
    }
    return nullptr;
}
