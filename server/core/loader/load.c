#include "core/loader/load.h"

#include <assert.h>
#include <inttypes.h>

#include "core/catalog/instance.h"
#include "core/catalog/overrides.h"
#include "core/catalog/required_definitions.h"
#include "core/input/input_registry.h"
#include "core/loader/changes.h"
#include "core/loader/definition.h"
#include "core/loader/definition_removal.h"
#include "core/loader/diagnostics.h"
#include "core/loader/edit_declarations.h"
#include "core/loader/elements.h"
#include "core/loader/inputs.h"
#include "core/loader/kinds.h"
#include "core/loader/loader_state.h"
#include "core/loader/rename.h"
#include "core/loader/sources.h"
#include "core/loader/states.h"
#include "core/loader/tuning_reader.h"
#include "core/loader/value_readers.h"
#include "core/loader/verbs.h"
#include "core/loader/wires.h"
#include "core/script/vm.h"
#include "core/signal/verb.h"
#include "core/space/collision_world.h"
#include "core/space/geometry.h"
#include "core/world/containment.h"
#include "core/world/exits.h"
#include "core/world/inheritance.h"
#include "core/world/property.h"

/* Limits the spelling suggestions of one load, because each scans the catalog. */
constexpr int MAX_LOAD_SUGGESTION_COUNT = 20;

constexpr int MAX_PROTOTYPE_DEPTH = 64;

static void create_definition(Loader *loader, Declaration *declaration) {
    World *world = loader->world;
    if (declaration->kind->needs_container && !declaration->parent && !declaration->is_template)
        loader_report_error(loader, declaration->source_location, SLICE(""),
                            "a Def.%s belongs inside a room or a thing.", declaration->type.data);
    Object *definition = loader_prepare_definition(loader, declaration, declaration->source_location.zone,
                                                   declaration->kind->type_flags);
    declaration->definition = definition;
    catalog_set_shared(loader->catalog, definition, declaration->is_template);
    Object *container = declaration->parent ? declaration->parent->definition : nullptr;
    if (definition->location != container) world_move_object(world, definition, container);
    world_set_property(world, definition, NAME_name, loader_intern_text(loader, slice_from_string(declaration->name)),
                       ZONE_NONE);
    /* Drop a previous prototype that is not a kind, because it may be about to inherit from this definition. */
    if (definition->prototype && catalog_get_definition_name(definition->prototype).length)
        world_set_prototype(world, definition, declaration->kind->object);
}

static int get_prototype_depth(const Object *object) { return object ? 1 + get_prototype_depth(object->prototype) : 0; }

/* Appends a reason to `error` if the definition of `declaration` cannot inherit from `prototype`. */
static void validate_prototype(const Declaration *declaration, const Object *prototype, Buffer *error) {
    if (object_inherits_from(prototype, declaration->definition))
        buffer_append_string(error, "leads back to this definition");
    else if (get_prototype_depth(prototype) >= MAX_PROTOTYPE_DEPTH)
        buffer_printf(error, "exceeds the maximum inheritance depth (%d)", MAX_PROTOTYPE_DEPTH);
    else if ((prototype->flags & OBJECT_TYPE_MASK) != declaration->kind->type_flags)
        buffer_append_string(error, "is a different kind of thing");
}

static void link_prototype(Loader *loader, const Declaration *declaration) {
    Value prototype_name = declaration_get_element(declaration, "Prototype");
    Object *prototype = prototype_name.type == VALUE_NIL
                            ? nullptr
                            : loader_resolve_reference(loader, declaration->source_location, SLICE("Prototype"),
                                                       value_as_slice(prototype_name));
    g_auto(Buffer) error = {};
    if (prototype) validate_prototype(declaration, prototype, &error);
    if (error.length)
        loader_report_error(loader, declaration->source_location, SLICE("Prototype"), "the Prototype \"%s\" %s.",
                            value_as_slice(prototype_name).data, buffer_get_string(&error));
    world_set_prototype(loader->world, declaration->definition,
                        prototype && !error.length ? prototype : declaration->kind->object);
}

/* Creates the instance of `declaration`, unless it is a template, has been placed before, or its parent has no
 * instance. */
static void place_instance(Loader *loader, Declaration *declaration) {
    World *world = loader->world;
    Value placed = property_get_value(object_get_own_property(declaration->definition, NAME_placed));
    Object *existing = world_resolve_object(world, placed);
    if (object_exists(existing)) declaration->instance = existing;
    if (declaration->old_path) loader_move_renamed_instance(loader, declaration);
    Object *container = declaration->parent ? declaration->parent->instance : nullptr;
    if (placed.type != VALUE_NIL || declaration->is_template || (declaration->parent && !container)) return;
    declaration->instance =
        instance_create(world, declaration->definition, declaration->source_location.zone, container);
    declaration->is_newly_placed = true;
    world_set_property(world, declaration->definition, NAME_placed, value_from_object(declaration->instance),
                       ZONE_NONE);
    array_push(&loader->result->created_objects, declaration->instance);
}

/* If `child` has been added to an existing definition, creates an instance of it in every object that derives from
 * that definition. Returns false if `created_objects` would exceed `max_count` items. */
static bool add_child_to_existing_instances(Loader *loader, const Declaration *child, Objects *created_objects,
                                            uint32_t max_count) {
    if (!child->is_new || !child->parent || child->parent->is_new ||
        value_is_true(declaration_get_element(child, "Template")))
        return true;
    g_auto(ObjectIds) container_ids = {};
    world_append_descendants(loader->world, child->parent->definition, NAME_NONE, &container_ids);
    array_each (id, &container_ids) {
        Object *container = world_get_object(loader->world, *id);
        if (instance_is_missing_child(container, child->definition) &&
            !instance_create_child(loader->world, container, child->definition, created_objects, max_count))
            return false;
    }
    return true;
}

static uint32_t get_max_created_count(const Loader *loader) {
    return (uint32_t)MIN(loader->result->created_objects.count + loader->vm->settings->max_objects_per_zone,
                         UINT32_MAX);
}

static void create_inherited_children(Loader *loader, const Declaration *declaration) {
    Objects *created_objects = &loader->result->created_objects;
    if (loader->result->error_count) return;
    bool is_within_limit =
        !declaration->is_newly_placed ||
        instance_create_children(loader->world, declaration->instance, declaration->definition->prototype,
                                 created_objects, get_max_created_count(loader));
    if (!is_within_limit ||
        !add_child_to_existing_instances(loader, declaration, created_objects, get_max_created_count(loader)))
        loader_report_error(loader, declaration->source_location, SLICE("Prototype"),
                            "the children of its Prototype exceed zone.objects (%" PRId64 "). Does it contain itself?",
                            loader->vm->settings->max_objects_per_zone);
}

static void update_far_sides(Loader *loader, const Declaration *declaration) {
    if (!(declaration->definition->flags & OBJECT_EXIT)) return;
    g_auto(ObjectIds) exits = {};
    world_append_descendants(loader->world, declaration->definition, NAME_NONE, &exits);
    array_each (id, &exits) instance_update_far_side(loader->world, world_get_object(loader->world, *id));
}

static void check_aliases(Loader *loader, const Declaration *declaration) {
    const Object *definition = declaration->definition;
    for (uint32_t i = 0; i < definition->property_count; i++) {
        const Script *script = value_as_script(property_get_value(&definition->properties[i]));
        Name name = definition->properties[i].name;
        if (script && script->is_alias && !vm_resolve_script(loader->vm, definition, &name))
            loader_report_error_if_edited(loader, declaration->source_location,
                                          world_get_name_string(loader->world, definition->properties[i].name),
                                          "\"%s\" is not a script of this definition.", script->source->bytes);
    }
}

/* Reports another exit of the same room with the direction of `exit`, which may be nullptr. */
static void check_exit(Loader *loader, const Declaration *declaration, Object *exit) {
    if (!exit || !(exit->flags & OBJECT_EXIT)) return;
    Slice direction = exit_get_direction(exit);
    Object *other;
    for (uint32_t cursor = 0; direction.length && (other = room_get_next_exit(exit->location, &cursor));)
        if (slice_equals(exit_get_direction(other), direction) &&
            object_get_state_holder(other) != object_get_state_holder(exit) &&
            !loader_is_removing(loader, object_get_state_holder(other)->prototype) &&
            !definition_is_removed(object_get_state_holder(other)->prototype))
            loader_report_error_if_edited(
                loader, declaration->source_location, SLICE("Direction"), "%s would have two exits %s.%s",
                object_get_text(exit->location, NAME_path).data, direction.data,
                (exit->flags | other->flags) & OBJECT_FAR_SIDE ? " A Def.Door makes both of its sides." : "");
}

static void check_position(Loader *loader, const Declaration *declaration) {
    Object *object = declaration->instance;
    const Object *room = object && declaration->parent ? declaration->parent->instance : nullptr;
    if (!room || object->location != room || declaration_get_element(declaration, "Position").type == VALUE_NIL) return;
    g_auto(CollisionWorld) collision_world = {};
    const Body *body = collision_world_load_single_body(&collision_world, loader->world, object);
    if (!room_has_size(room))
        loader_report_warning(loader, declaration->source_location, SLICE("Position"),
                              "Position is ignored, because %s is not a room with a Size.",
                              object_get_text(room, NAME_name).data);
    else if (body && !point_is_zero(box_get_offset_into(body->bounds, collision_world.bounds)))
        loader_report_warning(
            loader, declaration->source_location, SLICE("Position"),
            "this Position and Shape reach outside the room. Position is the west, bottom, north corner.");
}

static void check_object(Loader *loader, const Declaration *declaration) {
    Object *instance = declaration->instance;
    if (definition_is_removed(declaration->definition)) return;
    check_aliases(loader, declaration);
    check_position(loader, declaration);
    check_exit(loader, declaration, instance);
    check_exit(loader, declaration, instance ? instance_get_far_side(loader->world, instance) : nullptr);
    loader_check_wires(loader, declaration);
    loader_check_states(loader, declaration);
}

static void report_second_start_room(Loader *loader, SourceLocation location, ObjectId start_room) {
    loader_report_error(loader, location, SLICE("Start"), "%s is already the Start room.",
                        object_get_text(world_get_object(loader->world, start_room), NAME_path).data);
}

/* If `room` has placed a room, updates the first room and the start room of its source. */
static void record_room(Loader *loader, const Declaration *room) {
    Source *source = room->source_location.source;
    if (!room->instance || !(room->instance->flags & OBJECT_ROOM)) return;
    if (!source->first_room) source->first_room = room->instance->id;
    if (!value_is_true(property_get_value(object_get_own_property(room->definition, NAME_start)))) return;
    if (source->start_room) report_second_start_room(loader, room->source_location, source->start_room);
    source->start_room = room->instance->id;
    source->start_room_location = room->source_location;
}

/* Returns the room with Start = true, or else the world's first room. Reports an error if there is no room. */
static ObjectId choose_start_room(Loader *loader) {
    ObjectId start_room = 0, first_room = 0;
    array_each (declaration, &loader->objects) record_room(loader, *declaration);
    array_each (slot, &loader->sources) {
        const Source *source = *slot;
        if (!first_room && !source->is_builtin && object_exists(world_get_object(loader->world, source->first_room)))
            first_room = source->first_room;
        if (source->start_room && start_room) report_second_start_room(loader, source->start_room_location, start_room);
        if (source->start_room) start_room = source->start_room;
    }
    if (start_room || first_room) return start_room ? start_room : first_room;
    if (!loader->result->error_count)
        buffer_append_string(&loader->result->report,
                             "The world has no room. It needs a file such as ZONE/main.lua that returns a Def.Room.\n");
    loader->result->error_count++;
    return 0;
}

/* Returns whether a file that was run or replaced has rules. If none has, the catalog keeps its verbs and inputs,
 * because reading every verb would take most of the time of a small reload. */
static bool have_rules_changed(const Loader *loader) {
    array_each (source, &loader->sources)
        if ((*source)->is_fresh && (*source)->rules.count) return true;
    array_each (source, &loader->replaced_sources)
        if ((*source)->rules.count) return true;
    return false;
}

static void apply_declarations(Loader *loader, bool has_changed_rules) {
    loader_create_kinds(loader);
    loader_apply_renames(loader);
    array_each (declaration, &loader->objects) create_definition(loader, *declaration);
    loader_link_edits(loader);
    GHashTableIter iterator;
    gpointer definition;
    for (g_hash_table_iter_init(&iterator, loader->unmatched_definitions);
         g_hash_table_iter_next(&iterator, nullptr, &definition);)
        catalog_remove_definition(loader->catalog, definition);
    array_each (declaration, &loader->objects) link_prototype(loader, *declaration);
    array_each (declaration, &loader->objects) place_instance(loader, *declaration);
    if (has_changed_rules) {
        loader_read_verbs(loader);
        loader_read_inputs(loader);
    }
    array_each (declaration, &loader->kind_declarations)
        if ((*declaration)->definition && !(*declaration)->kind->is_unchanged)
            loader_read_elements(loader, *declaration);
    array_each (declaration, &loader->objects) loader_read_elements(loader, *declaration);
    loader_apply_edits(loader);
    array_each (declaration, &loader->objects) create_inherited_children(loader, *declaration);
    array_each (declaration, &loader->objects) update_far_sides(loader, *declaration);
    loader_apply_placement_edits(loader);
    array_each (declaration, &loader->objects) check_object(loader, *declaration);
    /* After an error, a definition may be missing only because its file failed to run. */
    if (!loader->result->error_count) loader_remove_definitions(loader);
}

/* Reports the changes of a successful load, and stores its results in the catalog. */
static void commit_load(Loader *loader, Table *tuning_groups, ObjectId start_room) {
    Catalog *catalog = loader->catalog;
    array_each (declaration, &loader->objects) loader_record_changes(loader, *declaration);
    array_free(&catalog->unowned_definitions);
    array_each (kind, &loader->kinds) {
        if (!(*kind)->is_unchanged) loader_record_changes(loader, (*kind)->declarations.items[0]);
        array_push(&catalog->unowned_definitions, (*kind)->object);
    }
    if (catalog->tuning_groups) table_free(catalog->tuning_groups);
    catalog->tuning_groups = value_retain(value_from_table(tuning_groups)).as.table;
    catalog->start_room = start_room;
    loader_store_sources(loader);
}

static void clear_loader(Loader *loader) {
    array_each (kind, &loader->kinds) {
        array_free(&(*kind)->declarations);
        g_free(*kind);
    }
    array_each (source, &loader->sources) {
        if ((*source)->is_builtin) g_clear_pointer(&(*source)->file.text, shared_string_release);
        source_release(*source);
    }
    array_each (source, &loader->replaced_sources) source_release(*source);
    array_free(&loader->sources);
    array_free(&loader->replaced_sources);
    array_free(&loader->kind_declarations);
    array_free(&loader->verb_declarations);
    array_free(&loader->input_declarations);
    array_free(&loader->objects);
    array_free(&loader->edits);
    array_free(&loader->kinds);
    source_files_clear(&loader->builtin_files);
    g_hash_table_destroy(loader->unmatched_definitions);
    g_hash_table_destroy(loader->reported_lines);
    g_clear_pointer(&loader->raised_signals, g_hash_table_destroy);
    g_hash_table_destroy(loader->interned_texts);
}

LoadResult load_world(Vm *vm, Catalog *catalog, const LoadRequest *request) {
    assert(vm->world->undo.open_savepoint_count > 0);
    LoadResult result = {};
    Loader loader = {.vm = vm,
                     .world = vm->world,
                     .catalog = catalog,
                     .result = &result,
                     .request = request,
                     .remaining_suggestion_count = MAX_LOAD_SUGGESTION_COUNT};
    loader.unmatched_definitions = g_hash_table_new(g_str_hash, g_str_equal);
    loader.interned_texts = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)shared_string_release);
    loader.reported_lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    source_files_add_embedded(&loader.builtin_files, BUILTIN_DIRECTORY "/", EMBEDDED_SCRIPTS);
    Table *tuning_groups = loader_read_tuning(&loader);
    loader_run_changed_sources(&loader);
    /* Verbs and inputs are not in the undo log, so the old ones are kept until the load has succeeded. */
    VerbTable old_verbs = {};
    InputRegistry old_inputs = catalog->inputs;
    bool has_changed_rules = have_rules_changed(&loader);
    if (has_changed_rules) {
        old_verbs = catalog->verbs;
        catalog->verbs = (VerbTable){};
        input_registry_init(&catalog->inputs);
    }
    apply_declarations(&loader, has_changed_rules);
    ObjectId start_room = choose_start_room(&loader);
    if (!result.error_count) result.error_count = required_definitions_report_missing(catalog, &result.report);
    if (!result.error_count) commit_load(&loader, tuning_groups, start_room);
    if (has_changed_rules && result.error_count) {
        verb_table_clear(&catalog->verbs);
        input_registry_clear(&catalog->inputs);
        catalog->verbs = old_verbs;
        catalog->inputs = old_inputs;
    } else if (has_changed_rules) {
        verb_table_clear(&old_verbs);
        input_registry_clear(&old_inputs);
    }
    value_release(value_from_table(tuning_groups));
    clear_loader(&loader);
    return result;
}
