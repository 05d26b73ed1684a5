#include "core/world/world_state.h"

#include <assert.h>

void world_resize_derived_ids(World *world, ObjectExtension *extension, uint32_t count) {
    uint32_t array_count = extension->derived_count > 1 ? extension->derived_count : 0;
    ObjectId first_id = count ? *object_extension_get_derived_ids(extension) : 0;
    extension->derived_ids =
        slab_allocator_resize_array(world->allocator, array_count ? extension->derived_ids : nullptr, sizeof first_id,
                                    array_count, count > 1 ? count : 0);
    extension->derived_count = count;
    *object_extension_get_derived_ids(extension) = first_id;
}

static void free_extension(World *world, ObjectExtension *extension) {
    Contents *contents = extension->contents;
    if (contents) {
        array_free(&contents->parts);
        array_free(&contents->players);
        array_free(&contents->listeners);
        g_free(contents->listing);
        g_free(contents->exit_cache);
        slab_allocator_free_block(contents, sizeof *contents);
    }
    if (extension->caches) {
        array_free(&extension->caches->hooks);
        g_free(extension->caches->display_cache);
        g_free(extension->caches);
    }
    world_resize_derived_ids(world, extension, 0);
    slab_allocator_free_block(extension, sizeof *extension);
}

static void free_object(World *world, Object *object) {
    for (uint32_t i = 0; i < object->property_count; i++) value_release(property_get_value(&object->properties[i]));
    slab_allocator_resize_array(world->allocator, object->properties, sizeof *object->properties,
                                object->property_count, 0);
    if (object->extension) free_extension(world, object->extension);
    slab_allocator_free_block(object, sizeof *object);
}

static void remove_from_object_table(World *world, const Object *object) {
    PageDirectory **directory = &world->page_directories.items[object->id / OBJECTS_PER_DIRECTORY];
    ObjectPage **page = &(*directory)->pages[object->id / OBJECTS_PER_PAGE % PAGES_PER_DIRECTORY];
    (*page)->objects[object->id % OBJECTS_PER_PAGE] = nullptr;
    if (--(*page)->object_count) return;
    g_clear_pointer(page, g_free);
    if (!--(*directory)->page_count) g_clear_pointer(directory, g_free);
}

void world_deallocate_object(World *world, Object *object) {
    remove_from_object_table(world, object);
    free_object(world, object);
}

Object *world_get_next_object_in_zones(const World *world, ZoneMask zones, const Object *object) {
    for (ObjectId id = object ? object->id + 1 : 0; id / OBJECTS_PER_DIRECTORY < world->page_directories.count; id++) {
        const PageDirectory *directory = world->page_directories.items[id / OBJECTS_PER_DIRECTORY];
        const ObjectPage *page = directory ? directory->pages[id / OBJECTS_PER_PAGE % PAGES_PER_DIRECTORY] : nullptr;
        if (!page || (zones != ALL_ZONES_MASK && !(page->zones & zones)))
            id |= (directory ? OBJECTS_PER_PAGE : OBJECTS_PER_DIRECTORY) - 1; /* skip to the last id of this node */
        else if (page->objects[id % OBJECTS_PER_PAGE])
            return page->objects[id % OBJECTS_PER_PAGE];
    }
    return nullptr;
}

Object *world_get_next_object(const World *world, const Object *object) {
    return world_get_next_object_in_zones(world, ALL_ZONES_MASK, object);
}

ObjectExtension *world_get_extension(World *world, Object *object) {
    if (!object->extension) object->extension = slab_allocator_allocate_struct(world->allocator, ObjectExtension, 0);
    return object->extension;
}

void world_account_for_object(World *world, Object *object, int delta) {
    assert(delta == 1 || delta == -1);
    ZoneUsage *usage = world_get_zone_usage(world, object->zone);
    world->page_directories.items[object->id / OBJECTS_PER_DIRECTORY]
        ->pages[object->id / OBJECTS_PER_PAGE % PAGES_PER_DIRECTORY]
        ->zones |= zone_mask_from_zone(object->zone);
    if (object->flags & OBJECT_ROOM) world->exits_epoch++;
    if (object->flags & OBJECT_ZONE)
        usage->zone_object = delta > 0 ? object : nullptr;
    else if (!(object->flags & OBJECT_DEFINITION))
        usage->object_count += delta;
}

Object *world_allocate_object(World *world, ObjectId id) {
    while (world->page_directories.count <= id / OBJECTS_PER_DIRECTORY) array_push(&world->page_directories, nullptr);
    PageDirectory **directory = &world->page_directories.items[id / OBJECTS_PER_DIRECTORY];
    if (!*directory) *directory = g_new0(PageDirectory, 1);
    ObjectPage **page = &(*directory)->pages[id / OBJECTS_PER_PAGE % PAGES_PER_DIRECTORY];
    if (!*page) {
        *page = g_new0(ObjectPage, 1);
        (*directory)->page_count++;
    }
    (*page)->object_count++;
    Object **slot = &(*page)->objects[id % OBJECTS_PER_PAGE];
    assert(!*slot);
    *slot = slab_allocator_allocate_struct(world->allocator, Object, .id = id);
    return *slot;
}

void world_pin_object(World *world, ObjectId id) {
    Object *object = world_get_object(world, id);
    if (object) world_get_extension(world, object)->pin_count++;
}

void world_unpin_object(World *world, ObjectId id) {
    Object *object = world_get_object(world, id);
    if (object && !--object->extension->pin_count && !object_exists(object)) array_push(&world->pending_free_ids, id);
}
