#include "core/loader/rename.h"

#include "core/catalog/catalog.h"
#include "core/loader/diagnostics.h"
#include "core/text/words.h"
#include "core/world/containment.h"
#include "core/world/engine_names.h"
#include "core/world/inheritance.h"
#include "core/world/lifecycle.h"
#include "core/world/property.h"

/* Returns the owned previous path of `declaration`, or nullptr unless it has a Was or its parent was renamed. A Was
 * without a slash is relative to the parent. */
static char *build_old_path(const Loader *loader, const Declaration *declaration) {
    const Declaration *parent = declaration->parent;
    Slice old_name = slice_trim(value_as_slice(declaration_get_element(declaration, "Was")));
    if (!old_name.length && !(parent && parent->old_path)) return nullptr;
    g_auto(Buffer) path = {};
    if (!memchr(old_name.data, '/', old_name.length))
        buffer_printf(&path, "%s/",
                      !parent            ? loader_get_zone_name(loader, declaration->source_location.zone).data
                      : parent->old_path ? parent->old_path
                                         : parent->path);
    words_append_folded(&path, old_name.length ? old_name : slice_from_string(declaration->name));
    return slice_duplicate(buffer_get_slice(&path));
}

/* Moves `object`, its instances and their children to `new_zone`. Instances that belong to a zone other than
 * `old_zone`, which spawned them from a template, keep their zone. */
static void change_zone(World *world, Object *object, Zone old_zone, Zone new_zone) {
    Object *derived;
    for (uint32_t cursor = 0; (derived = world_get_next_derived_object(world, object, &cursor));)
        if (!(derived->flags & OBJECT_DEFINITION) && derived->zone == old_zone)
            change_zone(world, derived, old_zone, new_zone);
    const Table *child_instances = object_get_own_table(object, ENGINE_stock);
    for (uint32_t i = 0; i < table_get_count(child_instances); i++) {
        Object *child = world_resolve_object(world, child_instances->entries.items[i].value);
        if (object_exists(child) && child->zone == old_zone) change_zone(world, child, old_zone, new_zone);
    }
    world_set_zone(world, object, new_zone);
}

/* Gives `declaration` the unmatched definition at its old path, if there is one. Returns whether it did. */
static bool adopt_renamed_definition(Loader *loader, Declaration *declaration) {
    if (declaration->old_path || g_hash_table_contains(loader->unmatched_definitions, declaration->path)) return false;
    g_autofree char *path = build_old_path(loader, declaration);
    Object *definition = path ? g_hash_table_lookup(loader->unmatched_definitions, path) : nullptr;
    if (!definition || (definition->flags & OBJECT_TYPE_MASK) != declaration->kind->type_flags) return false;
    g_hash_table_remove(loader->unmatched_definitions, path);
    catalog_remove_definition(loader->catalog, definition);
    world_set_property(loader->world, definition, NAME_path, value_new_text(slice_from_string(declaration->path)),
                       ZONE_NONE);
    if (definition->zone != declaration->source_location.zone)
        change_zone(loader->world, definition, definition->zone, declaration->source_location.zone);
    declaration->definition = definition;
    declaration->old_container =
        definition->location ? property_get_value(object_get_own_property(definition->location, NAME_placed)) : NIL;
    declaration->old_path = g_steal_pointer(&path);
    return true;
}

static void check_was_element(Loader *loader, const Declaration *declaration) {
    Value old_name = declaration_get_element(declaration, "Was");
    bool is_first_load = !loader->request->stored_files->count;
    if (old_name.type != VALUE_NIL && old_name.type != VALUE_TEXT) {
        loader_report_error(loader, declaration->source_location, SLICE("Was"),
                            "Was must be the old name or path, as text.");
    } else if (old_name.type != VALUE_NIL && !declaration->old_path && !is_first_load &&
               !g_hash_table_contains(loader->unmatched_definitions, declaration->path)) {
        g_autofree char *path = build_old_path(loader, declaration);
        loader_report_warning(loader, declaration->source_location, SLICE("Was"),
                              "%s is placed as new, because no definition with the same Shape was removed from \"%s\".",
                              declaration->path, path ? path : "");
    }
}

void loader_apply_renames(Loader *loader) {
    /* Repeat until nothing changes, because a definition may take the path that another is leaving. */
    for (bool has_renamed = true; has_renamed;) {
        has_renamed = false;
        array_each (declaration, &loader->objects) has_renamed |= adopt_renamed_definition(loader, *declaration);
    }
    array_each (declaration, &loader->objects) check_was_element(loader, *declaration);
}

void loader_move_renamed_instance(Loader *loader, const Declaration *declaration) {
    Object *object = declaration->instance, *container = declaration->parent ? declaration->parent->instance : nullptr;
    if (!object || object->location == container || (declaration->parent && !container)) return;
    bool is_in_old_container = value_equals(value_from_object(object->location), declaration->old_container);
    if ((is_in_old_container || object->flags & OBJECT_PART) && !object_is_within(container, object))
        world_move_object(loader->world, object, container);
}
