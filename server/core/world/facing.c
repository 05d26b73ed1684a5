#include "core/world/facing.h"

#include <assert.h>

#include "core/world/exits.h"
#include "core/world/property.h"

/* The index in DIRECTIONS of each bearing. */
static const int DIRECTION_INDICES[BEARING_COUNT] = {0, 4, 1, 5, 2, 6, 3, 7};

Bearing bearing_from_direction(Slice direction) {
    const Direction *standard_direction = direction_find(direction);
    for (Bearing bearing = 0; standard_direction && bearing < BEARING_COUNT; bearing++)
        if (standard_direction == &DIRECTIONS[DIRECTION_INDICES[bearing]]) return bearing;
    return NO_BEARING;
}

Slice bearing_get_name(Bearing bearing) {
    assert(bearing >= 0);
    return slice_from_string(DIRECTIONS[DIRECTION_INDICES[bearing % BEARING_COUNT]].name);
}

Bearing facing_get_bearing(const Object *being) {
    Bearing bearing = bearing_from_direction(object_get_text(being, NAME_facing));
    return bearing == NO_BEARING ? 0 : bearing;
}

Slice facing_resolve_direction(const Object *being, Slice word) {
    static const struct {
        const char *word;
        Bearing rotation;
    } RELATIVE_DIRECTIONS[] = {{"forward", 0}, {"forwards", 0}, {"ahead", 0},     {"right", 2},
                               {"back", 4},    {"backward", 4}, {"backwards", 4}, {"left", 6}};
    for (size_t i = 0; i < G_N_ELEMENTS(RELATIVE_DIRECTIONS); i++)
        if (slice_equals_string(word, RELATIVE_DIRECTIONS[i].word))
            return bearing_get_name(facing_get_bearing(being) + RELATIVE_DIRECTIONS[i].rotation);
    return SLICE("");
}

Object *facing_find_exit(const World *world, const Object *being, Slice direction) {
    const Object *room = object_get_room(being->location);
    Object *exit = room_find_exit(world, room, direction);
    if (exit) return exit;
    Slice resolved_direction = facing_resolve_direction(being, direction);
    return resolved_direction.length ? room_find_exit(world, room, resolved_direction) : nullptr;
}

void facing_turn_to_exit(World *world, Object *being, const Object *exit) {
    Value direction = object_get_property(exit, NAME_direction);
    if (!value_equals(direction, property_get_value(object_get_own_property(being, NAME_facing))) &&
        bearing_from_direction(value_as_slice(direction)) != NO_BEARING)
        world_set_property(world, being, NAME_facing, value_retain(direction), being->zone);
}
