/* The standard directions, and queries on the exits of rooms. Each room caches its exits until World.exits_epoch
 * changes. The functions accept nullptr for `room` and `exit`, unless their comments say otherwise. */
#pragma once

#include "core/world/display_properties.h"

typedef struct {
    const char *name;
    const char *abbreviation;
    const char *opposite;         /* the name of the opposite direction */
    const char *departure_phrase; /* completes "Ann leaves ..." */
    const char *arrival_phrase;   /* completes "Ann arrives from ..." */
} Direction;

constexpr int DIRECTION_COUNT = 12;
extern const Direction DIRECTIONS[DIRECTION_COUNT];

/* Returns the standard direction with the lowercase name or abbreviation `word`, or nullptr. An exit may also use a
 * word that is not a standard direction. */
const Direction *direction_find(Slice word);

/* Returns the next exit of `room`, or nullptr after the last. `*cursor` starts at 0. */
Object *room_get_next_exit(const Object *room, uint32_t *cursor);

typedef struct {
    Object *exit;
    Object *destination;     /* nullptr until exit_find_return_exit is called for `exit`, or if it leads nowhere */
    Object *return_exit;     /* set together with `destination`; nullptr if no exit leads back */
    uint8_t direction_index; /* into DIRECTIONS, or DIRECTION_COUNT if the exit uses another word */
} ExitCacheEntry;

/* Returns the cache entry of the first exit of `room` in `direction`, or nullptr. The entry is valid until
 * World.exits_epoch changes. */
const ExitCacheEntry *room_find_exit_entry(const World *world, const Object *room, const Direction *direction);

/* Returns the first exit of `room` in `direction`, or nullptr. A standard direction may be abbreviated. */
Object *room_find_exit(const World *world, const Object *room, Slice direction);

/* Returns the existing room that `exit` leads to, or nullptr. */
Object *exit_get_destination(const World *world, const Object *exit);

/* Returns an exit of the destination of `exit` that leads back, preferably in the opposite direction, or nullptr. */
Object *exit_find_return_exit(const World *world, const Object *exit);

typedef struct {
    Object *room;
    Object *return_exit; /* the exit of `room` that leads back toward the origin, or nullptr */
    int distance;        /* the number of exits from the origin */
} ReachableRoom;

typedef Array(ReachableRoom) ReachableRooms;

/* Returns up to `max_count` other rooms that are reachable from `origin` through open exits, in breadth-first order.
 * The caller frees the array. */
[[nodiscard]] ReachableRooms room_find_reachable_rooms(const World *world, Object *origin, int64_t max_count);

/* Returns the `direction` property of `exit`, which must not be nullptr. */
static inline Slice exit_get_direction(const Object *exit) {
    return value_as_slice(object_get_display_property(exit, NAME_direction));
}
