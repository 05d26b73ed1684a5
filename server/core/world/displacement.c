#include "core/world/displacement.h"

#include "core/world/engine_names.h"
#include "core/world/property.h"
#include "core/world/table.h"

static Displacement get_own_displacement(const Object *object, Zone zone) {
    const Table *zones = object_get_own_table(object, ENGINE_displaced);
    return zones ? (Displacement)value_as_integer(table_get(zones, table_key_from_value(value_from_integer(zone))))
                 : DISPLACEMENT_NONE;
}

Displacement displacement_get(const Object *object, Zone zone) {
    Displacement highest = DISPLACEMENT_NONE;
    for (; object && !(object->flags & OBJECT_ROOM); object = object->location) {
        Displacement own = get_own_displacement(object, zone);
        if (own > highest) highest = own;
    }
    return highest;
}

void displacement_add(World *world, Object *object, Zone zone) {
    if (get_own_displacement(object, zone) != DISPLACEMENT_CURRENT)
        world_set_property_entry(world, object, ENGINE_displaced, value_from_integer(zone),
                                 value_from_integer(DISPLACEMENT_CURRENT), ZONE_NONE);
}

void displacement_remove(World *world, Object *object, Zone zone) {
    if (get_own_displacement(object, zone))
        world_set_property_entry(world, object, ENGINE_displaced, value_from_integer(zone), NIL, ZONE_NONE);
}

void displacement_renew(World *world, Object *object, const Table *zones) {
    for (uint32_t i = 0; i < table_get_count(zones); i++)
        displacement_add(world, object, (Zone)value_as_integer(zones->entries.items[i].key));
}

void displacement_decrement(World *world, Object *object) {
    const Table *zones = object_get_own_table(object, ENGINE_displaced);
    for (uint32_t index = table_get_count(zones); index--;) {
        TableEntry entry = zones->entries.items[index];
        bool is_current = value_as_integer(entry.value) == DISPLACEMENT_CURRENT;
        world_set_property_entry(world, object, ENGINE_displaced, value_retain(entry.key),
                                 is_current ? value_from_integer(DISPLACEMENT_PREVIOUS) : NIL, ZONE_NONE);
    }
}

void displacement_inherit(World *world, Object *object, const Object *container) {
    for (; container && !(container->flags & OBJECT_ROOM); container = container->location) {
        if (displacement_is_visitor(container)) displacement_add(world, object, container->zone);
        const Table *zones = object_get_own_table(container, ENGINE_displaced);
        for (uint32_t i = 0; i < table_get_count(zones); i++)
            if (value_as_integer(zones->entries.items[i].value) == DISPLACEMENT_CURRENT)
                displacement_add(world, object, (Zone)value_as_integer(zones->entries.items[i].key));
    }
}

bool displacement_has_exit_to(const World *world, const Object *room, const Object *destination) {
    array_each (part, &object_get_contents(room)->parts)
        if ((*part)->flags & OBJECT_EXIT && world_get_referenced_object(world, *part, NAME_to) == destination)
            return true;
    return false;
}
