/* Creating rooms, exits and doors.
 *
 * A `direction_text` names the exit from the builder's room and, after a slash, the return exit: "north" (the return
 * exit is the opposite direction), "in/out", or "down/none" for a one-way exit. */
#pragma once

#include "builder/operations/request.h"

/* Creates a room, with exits to and from the builder's room unless `direction_text` is "none". `name` may have the
 * prefix "ZONE/"; an empty name is generated from `title`. */
bool room_creation_dig_room(BuilderRequest *request, Slice direction_text, Slice name, Slice title);

/* Creates exits between the builder's room and `room`. An existing return exit is kept. */
bool room_creation_link_rooms(BuilderRequest *request, Slice direction_text, Object *room);

/* Replaces the exit in `direction`, and its return exit, with a door. If `key` is not empty, it names the key, and
 * the door is locked. `name` and `brief` may be empty. */
bool room_creation_create_door(BuilderRequest *request, Slice direction, Slice name, Slice brief, Slice key);
