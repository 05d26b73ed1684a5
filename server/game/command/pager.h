/* Shows a long reply one screen at a time. Only replies about the game, such as help and mail, are paged, so no
 * output about the world is ever delayed or dropped. */
#pragma once

#include "game/session/game_state.h"

/* If the output of `session` from `start_offset` on is longer than its screen, removes the excess and opens a prompt
 * that shows it. No savepoint may be open. */
void pager_paginate_output(Game *game, Session *session, size_t start_offset);
