#include "core/catalog/catalog.h"

#include <assert.h>

#include "base/suggest.h"
#include "core/catalog/overrides.h"
#include "core/text/words.h"
#include "core/world/inheritance.h"
#include "core/world/lifecycle.h"
#include "core/world/object_set.h"
#include "core/world/property.h"
#include "core/world/property_index.h"

/* The pseudo-zone under which shared definitions, which any zone can instantiate, are also indexed. */
constexpr unsigned ANY_ZONE = UINT16_MAX + 1;

/* The value type of Catalog.by_name: the definitions that have one name in one zone. */
typedef struct {
    Objects definitions; /* oldest first */
    char key[];          /* from build_lookup_key */
} NameEntry;

static void free_name_entry(gpointer entry) {
    array_free(&((NameEntry *)entry)->definitions);
    g_free(entry);
}

static int compare_keys(gconstpointer a, gconstpointer b) { return strcmp(a, b); }

static const char *get_path(const Object *definition) { return object_get_text(definition, NAME_path).data; }
static guint hash_path(gconstpointer definition) { return g_str_hash(get_path(definition)); }
static gboolean has_same_path(gconstpointer a, gconstpointer b) { return !strcmp(get_path(a), get_path(b)); }

Catalog *catalog_new(World *world) {
    Catalog *catalog = g_new0(Catalog, 1);
    catalog->world = world;
    catalog->by_path = g_hash_table_new(hash_path, has_same_path);
    catalog->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, free_name_entry);
    catalog->sorted_names = g_tree_new(compare_keys);
    for (Object *object = nullptr; (object = world_get_next_object(world, object));) {
        if (!(object->flags & OBJECT_DEFINITION) || !object_exists(object)) continue;
        if (definition_is_live_built(object))
            overrides_apply(world, object);
        else
            array_push(&catalog->unowned_definitions, object);
        if (!definition_is_removed(object)) catalog_add_definition(catalog, object);
    }
    return catalog;
}

void catalog_free(Catalog *catalog) {
    if (!catalog) return;
    verb_table_clear(&catalog->verbs);
    input_registry_clear(&catalog->inputs);
    if (catalog->tuning_groups) table_free(catalog->tuning_groups);
    g_clear_pointer(&catalog->sources, g_hash_table_destroy);
    array_free(&catalog->unowned_definitions);
    g_tree_destroy(catalog->sorted_names);
    g_hash_table_destroy(catalog->by_path);
    g_hash_table_destroy(catalog->by_name);
    g_free(catalog);
}

static bool is_path(Slice name) { return memchr(name.data, '/', name.length) != nullptr; }

/* Appends the key of `name` to `key`, and returns it as a string. The key of a path is the case-folded path. The key
 * of a name is the digits of `zone`, least significant first, then a colon and the case-folded name. */
static const char *build_lookup_key(Buffer *key, unsigned zone, Slice name) {
    for (unsigned remaining_digits = zone; remaining_digits && !is_path(name); remaining_digits /= 10)
        buffer_append_byte(key, '0' + (int)(remaining_digits % 10));
    if (!is_path(name)) buffer_append_byte(key, ':');
    words_append_folded(key, name);
    return buffer_get_string(key);
}

guint catalog_hash_name(Zone zone, Slice name) {
    g_auto(Buffer) key = {};
    return g_str_hash(build_lookup_key(&key, zone, slice_trim(name)));
}

static const char *find_last_component(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : nullptr;
}

Slice catalog_get_definition_name(const Object *definition) {
    const char *name = find_last_component(get_path(definition));
    return slice_from_string(name ? name : "");
}

/* Returns the index that `definition` has, or would have, in `definitions`, which is sorted by id. */
static uint32_t find_insertion_index(const Objects *definitions, const Object *definition) {
    uint32_t low = 0, high = definitions->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (definitions->items[middle]->id < definition->id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds `definition` to the name index of `zone`, or removes it. Returns whether the index changed. */
static bool set_indexed_by_name(Catalog *catalog, Object *definition, unsigned zone, bool is_indexed) {
    g_auto(Buffer) key = {};
    NameEntry *entry =
        g_hash_table_lookup(catalog->by_name, build_lookup_key(&key, zone, catalog_get_definition_name(definition)));
    if (!catalog_get_definition_name(definition).length || (!entry && !is_indexed)) return false;
    if (!entry) {
        entry = g_malloc0(sizeof *entry + key.length + 1);
        memcpy(entry->key, key.data, key.length);
        g_hash_table_insert(catalog->by_name, entry->key, entry);
        g_tree_insert(catalog->sorted_names, entry->key, entry);
    }
    Objects *definitions = &entry->definitions;
    uint32_t index = find_insertion_index(definitions, definition);
    if (is_indexed == (index < definitions->count && definitions->items[index] == definition)) return false;
    if (is_indexed)
        array_insert(definitions, index, definition);
    else
        array_remove(definitions, index);
    if (!definitions->count) {
        g_tree_remove(catalog->sorted_names, key.data);
        g_hash_table_remove(catalog->by_name, key.data);
    }
    return true;
}

static void set_indexed(Catalog *catalog, Object *definition, bool is_indexed) {
    set_indexed_by_name(catalog, definition, definition->zone, is_indexed);
    if (is_indexed)
        g_hash_table_add(catalog->by_path, definition);
    else
        g_hash_table_remove(catalog->by_path, definition);
}

static void revert_set_indexed(const UndoEntry *undo) { set_indexed(undo->owner, undo->subject, undo->number); }
static void revert_set_shared(const UndoEntry *undo) {
    set_indexed_by_name(undo->owner, undo->subject, ANY_ZONE, undo->number);
}

void catalog_add_definition(Catalog *catalog, Object *definition) {
    assert(definition->flags & OBJECT_DEFINITION);
    set_indexed(catalog, definition, true);
    undo_log_record(
        &catalog->world->undo,
        (UndoEntry){.revert = revert_set_indexed, .owner = catalog, .subject = definition, .number = false});
}

void catalog_remove_definition(Catalog *catalog, Object *definition) {
    const Object *indexed_definition = g_hash_table_lookup(catalog->by_path, definition);
    if (!indexed_definition || indexed_definition != definition) return;
    catalog_set_shared(catalog, definition, false);
    set_indexed(catalog, definition, false);
    undo_log_record(&catalog->world->undo,
                    (UndoEntry){.revert = revert_set_indexed, .owner = catalog, .subject = definition, .number = true});
}

void catalog_set_shared(Catalog *catalog, Object *definition, bool is_shared) {
    if (set_indexed_by_name(catalog, definition, ANY_ZONE, is_shared))
        undo_log_record(
            &catalog->world->undo,
            (UndoEntry){.revert = revert_set_shared, .owner = catalog, .subject = definition, .number = !is_shared});
}

Object *catalog_find_by_path(const Catalog *catalog, const char *path) {
    return object_set_find(catalog->by_path, NAME_path, slice_from_string(path));
}

static Objects find_by_name(const Catalog *catalog, unsigned zone, Slice name) {
    g_auto(Buffer) key = {};
    const NameEntry *entry = g_hash_table_lookup(catalog->by_name, build_lookup_key(&key, zone, name));
    return entry ? entry->definitions : (Objects){};
}

/* The result is borrowed, so the definition at a path is returned as a one-item range of its NameEntry. */
static Objects find_by_name_or_path(const Catalog *catalog, unsigned zone, Slice name) {
    if (!is_path(name)) return find_by_name(catalog, zone, name);
    g_auto(Buffer) path = {};
    const Object *definition = catalog_find_by_path(catalog, build_lookup_key(&path, zone, name));
    if (!definition) return (Objects){};
    Objects same_name_definitions = find_by_name(catalog, definition->zone, catalog_get_definition_name(definition));
    if (!same_name_definitions.count) return (Objects){};
    return (Objects){.items = same_name_definitions.items + find_insertion_index(&same_name_definitions, definition),
                     .count = 1};
}

Objects catalog_find_definitions(const Catalog *catalog, Zone zone, Slice name) {
    return find_by_name_or_path(catalog, zone, slice_trim(name));
}

Object *catalog_find_kind(const Catalog *catalog, Slice name) {
    g_auto(Buffer) path = {};
    buffer_append_string(&path, KIND_PATH_PREFIX);
    words_append_folded(&path, name);
    return catalog_find_by_path(catalog, buffer_get_string(&path));
}

typedef struct {
    const Catalog *catalog;
    Zone zone; /* of the wire */
    TargetSearchOptions options;
    ObjectIds found;
} TargetCollector;

/* Collects the instances of `definitions`, which were found in the name index of `index_zone`. */
static void collect_instances(TargetCollector *collector, Objects definitions, unsigned index_zone,
                              bool accepts_any_zone) {
    ObjectIds *found = &collector->found;
    for (uint32_t i = 0; i < definitions.count && found->count < collector->options.max_count; i++) {
        const Object *definition = definitions.items[i];
        if (index_zone == ANY_ZONE && definition->zone == collector->zone) continue;
        uint32_t previous_count = found->count, cursor = 0;
        while (found->count < collector->options.max_count) {
            const Object *derived = world_get_next_derived_object(collector->catalog->world, definition, &cursor);
            if (!derived) break;
            if (!(derived->flags & OBJECT_DEFINITION) && (accepts_any_zone || derived->zone == collector->zone))
                array_push(found, derived->id);
        }
        if (found->count == previous_count && collector->options.includes_definitions)
            array_push(found, definition->id);
    }
}

static void collect_matching_targets(TargetCollector *collector, unsigned zone, Slice target) {
    if (!slice_ends_with(target, SLICE("*"))) {
        collect_instances(collector, find_by_name_or_path(collector->catalog, zone, target), zone, is_path(target));
        return;
    }
    g_auto(Buffer) key = {};
    const char *prefix = build_lookup_key(&key, zone, (Slice){target.data, target.length - 1});
    for (GTreeNode *node = g_tree_lower_bound(collector->catalog->sorted_names, prefix);
         node && collector->found.count < collector->options.max_count &&
         g_str_has_prefix(g_tree_node_key(node), prefix);
         node = g_tree_node_next(node))
        collect_instances(collector, ((NameEntry *)g_tree_node_value(node))->definitions, zone, false);
}

static ObjectIds find_group_members(const World *world, Zone zone, Slice group) {
    g_auto(Buffer) property = {};
    buffer_append_string(&property, GROUP_PREFIX);
    buffer_append(&property, group);
    ObjectIds members =
        world_find_objects_with_property(world, name_table_find(world->names, buffer_get_slice(&property)));
    uint32_t kept_count = 0;
    array_each (id, &members)
        if (world_get_object(world, *id)->zone == zone) members.items[kept_count++] = *id;
    members.count = kept_count;
    return members;
}

ObjectIds catalog_find_targets(const Catalog *catalog, Zone zone, Slice target, TargetSearchOptions options) {
    if (slice_starts_with(target, SLICE("@"))) return find_group_members(catalog->world, zone, slice_skip(target, 1));
    TargetCollector collector = {.catalog = catalog, .zone = zone, .options = options};
    collect_matching_targets(&collector, zone, target);
    if (!is_path(target) && zone) collect_matching_targets(&collector, ANY_ZONE, target);
    object_ids_sort(&collector.found);
    return collector.found;
}

Object *catalog_find_oldest_instance(const Catalog *catalog, Zone zone, Slice name) {
    Objects definitions = catalog_find_definitions(catalog, zone, name);
    Object *oldest = nullptr;
    array_each (definition, &definitions) {
        uint32_t cursor = 0;
        Object *derived;
        do derived = world_get_next_derived_object(catalog->world, *definition, &cursor);
        while (derived && derived->flags & OBJECT_DEFINITION);
        if (derived && (!oldest || derived->id < oldest->id)) oldest = derived;
    }
    return oldest;
}

/* Returns the alphabetically first path of a definition called `name` outside `zone`, or nullptr. */
static const char *find_path_in_other_zone(const Catalog *catalog, Zone zone, Slice name) {
    const char *first_path = nullptr;
    for (unsigned other_zone = 0; other_zone < catalog->world->zone_usage.count; other_zone++) {
        Objects definitions = other_zone == zone ? (Objects){} : find_by_name_or_path(catalog, other_zone, name);
        array_each (definition, &definitions) {
            const char *path = get_path(*definition);
            if (!first_path || strcmp(path, first_path) < 0) first_path = path;
        }
    }
    return first_path;
}

static void add_zone_name_candidates(const Catalog *catalog, Zone zone, Suggestion *suggestion) {
    g_auto(Buffer) key = {};
    const char *prefix = build_lookup_key(&key, zone, SLICE(""));
    for (GTreeNode *node = g_tree_lower_bound(catalog->sorted_names, prefix);
         node && g_str_has_prefix(g_tree_node_key(node), prefix); node = g_tree_node_next(node))
        array_each (definition, &((NameEntry *)g_tree_node_value(node))->definitions)
            suggestion_add_candidate(suggestion, is_path(suggestion->input) ? object_get_text(*definition, NAME_path)
                                                                            : catalog_get_definition_name(*definition));
}

void catalog_suggest_name(const Catalog *catalog, Zone zone, Slice name, Buffer *out) {
    Suggestion suggestion = {.input = name};
    Suggestion zone_suggestion = {.input = slice_pop_token(&(Slice){name.data, name.length}, '/')};
    array_each (usage, &catalog->world->zone_usage)
        if (usage->zone_object && is_path(name))
            suggestion_add_candidate(&zone_suggestion, object_get_text(usage->zone_object, NAME_name));
    Slice zone_name = zone_suggestion.best_match;
    Zone searched_zone = zone_name.length ? catalog_find_zone(catalog->world, zone_name) : zone;
    const char *other_zone_path = is_path(name) ? nullptr : find_path_in_other_zone(catalog, zone, name);
    if (other_zone_path)
        suggestion.best_match = slice_from_string(other_zone_path);
    else
        add_zone_name_candidates(catalog, searched_zone, &suggestion);
    suggestion_append_hint(&suggestion, out);
}

Zone catalog_find_zone(const World *world, Slice name) {
    g_auto(Buffer) folded = {};
    words_append_folded(&folded, name);
    array_each (usage, &world->zone_usage)
        if (usage->zone_object &&
            slice_equals(object_get_text(usage->zone_object, NAME_name), buffer_get_slice(&folded)))
            return usage->zone_object->zone;
    return ZONE_NONE;
}

Zone catalog_find_or_create_zone(World *world, Slice name) {
    Zone zone = catalog_find_zone(world, name);
    if (zone || world->zone_usage.count > UINT16_MAX) return zone;
    zone = (Zone)MAX(world->zone_usage.count, 1);
    /* Reuse the slots that a failed load left empty. */
    while (zone > 1 && !world->zone_usage.items[zone - 1].zone_object) zone--;
    g_auto(Buffer) folded_name = {};
    words_append_folded(&folded_name, name);
    world_set_property(world, world_create_object(world, nullptr, zone, OBJECT_ZONE), NAME_name,
                       value_new_text(buffer_get_slice(&folded_name)), zone);
    return zone;
}

bool catalog_update_paths(Catalog *catalog, Object *definition) {
    World *world = catalog->world;
    g_auto(Buffer) path = {};
    const Object *parent = definition->location;
    buffer_printf(&path, "%s/",
                  parent ? object_get_text(parent, NAME_path).data
                         : object_get_text(world->zone_usage.items[definition->zone].zone_object, NAME_name).data);
    words_append_folded(&path, object_get_text(definition, NAME_name));
    catalog_remove_definition(catalog, definition);
    world_set_property(world, definition, NAME_path, value_new_text(buffer_get_slice(&path)), ZONE_NONE);
    if (definition_is_removed(definition)) return true;
    if (catalog_find_by_path(catalog, buffer_get_string(&path))) return false;
    catalog_add_definition(catalog, definition);
    contents_each (child, definition)
        if (definition_is_live_built(child) && !catalog_update_paths(catalog, child)) return false;
    return true;
}
