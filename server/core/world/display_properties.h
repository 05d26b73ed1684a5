/* Fast reads of the display properties (NAME_FLAG_DISPLAY), which listings and the parser need for every object that
 * they visit. A read searches the object and its direct prototype, and then a cache in the next prototype, so its cost
 * does not grow with the length of the prototype chain. */
#pragma once

#include "base/verify.h"
#include "core/world/world_state.h"

/* The own or inherited display properties of a prototype, indexed by Name - 1. The values are borrowed. */
struct DisplayPropertyCache {
    ValueType types[NAME_pose];
    ValuePayload payloads[NAME_pose];
};

/* The slow path of display_cache_get: builds and returns the cache of `prototype`. */
const DisplayPropertyCache *display_cache_build(const Object *prototype);

/* Asserts that the cache of `prototype` equals its current properties. */
void display_cache_verify(const Object *prototype);

/* Returns the cache of `prototype`, which must have derived objects. On a miss, builds the caches of `prototype` and of
 * all its ancestors. Invalidation propagates only through objects that have a cache, so call this before caching
 * anything that an object inherits from `prototype`. */
static inline const DisplayPropertyCache *display_cache_get(const Object *prototype) {
    const ObjectCaches *caches = prototype->extension->caches;
    if (G_UNLIKELY(!caches || !caches->display_cache)) return display_cache_build(prototype);
    if (VERIFY_CACHES) display_cache_verify(prototype);
    return caches->display_cache;
}

/* Returns the same result as object_get_property, for a `name` with NAME_FLAG_DISPLAY. `object` must not be nullptr. */
static inline Value object_get_display_property(const Object *object, Name name) {
    constexpr int UNCACHED_LEVEL_COUNT = 2;
    for (int level = 0; level < UNCACHED_LEVEL_COUNT; level++) {
        for (uint32_t i = 0; i < object->property_count && object->properties[i].name <= name; i++)
            if (object->properties[i].name == name) return property_get_value(&object->properties[i]);
        object = object->prototype;
        if (!object) return NIL;
    }
    const DisplayPropertyCache *cache = display_cache_get(object);
    return (Value){.type = cache->types[name - 1], .as = cache->payloads[name - 1]};
}

/* For core/world only: invalidates all that is cached from the display properties of `object`, in `object`, its
 * descendants and its location. Call it when a property for which name_affects_display is true changes, and when the
 * prototype changes. */
void display_cache_invalidate(World *world, const Object *object);

/* For core/world only: invalidates the listing of the location of `item`. Call it after `item` arrives and before it
 * leaves. */
void display_cache_invalidate_listing(const Object *item);
