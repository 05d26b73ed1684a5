#include "core/loader/definition.h"

#include "core/catalog/catalog.h"
#include "core/catalog/overrides.h"
#include "core/loader/diagnostics.h"
#include "core/world/lifecycle.h"
#include "core/world/property.h"

Value loader_intern_text(Loader *loader, Slice bytes) {
    if (!loader->interned_texts) return world_new_text(loader->world, bytes);
    gpointer digest = GSIZE_TO_POINTER(slice_compute_digest(bytes));
    SharedString *text = g_hash_table_lookup(loader->interned_texts, digest);
    if (!text || !slice_equals(shared_string_get_slice(text), bytes)) {
        text = shared_string_new_in_slab(loader->world->allocator, bytes);
        g_hash_table_insert(loader->interned_texts, digest, text);
    }
    return value_from_shared_string(shared_string_retain(text));
}

Value loader_copy_value(Loader *loader, Value value) {
    if (value.type == VALUE_TEXT) return loader_intern_text(loader, value_as_slice(value));
    const Table *table = value_as_table(value);
    if (!table) return value_retain(value);
    TableEntry *entries = g_new(TableEntry, table->entries.count), *next_entry = entries;
    array_each (entry, &table->entries)
        *next_entry++ = (TableEntry){loader_copy_value(loader, entry->key), loader_copy_value(loader, entry->value)};
    return value_from_table(table_from_entries(entries, table->entries.count, table->length));
}

/* Removes the properties that the file set on `definition`, and lists them in the declaration. */
static void reset_definition(Loader *loader, Declaration *declaration, Object *definition) {
    for (uint32_t i = definition->property_count; i--;) {
        Name name = definition->properties[i].name;
        if (name == NAME_path || name == NAME_placed || name == ENGINE_edits) continue;
        array_push(&declaration->previous_properties, definition->properties[i]);
        world_set_property(loader->world, definition, name, NIL, ZONE_NONE);
    }
}

Object *loader_prepare_definition(Loader *loader, Declaration *declaration, Zone zone, unsigned type_flags) {
    World *world = loader->world;
    Object *definition = declaration->old_path ? declaration->definition
                                               : g_hash_table_lookup(loader->unmatched_definitions, declaration->path);
    Object *live_definition = definition ? nullptr : catalog_find_by_path(loader->catalog, declaration->path);
    /* A file takes over a definition that was built live at the same path, as it does after an export. */
    if (live_definition && definition_is_live_built(live_definition) &&
        (live_definition->flags & OBJECT_TYPE_MASK) == type_flags)
        definition = live_definition;
    /* A definition whose type flags have changed is replaced by a new one, and the old one is removed. */
    declaration->is_new = !definition || (definition->flags & OBJECT_TYPE_MASK) != type_flags;
    if (declaration->is_new) {
        if (definition) catalog_remove_definition(loader->catalog, definition);
        definition = world_create_object(world, nullptr, zone, OBJECT_DEFINITION | type_flags);
        world_set_property(world, definition, NAME_path, world_new_text(world, slice_from_string(declaration->path)),
                           ZONE_NONE);
    } else {
        if (!declaration->old_path) g_hash_table_remove(loader->unmatched_definitions, declaration->path);
        if (definition == live_definition) overrides_set_value(world, definition, NAME_name, NIL);
        reset_definition(loader, declaration, definition);
    }
    const Object *indexed_definition = catalog_find_by_path(loader->catalog, declaration->path);
    if (!indexed_definition)
        catalog_add_definition(loader->catalog, definition);
    else if (indexed_definition != definition)
        loader_report_error(loader, declaration->source_location, SLICE(""),
                            "%s is defined twice. Give each its own Name, which is what its saved state is kept under.",
                            declaration->path);
    return definition;
}
