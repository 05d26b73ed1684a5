/* Scheduling physics steps. A room has a timer only while a body in it moves, or may be about to. */
#pragma once

#include "game/session/game_state.h"

/* Schedules a step for each room whose physics the world has marked dirty. No savepoint may be open. */
void physics_timer_schedule_dirty_rooms(Game *game);

/* The inline fast path of physics_timer_schedule_dirty_rooms. */
static inline void physics_timer_update(Game *game) {
    if (G_UNLIKELY(game->world->physics_dirty_ids.count)) physics_timer_schedule_dirty_rooms(game);
}

/* Schedules a step of `room`, which may be nullptr, unless it has no size or already has a timer. `timer` supplies
 * `due`, `player`, and as `data` the number of steps since a player was in the room. */
void physics_timer_schedule(Game *game, const Object *room, Timer timer);
