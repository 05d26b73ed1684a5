/* Writes the GMCP packages that describe a player and the player's room. They reveal no more than `look` does. */
#pragma once

#include "game/session/game_state.h"

/* The limit on how many contents of a room or a character are examined for a package. */
constexpr int MAX_SCANNED_OBJECT_COUNT = 400;

/* Appends the JSON of one package to `output`. The character of `session` must be in a room. */
typedef void PackageWriter(Game *game, const Session *session, Buffer *output);

PackageWriter gmcp_write_char_name;   /* Char.Name: the account's name */
PackageWriter gmcp_write_char_vitals; /* Char.Vitals: the values that the character's `vitals` property selects */
PackageWriter gmcp_write_room_info;   /* Room.Info: the room's id, title, zone and exits */
PackageWriter gmcp_write_scene;       /* Belfry.Scene: the room's visible exits and contents */
PackageWriter gmcp_write_carried;     /* Belfry.Carried: the character's inventory */
PackageWriter gmcp_write_account;     /* Belfry.Account: the character's id, and whether the account can build */
PackageWriter gmcp_write_words;       /* Belfry.Words: the words of the verbs that work everywhere */

/* Appends the title of `room` to `title`, or the tuning value Light.DarkTitle if the room is dark. */
void gmcp_format_room_title(const Game *game, const Object *room, Buffer *title);
