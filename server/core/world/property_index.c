#include "core/world/property_index.h"

#include "core/world/engine_names.h"
#include "core/world/inheritance.h"

static bool is_indexed(Slice name) {
    return slice_starts_with(name, SLICE("lua:message:")) || slice_starts_with(name, SLICE(GROUP_PREFIX));
}

/* Adds `member` to the set that `sets` has for `key`, or removes it. */
static void update_membership(GHashTable *sets, gsize key, gpointer member, bool is_member) {
    GHashTable *set = g_hash_table_lookup(sets, GSIZE_TO_POINTER(key));
    if (!set) {
        set = g_hash_table_new(nullptr, nullptr);
        g_hash_table_insert(sets, GSIZE_TO_POINTER(key), set);
    }
    if (is_member)
        g_hash_table_add(set, member);
    else
        g_hash_table_remove(set, member);
}

void property_index_update_owner(World *world, Object *object, Name name, bool is_owned) {
    if (is_indexed(world_get_name_string(world, name)))
        update_membership(world->owners_by_property, name, object, is_owned);
}

void property_index_update_location(World *world, const Object *object, Value old_location, Value new_location) {
    GHashTable *sets = world->definitions_by_location;
    gpointer member = GSIZE_TO_POINTER(object->id);
    if (old_location.type == VALUE_OBJECT) update_membership(sets, (gsize)old_location.as.integer, member, false);
    if (new_location.type == VALUE_OBJECT) update_membership(sets, (gsize)new_location.as.integer, member, true);
}

ObjectIds world_find_objects_with_property(const World *world, Name name) {
    ObjectIds ids = {};
    GHashTable *owners = g_hash_table_lookup(world->owners_by_property, GUINT_TO_POINTER(name));
    if (!owners) return ids;
    GHashTableIter iterator;
    gpointer owner;
    for (g_hash_table_iter_init(&iterator, owners); g_hash_table_iter_next(&iterator, &owner, nullptr);)
        world_append_descendants(world, owner, name, &ids);
    object_ids_sort(&ids);
    return ids;
}

ObjectIds world_find_definitions_by_location(const World *world, const Object *location) {
    ObjectIds ids = {};
    GHashTable *definition_ids = g_hash_table_lookup(world->definitions_by_location, GSIZE_TO_POINTER(location->id));
    if (!definition_ids) return ids;
    GHashTableIter iterator;
    gpointer id;
    for (g_hash_table_iter_init(&iterator, definition_ids); g_hash_table_iter_next(&iterator, &id, nullptr);)
        if (object_exists(world_get_object(world, GPOINTER_TO_SIZE(id)))) array_push(&ids, GPOINTER_TO_SIZE(id));
    object_ids_sort(&ids);
    return ids;
}
