/* Changes to objects that raise no signal: moving, setting a property, and removing. */
#pragma once

#include "game/session/game_state.h"

/* Destroys only `object`, and the other side if it is a door, with no signal. A player inside it moves to the start
 * room, and any other content is left with no location. */
void game_remove_object(Game *game, Object *object);

/* Moves `object`, and fires the triggers of both rooms. For an offline player, this sets the room in which they will
 * log in. */
void game_move_object(Game *game, Object *object, Object *destination);

/* Moves the actor of `action` to the room beyond its exit. */
void game_move_actor(Game *game, const Action *action);

/* Calls world_set_property, which takes ownership of `value`, and updates the far side if `object` is a door. */
void game_set_property(Game *game, Object *object, Name name, Value value, Zone quota_zone);
