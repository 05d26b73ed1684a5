#include "core/loader/definition_removal.h"

#include <inttypes.h>

#include "core/catalog/overrides.h"
#include "core/text/object_names.h"
#include "core/world/inheritance.h"

static bool has_play_changes(const World *world, const Object *object) {
    for (uint32_t i = 0; i < object->property_count; i++)
        if (object->properties[i].name == ENGINE_wires ||
            !slice_starts_with(world_get_name_string(world, object->properties[i].name), SLICE(ENGINE_PREFIX)))
            return true;
    return false;
}

/* Returns why destroying `object` would lose the work of a player or a builder, or nullptr if it would not. */
static const char *get_reason_to_keep(const Loader *loader, const Object *object) {
    const Object *definition = object->prototype;
    if (object->flags & OBJECT_PLAYER) return "is a player";
    if (overrides_get_table(definition)) return "has been edited by a builder";
    if (!(object->flags & OBJECT_PART)) {
        const Object *container_definition = object->location ? object->location->prototype : nullptr;
        if (definition->location ? !object_inherits_from(container_definition, definition->location)
                                 : container_definition != nullptr)
            return "has been moved or spawned";
        if (has_play_changes(loader->world, object)) return "has been changed in play";
    }
    for (const Object *item = object; (item = object_get_next_within(item, object));) {
        if (item->flags & OBJECT_PLAYER) return "has a player in it";
        if (!(item->flags & OBJECT_PART) && !loader_is_removing(loader, item->prototype) &&
            !object_inherits_from(item->location, item->prototype->location))
            return "has something in it";
    }
    return nullptr;
}

/* Returns a definition that was built live and is a child of `definition` or derives from it, or nullptr. */
static const Object *find_live_dependent(const World *world, const Object *definition) {
    contents_each (child, definition)
        if (definition_is_active_live_built(child)) return child;
    const Object *derived;
    for (uint32_t cursor = 0; (derived = world_get_next_derived_object(world, definition, &cursor));)
        if (definition_is_active_live_built(derived)) return derived;
    return nullptr;
}

static void remove_definition(Loader *loader, Object *definition) {
    const Object *dependent = find_live_dependent(loader->world, definition);
    if (dependent) {
        buffer_printf(
            &loader->result->report,
            "%1$s is no longer defined, but %2$s was built on it. If it has a new name or place, give it Was = "
            "\"%1$s\". Otherwise put the definition back, or first: @destroy %2$s\n",
            object_get_text(definition, NAME_path).data, object_get_text(dependent, NAME_path).data);
        loader->result->error_count++;
        return;
    }
    Object *derived;
    for (uint32_t cursor = 0; (derived = world_get_next_derived_object(loader->world, definition, &cursor));) {
        if (derived->flags & OBJECT_DEFINITION) continue;
        const char *reason = get_reason_to_keep(loader, derived);
        if (!reason) {
            array_push(&loader->result->removed_objects, derived);
            continue;
        }
        Buffer *report = &loader->result->report;
        buffer_printf(report, "%s is no longer defined, but ", object_get_text(definition, NAME_path).data);
        object_names_append_with_id(report, derived);
        buffer_printf(report,
                      " %s. If it has a new name or place, give it Was = \"%s\". Otherwise put the definition back, or "
                      "destroy the object first: @destroy #%" PRIu64 "\n",
                      reason, object_get_text(definition, NAME_path).data, derived->id);
        loader->result->error_count++;
        break;
    }
    array_push(&loader->result->removed_objects, definition);
}

static int compare_innermost_first(const void *a, const void *b) {
    return slice_compare(object_get_text(*(Object *const *)b, NAME_path),
                         object_get_text(*(Object *const *)a, NAME_path));
}

void loader_remove_definitions(Loader *loader) {
    Objects removed = {};
    GHashTableIter iterator;
    gpointer definition;
    for (g_hash_table_iter_init(&iterator, loader->unmatched_definitions);
         g_hash_table_iter_next(&iterator, nullptr, &definition);)
        array_push(&removed, definition);
    array_sort(&removed, compare_innermost_first);
    array_each (object, &removed) remove_definition(loader, *object);
    array_free(&removed);
}
