/* What the world files declare, for use at run time: definitions, verbs, inputs and tuning values. A definition is a
 * prototype object with a path, such as "mill/yard/donut", whose last component is its name. Several definitions in
 * one zone can have the same name. The objects that are created from a definition are its instances.
 *
 * A catalog lasts as long as its game, and a load changes only the entries of the files that it runs. Adding,
 * removing and sharing a definition are recorded in the world's undo log. */
#pragma once

#include "core/input/input_registry.h"
#include "core/signal/verb.h"

typedef struct {
    World *world; /* borrowed */
    VerbTable verbs;
    InputRegistry inputs;
    Table *tuning_groups; /* see tuning.h; nullptr until a load succeeds */
    GHashTable *by_path;  /* the set of definitions, keyed by path: "mill/yard/donut" or "kind:thing" */
    GHashTable *by_name;  /* zone and name, such as "3:donut", to the definitions with that name */
    GTree *sorted_names;  /* the entries of `by_name` in key order, for prefix searches */
    ObjectId start_room;  /* where new players begin */

    /* Only the loader uses the remaining fields. */
    GHashTable *sources;         /* file path to Source; nullptr until a load succeeds */
    Objects unowned_definitions; /* the kinds; before the first load, every definition that came from a file */
} Catalog;

/* The path of a kind's object is this prefix and the kind's case-folded name. */
#define KIND_PATH_PREFIX "kind:"

/* Returns a catalog of the definitions that are stored in `world`, and applies the overrides of those built live. */
[[nodiscard]] Catalog *catalog_new(World *world);

/* Frees `catalog`, which may be nullptr. The definitions belong to the world, and are not freed. */
void catalog_free(Catalog *catalog);

/* Indexes `definition` under its path and zone, which must not change until it is removed. */
void catalog_add_definition(Catalog *catalog, Object *definition);

/* Removes `definition` from the indexes. Does nothing if it is not in the catalog. */
void catalog_remove_definition(Catalog *catalog, Object *definition);

/* Sets whether other zones can instantiate `definition`. Their instances of a shared definition are wire targets
 * under its name. */
void catalog_set_shared(Catalog *catalog, Object *definition, bool is_shared);

/* Recomputes the path of `definition`, which was built live, from its name and parent, and re-indexes it and its
 * descendants that were built live. Returns false, leaving the work incomplete, if another definition has one of the
 * new paths. */
[[nodiscard]] bool catalog_update_paths(Catalog *catalog, Object *definition);

/* Returns the definition at `path`, which must be case-folded, or nullptr. */
Object *catalog_find_by_path(const Catalog *catalog, const char *path);

/* Returns the definitions that `name` refers to, oldest first. `name` is a full path, or a name in `zone`, in any
 * case. The list is borrowed, and valid until the catalog changes. */
Objects catalog_find_definitions(const Catalog *catalog, Zone zone, Slice name);

/* Returns a hash of the key that catalog_find_definitions would look up for `zone` and `name`. */
guint catalog_hash_name(Zone zone, Slice name);

/* Returns the last component of the path of `definition`, or an empty slice for a kind. */
Slice catalog_get_definition_name(const Object *definition);

/* Returns the object of the kind `name`, ignoring case, or nullptr. */
Object *catalog_find_kind(const Catalog *catalog, Slice name);

/* Returns the oldest instance of the definitions that catalog_find_definitions returns, or nullptr. */
Object *catalog_find_oldest_instance(const Catalog *catalog, Zone zone, Slice name);

typedef struct {
    uint32_t max_count;        /* the search may stop once it has found this many targets */
    bool includes_definitions; /* a definition with no matching instance is itself a result */
} TargetSearchOptions;

/* Returns the objects that the wire target `target` selects, oldest first: those in `zone` for "gate", "gate_*" or
 * "@group", and those in any zone for a path. `target` must be lowercase. The cost does not depend on the size of
 * the world. The caller frees the list. */
[[nodiscard]] ObjectIds catalog_find_targets(const Catalog *catalog, Zone zone, Slice target,
                                             TargetSearchOptions options);

/* Appends a suggestion for the undefined `name` to `out`: the path of a definition with that name in another zone,
 * or else the nearest spelling in `zone`, or in the zone that a path names. Scans all the names of that zone. */
void catalog_suggest_name(const Catalog *catalog, Zone zone, Slice name, Buffer *out);

/* Returns the zone called `name`, ignoring case, or ZONE_NONE. */
Zone catalog_find_zone(const World *world, Slice name);

/* Returns the zone called `name`, which is created if it does not exist. Returns ZONE_NONE if no zone number is
 * free. */
Zone catalog_find_or_create_zone(World *world, Slice name);
