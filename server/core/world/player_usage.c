#include "core/world/player_usage.h"

#include "core/world/engine_names.h"

static gpointer make_usage_key(ObjectId player, Zone zone, PlayerResource resource) {
    return GSIZE_TO_POINTER((player << (CHAR_BIT * sizeof zone) | zone) * PLAYER_RESOURCE_COUNT + resource);
}

int64_t player_usage_get_count(const World *world, ObjectId player, Zone zone, PlayerResource resource) {
    return GPOINTER_TO_INT(g_hash_table_lookup(world->player_usage, make_usage_key(player, zone, resource)));
}

void player_usage_add(World *world, ObjectId player, Zone zone, PlayerResource resource, int delta) {
    if (!player) return;
    gpointer key = make_usage_key(player, zone, resource);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(world->player_usage, key)) + delta;
    if (count)
        g_hash_table_insert(world->player_usage, key, GINT_TO_POINTER(count));
    else
        g_hash_table_remove(world->player_usage, key);
}

void player_usage_add_object(World *world, const Object *object, int delta) {
    Value creator = property_get_value(object_get_own_property(object, ENGINE_creator));
    player_usage_add(world, (ObjectId)value_as_integer(creator), object->zone, PLAYER_RESOURCE_OBJECTS, delta);
}
