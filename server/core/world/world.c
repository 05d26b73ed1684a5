#include "core/world/world.h"

#include "core/world/engine_names.h"
#include "core/world/patches.h"

#define KNOWN_NAME_TEXT(name, flags) #name,
#define ENGINE_NAME_TEXT(name) (ENGINE_PREFIX #name),

World *world_new() {
    static const char *const PREDEFINED_NAMES[] = {KNOWN_NAMES(KNOWN_NAME_TEXT) ENGINE_NAMES(ENGINE_NAME_TEXT)};
    World *world = g_new0(World, 1);
    world->allocator = slab_allocator_new();
    world->names = name_table_new(PREDEFINED_NAMES, G_N_ELEMENTS(PREDEFINED_NAMES));
    world->player_usage = g_hash_table_new(nullptr, nullptr);
    world->hook_names = g_hash_table_new(nullptr, nullptr);
    world->owners_by_property = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_hash_table_destroy);
    world->definitions_by_location =
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_hash_table_destroy);
    world->template_cache = g_new0(Template *, TEMPLATE_CACHE_SLOT_COUNT);
    world->script_epoch = 1;
    world->next_id = ROOT_OBJECT_ID;
    return world;
}

void world_free(World *world) {
    patches_clear(world);
    for (Object *object = world_get_next_object(world, nullptr), *next; object; object = next) {
        next = world_get_next_object(world, object);
        world_deallocate_object(world, object);
    }
    slab_allocator_close(world->allocator);
    array_free(&world->page_directories);
    array_free(&world->undo.entries);
    array_free(&world->zone_usage);
    array_free(&world->pending_free_ids);
    array_free(&world->physics_dirty_ids);
    array_free(&world->explored_room_properties);
    array_free(&world->dirty_object_ids);
    array_free(&world->dirty_properties);
    g_hash_table_destroy(world->player_usage);
    g_hash_table_destroy(world->hook_names);
    g_hash_table_destroy(world->owners_by_property);
    g_hash_table_destroy(world->definitions_by_location);
    for (size_t i = 0; i < TEMPLATE_CACHE_SLOT_COUNT; i++) g_free(world->template_cache[i]);
    g_free(world->template_cache);
    name_table_free(world->names);
    g_free(world);
}
