/* The World struct, which holds all game state except timers, and its table from ids to objects. The fields are public
 * for reading; only core/world writes them, unless a field's comment says otherwise. No function in this header writes
 * to the undo log. */
#pragma once

#include "core/world/object.h"
#include "core/world/undo.h"

typedef struct Template Template;
typedef struct SpatialFormatter SpatialFormatter;

/* The resources that a zone uses, which its quotas limit. */
typedef struct {
    Object *zone_object;  /* the object that represents the zone, or nullptr */
    int64_t object_count; /* existing objects, excluding definitions and `zone_object` */
    int64_t used_bytes;   /* of the properties and timers that are charged to the zone */
    int64_t name_bytes;   /* of the property names that the zone's scripts have interned since boot */
} ZoneUsage;

/* A conservative set of zones: zones that are equal modulo 64 share a bit, so a test can give a false positive. */
typedef uint64_t ZoneMask;
constexpr ZoneMask ALL_ZONES_MASK = UINT64_MAX;
static inline ZoneMask zone_mask_from_zone(Zone zone) { return (ZoneMask)1 << zone % 64; }

/* The object table is a radix tree of directories and pages. Ids are never reused, so empty nodes are freed. */
constexpr int OBJECTS_PER_PAGE = 256;
constexpr int PAGES_PER_DIRECTORY = 4096;
constexpr int OBJECTS_PER_DIRECTORY = PAGES_PER_DIRECTORY * OBJECTS_PER_PAGE;

typedef struct {
    ZoneMask zones; /* of every object that has ever existed in this page */
    Object *objects[OBJECTS_PER_PAGE];
    int object_count; /* non-null `objects` */
} ObjectPage;

typedef struct {
    ObjectPage *pages[PAGES_PER_DIRECTORY];
    int page_count; /* non-null `pages` */
} PageDirectory;

typedef struct {
    ObjectId object;
    Name name;
} PropertyAddress;

/* An entry of a large table that is saved as a row of its own; see patches.h. */
typedef struct {
    PropertyAddress address; /* the property that holds the root table */
    uint32_t number;         /* the order in which the patches of that property are applied, from 0 */
    Zone quota_zone;         /* set only during a restore */
    Table *table;            /* a reference to the table that contains the entry; nullptr during a restore */
    Value key;               /* the entry's key; during a restore, the whole packed patch as text */
} TablePatch;

typedef Array(TablePatch) TablePatches;

constexpr int TEMPLATE_CACHE_SLOT_COUNT = 509;

typedef struct {
    NameTable *names;
    UndoLog undo;
    /* Indexed by id / OBJECTS_PER_DIRECTORY; nullptr where a directory is empty. */
    Array(PageDirectory *) page_directories;
    ObjectId next_id;            /* of the next object to be created */
    int64_t last_arrival;        /* the sequence number of the latest move */
    Array(ZoneUsage) zone_usage; /* indexed by Zone; access it through world_get_zone_usage */
    GHashTable *player_usage;    /* access it through player_usage.h */

    /* Cache invalidation */
    uint32_t script_epoch;      /* incremented when any object's inherited scripts may have changed */
    uint32_t display_epoch;     /* incremented when any object's inherited display properties may have changed */
    uint64_t script_edit_count; /* incremented when any object's own or inherited scripts change */
    GHashTable *hook_names;     /* the set of the Names of all hooks that have ever had a script */
    uint32_t hook_count;        /* the size of `hook_names` */
    uint64_t exits_epoch;       /* incremented when any exit's room, direction or destination may have changed */

    /* Indexes; see property_index.h */

    /* From the Name of a message script or a group to the set of Objects that own that property. */
    GHashTable *owners_by_property;
    /* From an object's id to the set of the ids of the definitions whose ENGINE_home is that object. */
    GHashTable *definitions_by_location;

    ObjectIds pending_free_ids; /* destroyed objects that world_collect_garbage will try to free */

    /* The pending change set */
    ObjectIds dirty_object_ids;
    Array(PropertyAddress) dirty_properties;
    TablePatches pending_patches;  /* to be saved; during a restore, to be applied */
    TablePatches obsolete_patches; /* to be deleted */

    bool has_sized_rooms; /* some room has or had a `size` */
    /* The rooms, exits and definitions whose bodies may have to move; game/runtime empties the array. */
    ObjectIds physics_dirty_ids;
    Array(Name)
        explored_room_properties; /* filled by core/space: the properties that record a player's explored rooms */
    Template **template_cache;    /* TEMPLATE_CACHE_SLOT_COUNT slots, which core/text/message_template.c fills */
    SlabAllocator *allocator;
    const SpatialFormatter *spatial_formatter; /* set once by the engine; see core/text/render.h */
} World;

/* Returns the string of `name`, which is NUL-terminated and valid until `world` is freed. */
static inline Slice world_get_name_string(const World *world, Name name) {
    return name_table_get_string(world->names, name);
}

/* Returns a text value with a copy of `bytes`, from the slab allocator. Prefer it to value_new_text for text that is
 * likely to be long-lived. The caller owns the result. */
[[nodiscard]] static inline Value world_new_text(World *world, Slice bytes) {
    return value_from_shared_string(shared_string_new_in_slab(world->allocator, bytes));
}

/* Returns the object with `id`, which may be destroyed, or nullptr if it has been collected or never existed. */
static inline Object *world_get_object(const World *world, ObjectId id) {
    const PageDirectory *directory = id / OBJECTS_PER_DIRECTORY < world->page_directories.count
                                         ? world->page_directories.items[id / OBJECTS_PER_DIRECTORY]
                                         : nullptr;
    const ObjectPage *page = directory ? directory->pages[id / OBJECTS_PER_PAGE % PAGES_PER_DIRECTORY] : nullptr;
    return page ? page->objects[id % OBJECTS_PER_PAGE] : nullptr;
}

/* Returns the object that `value` refers to, which may be destroyed. Returns nullptr if `value` has another type or the
 * object has been collected. */
static inline Object *world_resolve_object(const World *world, Value value) {
    return value.type == VALUE_OBJECT ? world_get_object(world, (ObjectId)value.as.integer) : nullptr;
}

/* Returns the object that the own or inherited property `name` of `object` refers to, or nullptr unless that exists. */
static inline Object *world_get_referenced_object(const World *world, const Object *object, Name name) {
    Object *target = world_resolve_object(world, object_get_property(object, name));
    return object_exists(target) ? target : nullptr;
}

/* Returns the object with the lowest id above that of `object`, or the first object if `object` is nullptr. Returns
 * nullptr at the end. Destroyed objects are included. */
Object *world_get_next_object(const World *world, const Object *object);

/* Iterates as world_get_next_object does, but skips pages with no object in `zones`. The caller must still check the
 * zone of each result. */
Object *world_get_next_object_in_zones(const World *world, ZoneMask zones, const Object *object);

/* Returns the extension of `object`, and allocates it if there is none. */
ObjectExtension *world_get_extension(World *world, Object *object);

/* Returns the usage of `zone`. The result is valid until a call with a higher zone. */
static inline ZoneUsage *world_get_zone_usage(World *world, Zone zone) {
    while (G_UNLIKELY(world->zone_usage.count <= zone)) array_push(&world->zone_usage, (ZoneUsage){});
    return &world->zone_usage.items[zone];
}

/* Keeps the object with `id` readable after its destruction, until a matching world_unpin_object. Both functions do
 * nothing if there is no such object. */
void world_pin_object(World *world, ObjectId id);
void world_unpin_object(World *world, ObjectId id);

/* The following functions are for core/world only. */

/* Adds a zeroed object with the unused `id` to the object table, and returns it. */
Object *world_allocate_object(World *world, ObjectId id);

/* Removes `object` from the object table and frees it, with its properties and its extension. Updates no index. */
void world_deallocate_object(World *world, Object *object);

/* Accounts for `object` in the usage of its zone. `delta` is 1 when it starts to exist and -1 when it stops. */
void world_account_for_object(World *world, Object *object, int delta);

/* Resizes the array of derived ids in `extension` to `count`, preserving the ids that fit. */
void world_resize_derived_ids(World *world, ObjectExtension *extension, uint32_t count);
