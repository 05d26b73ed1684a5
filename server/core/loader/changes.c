#include "core/loader/changes.h"

#include <inttypes.h>

#include "core/catalog/overrides.h"
#include "core/text/object_names.h"
#include "core/world/inheritance.h"

constexpr int MAX_SHADOWED_REPORT_COUNT = 50;

static Value get_previous_value(const Declaration *declaration, Name name) {
    array_each (property, &declaration->previous_properties)
        if (property->name == name) return property_get_value(property);
    return NIL;
}

/* Returns whether `object` has its own value for `name`, which hides a different value that it would inherit from
 * `definition`. */
static bool shadows_definition(const Object *object, const Object *definition, Name name) {
    const Property *own_property = object_get_own_property(object, name);
    const Object *owner = object->prototype;
    while (own_property && owner != definition && !object_get_own_property(owner, name)) owner = owner->prototype;
    return own_property && owner == definition &&
           !overrides_are_values_equal(property_get_value(own_property), object_get_property(definition, name));
}

static void append_shadowed_notice(Loader *loader, const Object *definition, const char *property,
                                   const Object *first_object, uint32_t other_count) {
    Buffer *out = &loader->result->report;
    buffer_printf(out, "%s: the new \"%s\" is hidden on ", object_get_text(definition, NAME_path).data, property);
    object_names_append_with_id(out, first_object);
    if (other_count) buffer_printf(out, " and %u more", other_count);
    buffer_printf(out, ", which play or a builder has changed. To use the file's: @revert #%" PRIu64 " %s\n",
                  first_object->id, property);
    if (++loader->shadowed_report_count == MAX_SHADOWED_REPORT_COUNT)
        buffer_append_string(out, "...and perhaps more.\n");
}

/* Reports the derived objects of `definition` whose own value of `name` shadows the definition's new value. */
static void report_shadowed_by_instances(Loader *loader, const Object *definition, Name name) {
    const char *property = world_get_name_string(loader->world, name).data;
    if (g_str_has_prefix(property, ENGINE_PREFIX) || loader->shadowed_report_count >= MAX_SHADOWED_REPORT_COUNT) return;
    g_auto(ObjectIds) derived_ids = {};
    world_append_descendants(loader->world, definition, NAME_NONE, &derived_ids);
    const Object *first_object = nullptr;
    uint32_t other_count = 0;
    array_each (id, &derived_ids) {
        const Object *derived = world_get_object(loader->world, *id);
        if (!shadows_definition(derived, definition, name)) continue;
        other_count += first_object != nullptr;
        if (!first_object) first_object = derived;
    }
    if (!first_object) return;
    append_shadowed_notice(loader, definition, property, first_object, other_count);
}

/* Reports each value that changed in the file, and that a builder's override shadows. */
static void report_shadowed_by_overrides(Loader *loader, const Declaration *declaration) {
    World *world = loader->world;
    const Object *definition = declaration->definition, *placed = definition_get_placed_instance(world, definition);
    const Table *overrides = overrides_get_table(definition);
    const Table *previous_shadowed = value_as_table(get_previous_value(declaration, ENGINE_beneath));
    for (uint32_t i = 0; i < table_get_count(overrides) && loader->shadowed_report_count < MAX_SHADOWED_REPORT_COUNT;
         i++) {
        Slice property = value_as_slice(overrides->entries.items[i].key);
        Name name = name_table_find(world->names, property);
        Value shadowed = overrides_get_shadowed_value(world, object_get_own_table(definition, ENGINE_beneath), name);
        if (shadowed.type && name != ENGINE_wires &&
            !overrides_are_values_equal(shadowed, overrides_get_shadowed_value(world, previous_shadowed, name)))
            append_shadowed_notice(loader, definition, property.data, placed ? placed : definition, 0);
    }
}

void loader_record_changes(Loader *loader, const Declaration *declaration) {
    /* The first load has nothing to compare with, because the values from files are not stored. */
    if (declaration->is_new || !loader->catalog->sources) return;
    Object *definition = declaration->definition;
    bool scripts_differ = false, values_differ = false;
    array_each (previous, &declaration->previous_properties) {
        if (object_get_own_property(definition, previous->name)) continue;
        scripts_differ |= previous->type == VALUE_SCRIPT;
        values_differ |= previous->type != VALUE_SCRIPT;
    }
    for (uint32_t i = 0; i < definition->property_count; i++) {
        const Property *current = &definition->properties[i];
        if (name_is_read_only(current->name) || current->name == ENGINE_edits || current->name == ENGINE_beneath ||
            overrides_are_values_equal(get_previous_value(declaration, current->name), property_get_value(current)))
            continue;
        scripts_differ |= current->type == VALUE_SCRIPT;
        values_differ |= current->type != VALUE_SCRIPT;
        report_shadowed_by_instances(loader, definition, current->name);
    }
    report_shadowed_by_overrides(loader, declaration);
    if (scripts_differ) array_push(&loader->result->definitions_with_changed_scripts, definition);
    if (values_differ) array_push(&loader->result->definitions_with_changed_values, definition);
}
