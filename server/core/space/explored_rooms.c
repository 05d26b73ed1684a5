#include "core/space/explored_rooms.h"

#include "core/world/engine_names.h"
#include "core/world/property.h"

constexpr uint32_t ROOMS_PER_PROPERTY = 64;
constexpr int NUMBER_SHIFT = 32;

/* Returns the room's number, or 0 if it has none. The number is stored above the low 32 bits of the room's id, so
 * that a copy of the room does not share it. */
static uint32_t get_room_number(const Object *room) {
    uint64_t stored = (uint64_t)value_as_integer(property_get_value(object_get_own_property(room, ENGINE_room_number)));
    return (uint32_t)stored == (uint32_t)room->id ? (uint32_t)(stored >> NUMBER_SHIFT) : 0;
}

static uint32_t assign_room_number(World *world, Object *room) {
    Object *root = world_get_object(world, ROOT_OBJECT_ID);
    int64_t number = value_as_integer(object_get_property(root, ENGINE_room_number)) + 1;
    world_set_property(world, root, ENGINE_room_number, value_from_integer(number), ZONE_NONE);
    world_set_property(world, room, ENGINE_room_number, value_from_integer(number << NUMBER_SHIFT | (uint32_t)room->id),
                       ZONE_NONE);
    return (uint32_t)number;
}

static Name get_bitmap_property(World *world, uint32_t number) {
    while (G_UNLIKELY(world->explored_room_properties.count <= number / ROOMS_PER_PROPERTY)) {
        g_autofree char *name = g_strdup_printf(ENGINE_PREFIX "explored:%u", world->explored_room_properties.count);
        array_push(&world->explored_room_properties, name_table_intern(world->names, slice_from_string(name)));
    }
    return world->explored_room_properties.items[number / ROOMS_PER_PROPERTY];
}

static uint64_t get_bitmap_word(const Object *player, Name property) {
    return (uint64_t)value_as_integer(property_get_value(object_get_own_property(player, property)));
}

static uint64_t get_room_bit(uint32_t number) { return UINT64_C(1) << number % ROOMS_PER_PROPERTY; }

void explored_rooms_add(World *world, Object *player, Object *room) {
    uint32_t number = get_room_number(room);
    if (!number) number = assign_room_number(world, room);
    Name property = get_bitmap_property(world, number);
    uint64_t bits = get_bitmap_word(player, property);
    if (!(bits & get_room_bit(number)))
        world_set_property(world, player, property, value_from_integer((int64_t)(bits | get_room_bit(number))),
                           ZONE_NONE);
}

bool explored_rooms_contains(World *world, const Object *player, const Object *room) {
    uint32_t number = get_room_number(room);
    return number && get_bitmap_word(player, get_bitmap_property(world, number)) & get_room_bit(number);
}
