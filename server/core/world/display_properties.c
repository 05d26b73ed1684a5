#include "core/world/display_properties.h"

#include <assert.h>

const DisplayPropertyCache *display_cache_build(const Object *prototype) {
    DisplayPropertyCache *cache = g_new(DisplayPropertyCache, 1);
    for (Name name = 1; name <= NAME_pose; name++) {
        Value value = object_get_display_property(prototype, name);
        cache->types[name - 1] = value.type;
        cache->payloads[name - 1] = value.as;
    }
    if (prototype->prototype) display_cache_get(prototype->prototype);
    object_extension_get_caches(prototype->extension)->display_cache = cache;
    return cache;
}

void display_cache_verify(const Object *prototype) {
    const DisplayPropertyCache *cache = prototype->extension->caches->display_cache;
    for (Name name = 1; name <= NAME_pose; name++) {
        Value expected = object_get_property(prototype, name);
        assert(cache->types[name - 1] == expected.type);
        assert(expected.type == VALUE_NIL || cache->payloads[name - 1].integer == expected.as.integer);
    }
}

void display_cache_invalidate_listing(const Object *item) {
    Contents *contents = object_get_mutable_contents(item->location);
    if (contents && !(item->flags & OBJECT_PLAYER)) g_clear_pointer(&contents->listing, g_free);
}

/* Clears the caches of `object` and its descendants. A derived object has a cache only if its prototype has one, so
 * the recursion stops at an object with none. */
static void invalidate_descendants(const World *world, const Object *object) {
    ObjectExtension *extension = object->extension;
    if (!extension) return;
    extension->name_prefix_filter = 0;
    if (!extension->caches || !extension->caches->display_cache) return;
    g_clear_pointer(&extension->caches->display_cache, g_free);
    for (uint32_t i = 0; i < extension->derived_count; i++) {
        const Object *derived = world_get_object(world, object_extension_get_derived_ids(extension)[i]);
        if (derived && derived->prototype == object) invalidate_descendants(world, derived);
    }
}

void display_cache_invalidate(World *world, const Object *object) {
    display_cache_invalidate_listing(object);
    if (object->extension && object->extension->derived_count) world->display_epoch++;
    invalidate_descendants(world, object);
}
