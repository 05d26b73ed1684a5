#include "game/runtime/physics_timer.h"

#include <assert.h>

#include "core/space/physics.h"
#include "core/world/inheritance.h"

void physics_timer_schedule(Game *game, const Object *room, Timer timer) {
    if (!room || room->flags & (OBJECT_DEFINITION | OBJECT_DESTROYED) || !room_has_size(room) ||
        timer_queue_find_owned(game->timers, room->id, TIMER_PHYSICS_STEP))
        return;
    timer.kind = TIMER_PHYSICS_STEP;
    timer.zone = room->zone;
    timer.self = room->id;
    timer_queue_add(game->timers, timer);
}

/* Schedules `object` if it is a room, the room that contains it, and the room that it leads to if it is an exit. */
static void schedule_affected_rooms(Game *game, const Object *object) {
    Timer timer = {.due = game->now + PHYSICS_STEP_MS};
    const Object *container = object->location;
    physics_timer_schedule(game, object, timer);
    physics_timer_schedule(game, container && !(container->flags & OBJECT_ROOM) ? container->location : container,
                           timer);
    if (object->flags & OBJECT_EXIT)
        physics_timer_schedule(game, world_get_referenced_object(game->world, object, NAME_to), timer);
}

void physics_timer_schedule_dirty_rooms(Game *game) {
    World *world = game->world;
    assert(!world->undo.open_savepoint_count);
    g_auto(ObjectIds) affected_ids = {};
    array_each (id, &world->physics_dirty_ids) {
        const Object *object = world_get_object(world, *id);
        if (object && object->flags & OBJECT_DEFINITION)
            world_append_descendants(world, object, NAME_NONE, &affected_ids);
        else if (object)
            array_push(&affected_ids, *id);
    }
    array_free(&world->physics_dirty_ids);
    array_each (id, &affected_ids) schedule_affected_rooms(game, world_get_object(world, *id));
}
