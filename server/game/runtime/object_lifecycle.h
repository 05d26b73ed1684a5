/* Creating and destroying objects, with the `start` and `stop` signals. */
#pragma once

#include "game/session/game_state.h"

/* Creates an object from `definition` in `location`, with all that the definition contains, and starts them. Returns
 * nullptr if that needs more than `max_count` objects; the caller must then roll back. The objects count in the
 * usage of the player `creator`, which may be 0. */
[[nodiscard]] Object *lifecycle_spawn(Game *game, Object *definition, Zone zone, Object *location, int64_t max_count,
                                      ObjectId creator);

/* Raises `start` on each of `created`, innermost first, and then invokes `On` on each, outermost first. If no chain
 * is running, each call is a chain of its own. */
void lifecycle_start_objects(Game *game, const Objects *created);

/* Returns nullptr if `object` may be destroyed, or else a static phrase that gives the reason. */
[[nodiscard]] const char *lifecycle_validate_destroy(const Game *game, Object *object);

/* Raises `stop` on `object` and on all that it contains, and then destroys them. Returns the number of objects. A
 * chain must be running. */
size_t lifecycle_destroy(Game *game, Object *object);

/* Recreates and starts the contents of the definition of `container` that have been destroyed or, if `includes_moved`,
 * moved out. Returns the number of new objects, or -1 if it would exceed `max_count`. A script must be running. */
[[nodiscard]] int64_t lifecycle_restock(Game *game, Object *container, bool includes_moved, int64_t max_count);
