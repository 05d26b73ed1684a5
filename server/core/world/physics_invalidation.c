#include "core/world/physics_invalidation.h"

void physics_invalidate_object(World *world, const Object *object) {
    ObjectIds *dirty_ids = &world->physics_dirty_ids;
    if (!dirty_ids->count || dirty_ids->items[dirty_ids->count - 1] != object->id) array_push(dirty_ids, object->id);
}

void physics_invalidate_property(World *world, Object *object, Name name) {
    if (name == NAME_size && object->flags & OBJECT_ROOM) {
        bool has_own_size = object_get_own_table(object, NAME_size);
        object->flags = (uint16_t)(has_own_size ? object->flags | OBJECT_HAS_SIZE : object->flags & ~OBJECT_HAS_SIZE);
        world->has_sized_rooms |= has_own_size;
    }
    if (!world->has_sized_rooms) return;
    const Object *room = object_get_room(object);
    if (object->flags & (OBJECT_DEFINITION | OBJECT_EXIT))
        physics_invalidate_object(world, object);
    else if (room_has_size(room))
        physics_invalidate_object(world, room);
    if (room == object && room_has_size(object->location)) physics_invalidate_object(world, object->location);
}
