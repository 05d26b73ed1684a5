#include "core/loader/edit_declarations.h"

#include "core/catalog/catalog.h"
#include "core/catalog/overrides.h"
#include "core/loader/diagnostics.h"
#include "core/loader/elements.h"
#include "core/loader/value_readers.h"
#include "core/world/containment.h"
#include "core/world/property.h"

/* Sets the target of `edit` from `by_path`, which maps paths to declarations, and appends `edit` to Loader.edits. A
 * missing target is reported only if there is no earlier error, which may be its cause. */
static void resolve_edit_target(Loader *loader, GHashTable *by_path, Declaration *edit) {
    edit->target = g_hash_table_lookup(by_path, edit->path);
    if (edit->target) array_push(&loader->edits, edit);
    if (edit->target || loader->result->error_count) return;
    loader_report_error(loader, edit->source_location, SLICE("Path"), "no earlier file defines \"%s\".", edit->path);
}

/* Files that have a Def.Edit come last, so that a parent always precedes the children that an edit adds to it. */
void loader_collect_objects(Loader *loader) {
    bool has_edits = false;
    array_each (source, &loader->sources) {
        has_edits |= (*source)->edits.count > 0;
        if (!(*source)->edits.count)
            array_each (object, &(*source)->objects) array_push(&loader->objects, *object);
    }
    if (!has_edits) return;
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    array_each (object, &loader->objects) g_hash_table_insert(by_path, (*object)->path, *object);
    array_each (source, &loader->sources) {
        if (!(*source)->edits.count) continue;
        array_each (edit, &(*source)->edits) resolve_edit_target(loader, by_path, *edit);
        array_each (slot, &(*source)->objects) {
            Declaration *object = *slot;
            if (object->parent && object->parent->target) object->parent = object->parent->target;
            object->is_template |= object->parent && object->parent->is_template;
            array_push(&loader->objects, object);
            g_hash_table_insert(by_path, object->path, object);
        }
    }
}

void loader_link_edits(Loader *loader) {
    array_each (edit, &loader->edits) {
        (*edit)->definition = (*edit)->target->definition;
        (*edit)->kind = (*edit)->target->kind;
    }
}

/* Reads In and Removed, which both an object's declaration and a Def.Edit can have. */
static void read_placement(Loader *loader, const Declaration *declaration) {
    Value container_name = declaration_get_element(declaration, "In");
    Object *definition = declaration->definition;
    if (value_is_true(declaration_get_element(declaration, "Removed")))
        world_set_property(loader->world, definition, ENGINE_removed, value_from_boolean(true), ZONE_NONE);
    if (container_name.type != VALUE_NIL && definition->flags & OBJECT_EXIT)
        loader_report_error(loader, declaration->source_location, SLICE("In"),
                            "an exit cannot be put In something else.");
    else if (container_name.type != VALUE_NIL)
        world_set_property(loader->world, definition, ENGINE_home,
                           value_from_object(loader_resolve_reference(loader, declaration->source_location, SLICE("In"),
                                                                      value_as_slice(container_name))),
                           ZONE_NONE);
}

static void read_edit(Loader *loader, const Declaration *edit) {
    Object *definition = edit->definition;
    Array(Property) previous_scripts = {}; /* borrowed; the undo log keeps a replaced script alive */
    for (uint32_t i = 0; i < definition->property_count; i++)
        if (definition->properties[i].type == VALUE_SCRIPT) array_push(&previous_scripts, definition->properties[i]);
    loader_read_elements(loader, edit);
    read_placement(loader, edit);
    array_each (previous, &previous_scripts)
        if (!value_equals(property_get_value(previous), object_get_property(definition, previous->name)))
            overrides_push_shadowed_value(loader->world, definition, previous->name, property_get_value(previous));
    array_free(&previous_scripts);
}

void loader_apply_edits(Loader *loader) {
    array_each (declaration, &loader->objects) read_placement(loader, *declaration);
    array_each (edit, &loader->edits) read_edit(loader, *edit);
    array_each (declaration, &loader->objects) {
        overrides_apply(loader->world, (*declaration)->definition);
        if (!(*declaration)->old_path) continue;
        contents_each (child, (*declaration)->definition)
            if (definition_is_live_built(child) && !catalog_update_paths(loader->catalog, child))
                loader_report_error(loader, (*declaration)->source_location, SLICE("Was"),
                                    "%s was built live, and its new path is taken.",
                                    object_get_text(child, NAME_path).data);
    }
}

/* Returns the definition that In names, if this load placed the instance of `declaration`, and otherwise nullptr. */
static const Object *get_pending_location_override(const Loader *loader, const Declaration *declaration) {
    Value location_override = definition_get_location_override(declaration->definition);
    return declaration->is_newly_placed ? world_resolve_object(loader->world, location_override) : nullptr;
}

static void move_to_location_override(Loader *loader, const Declaration *declaration) {
    const Object *location_override = get_pending_location_override(loader, declaration);
    Object *container = location_override ? definition_get_placed_instance(loader->world, location_override) : nullptr;
    if (container && !object_is_within(container, declaration->instance))
        world_move_object(loader->world, declaration->instance, container);
    else if (location_override && !loader->result->error_count)
        loader_report_warning(loader, declaration->source_location, SLICE("In"),
                              "%s cannot be put in %s, so it is nowhere.", declaration->path,
                              object_get_text(location_override, NAME_path).data);
}

static void remove_instance_if_marked(Loader *loader, Declaration *declaration) {
    Object *object = declaration->instance;
    if (!object || !definition_is_removed(declaration->definition)) return;
    for (const Object *item = object; item; item = object_get_next_within(item, object))
        if (item->flags & OBJECT_PLAYER)
            loader_report_error(loader, declaration->source_location, SLICE(""),
                                "%s is Removed, but there is a player in it.", declaration->path);
    array_push(&loader->result->removed_objects, object);
    declaration->instance = nullptr;
}

void loader_apply_placement_edits(Loader *loader) {
    /* Detach all instances before moving any, because the destination of a container may currently be inside it. */
    array_each (declaration, &loader->objects)
        if (get_pending_location_override(loader, *declaration))
            world_move_object(loader->world, (*declaration)->instance, nullptr);
    array_each (declaration, &loader->objects) move_to_location_override(loader, *declaration);
    array_each (declaration, &loader->objects) remove_instance_if_marked(loader, *declaration);
}
