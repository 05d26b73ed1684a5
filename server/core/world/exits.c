#include "core/world/exits.h"

#include <assert.h>

/* The exits of one room, cached so that a move reads the properties of only the exit that it uses. */
struct ExitCache {
    uint64_t epoch; /* the cache is valid if this equals World.exits_epoch */
    uint32_t count;
    ExitCacheEntry items[];
};

const Direction DIRECTIONS[DIRECTION_COUNT] = {
    {"north", "n", "south", "north", "the north"},
    {"east", "e", "west", "east", "the east"},
    {"south", "s", "north", "south", "the south"},
    {"west", "w", "east", "west", "the west"},
    {"northeast", "ne", "southwest", "northeast", "the northeast"},
    {"southeast", "se", "northwest", "southeast", "the southeast"},
    {"southwest", "sw", "northeast", "southwest", "the southwest"},
    {"northwest", "nw", "southeast", "northwest", "the northwest"},
    {"up", "u", "down", "upwards", "above"},
    {"down", "d", "up", "downwards", "below"},
    {"in", "in", "out", "for the inside", "inside"},
    {"out", "out", "in", "for the outside", "outside"},
};

const Direction *direction_find(Slice word) {
    if (!word.length) return nullptr;
    for (const Direction *direction = DIRECTIONS; direction < DIRECTIONS + DIRECTION_COUNT; direction++)
        if (word.data[0] == direction->name[0] &&
            (slice_equals_string(word, direction->name) || slice_equals_string(word, direction->abbreviation)))
            return direction;
    return nullptr;
}

Object *room_get_next_exit(const Object *room, uint32_t *cursor) {
    const Objects *parts = &object_get_contents(room)->parts;
    while (*cursor < parts->count) {
        Object *part = parts->items[(*cursor)++];
        if (part->flags & OBJECT_EXIT) return part;
    }
    return nullptr;
}

Object *exit_get_destination(const World *world, const Object *exit) {
    Object *destination =
        exit && exit->flags & OBJECT_EXIT ? world_get_referenced_object(world, exit, NAME_to) : nullptr;
    bool is_placed_room = destination && (destination->flags & (OBJECT_ROOM | OBJECT_DEFINITION)) == OBJECT_ROOM;
    return is_placed_room ? destination : nullptr;
}

static bool are_opposite(const Object *exit, const Object *other) {
    const Direction *direction = direction_find(exit_get_direction(exit));
    return direction && slice_equals_string(exit_get_direction(other), direction->opposite);
}

/* Returns the entry for `exit`, with no destination and no return exit yet. */
static ExitCacheEntry make_entry(Object *exit) {
    const Direction *direction = direction_find(exit_get_direction(exit));
    bool is_standard = direction && slice_equals_string(exit_get_direction(exit), direction->name);
    return (ExitCacheEntry){.exit = exit, .direction_index = is_standard ? direction - DIRECTIONS : DIRECTION_COUNT};
}

/* Fills in the destination and the return exit of `entry`. */
static void resolve_entry(const World *world, ExitCacheEntry *entry) {
    entry->destination = exit_get_destination(world, entry->exit);
    Object *candidate;
    for (uint32_t cursor = 0; (candidate = room_get_next_exit(entry->destination, &cursor));)
        if (exit_get_destination(world, candidate) == entry->exit->location &&
            (!entry->return_exit || are_opposite(entry->exit, candidate)))
            entry->return_exit = candidate;
}

static ExitCache *rebuild_cache(const World *world, const Object *room, Contents *contents) {
    ExitCache *cache = g_realloc(contents->exit_cache, sizeof *cache + contents->parts.count * sizeof(ExitCacheEntry));
    contents->exit_cache = cache;
    *cache = (ExitCache){.epoch = world->exits_epoch};
    Object *exit;
    for (uint32_t cursor = 0; (exit = room_get_next_exit(room, &cursor));)
        cache->items[cache->count++] = make_entry(exit);
    return cache;
}

/* Asserts that `cache` equals what the current exits of `room` give. */
static void verify_cache(const World *world, const Object *room, const ExitCache *cache) {
    uint32_t exit_count = 0;
    Object *exit;
    for (uint32_t cursor = 0; (exit = room_get_next_exit(room, &cursor)); exit_count++) {
        assert(exit_count < cache->count);
        const ExitCacheEntry *entry = &cache->items[exit_count];
        ExitCacheEntry expected = make_entry(exit);
        if (entry->destination) resolve_entry(world, &expected);
        assert(entry->exit == expected.exit && entry->direction_index == expected.direction_index);
        assert(entry->destination == expected.destination && entry->return_exit == expected.return_exit);
    }
    assert(exit_count == cache->count);
}

/* Returns the up-to-date cache of `room`, or nullptr if `room` is nullptr or has never had contents. */
static ExitCache *get_cache(const World *world, const Object *room) {
    Contents *contents = object_get_mutable_contents(room);
    if (!contents) return nullptr;
    ExitCache *cache = contents->exit_cache;
    if (!cache || cache->epoch != world->exits_epoch) return rebuild_cache(world, room, contents);
    if (VERIFY_CACHES) verify_cache(world, room, cache);
    return cache;
}

const ExitCacheEntry *room_find_exit_entry(const World *world, const Object *room, const Direction *direction) {
    const ExitCache *cache = get_cache(world, room);
    for (uint32_t i = 0; cache && i < cache->count; i++)
        if (cache->items[i].direction_index == direction - DIRECTIONS) return &cache->items[i];
    return nullptr;
}

static const ExitCacheEntry *find_nonstandard_entry(const World *world, const Object *room, Slice word) {
    const ExitCache *cache = get_cache(world, room);
    for (uint32_t i = 0; cache && i < cache->count; i++)
        if (cache->items[i].direction_index == DIRECTION_COUNT &&
            slice_equals(exit_get_direction(cache->items[i].exit), word))
            return &cache->items[i];
    return nullptr;
}

Object *room_find_exit(const World *world, const Object *room, Slice direction) {
    const Direction *standard_direction = direction_find(direction);
    const ExitCacheEntry *entry = standard_direction ? room_find_exit_entry(world, room, standard_direction)
                                                     : find_nonstandard_entry(world, room, direction);
    return entry ? entry->exit : nullptr;
}

Object *exit_find_return_exit(const World *world, const Object *exit) {
    ExitCache *cache = exit ? get_cache(world, exit->location) : nullptr;
    for (uint32_t i = 0; cache && i < cache->count; i++) {
        ExitCacheEntry *entry = &cache->items[i];
        if (entry->exit != exit) continue;
        if (!entry->destination) resolve_entry(world, entry);
        return entry->return_exit;
    }
    return nullptr;
}

/* Appends to `rooms` each room behind an open exit of `current` that is neither `origin` nor already in `rooms`. */
static void append_neighbours(const World *world, ReachableRoom current, const Object *origin, int64_t max_count,
                              ReachableRooms *rooms) {
    const Object *exit;
    for (uint32_t cursor = 0; rooms->count < max_count && (exit = room_get_next_exit(current.room, &cursor));) {
        Object *neighbour = object_is_property_true(exit, NAME_closed) ? nullptr : exit_get_destination(world, exit);
        bool is_new = neighbour && neighbour != origin;
        array_each (visited, rooms) is_new = is_new && visited->room != neighbour;
        if (is_new)
            array_push(rooms, (ReachableRoom){.room = neighbour,
                                              .return_exit = exit_find_return_exit(world, exit),
                                              .distance = current.distance + 1});
    }
}

ReachableRooms room_find_reachable_rooms(const World *world, Object *origin, int64_t max_count) {
    ReachableRooms rooms = {};
    append_neighbours(world, (ReachableRoom){.room = origin}, origin, max_count, &rooms);
    for (uint32_t index = 0; index < rooms.count; index++)
        append_neighbours(world, rooms.items[index], origin, max_count, &rooms);
    return rooms;
}
