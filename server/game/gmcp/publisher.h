/* Publishes the GMCP packages that mirror game state, such as Char.Vitals and Room.Info. A package is sent to a
 * subscriber when its contents differ from the last message sent to that subscriber. */
#pragma once

#include "game/session/game_state.h"

/* Recomputes which published packages `session` receives, and marks them all as stale. Call it after
 * gmcp_update_subscriptions. */
void gmcp_select_published_packages(Game *game, Session *session);

/* Sends each subscriber the packages that this turn has changed. Call it at the end of a turn, before the world's
 * changes are taken for the commit. The caller can skip it if the game has no subscriber. */
void gmcp_publish_changes(Game *game);

/* Sends Room.Info to `session` immediately, if it has changed. Call it whenever a subscriber enters a room: a
 * mapping client needs every room, and one turn can pass through several. `session` must have a Subscriber. */
void gmcp_publish_room_info(Game *game, Session *session);
