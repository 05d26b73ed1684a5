#include "builder/operations/creation.h"

#include <assert.h>
#include <inttypes.h>

#include "builder/operations/literal.h"
#include "builder/operations/name_validation.h"
#include "builder/operations/object_lookup.h"
#include "builder/operations/properties.h"
#include "core/catalog/catalog.h"
#include "core/catalog/instance.h"
#include "core/catalog/overrides.h"
#include "core/catalog/required_definitions.h"
#include "core/loader/kind_attributes.h"
#include "core/signal/hook_name.h"
#include "core/text/words.h"
#include "core/world/containment.h"
#include "core/world/exits.h"
#include "core/world/lifecycle.h"
#include "core/world/property.h"

/* Space that generate_name leaves for a numeric suffix. */
static constexpr size_t NAME_SUFFIX_BYTES = 10;

/* Refuses unless `name` is valid for `definition`, and is in use neither as a name nor in a path. */
static bool check_name_available(Change *change, const Object *definition, Buffer *name) {
    bool is_exit_direction = definition->flags & OBJECT_EXIT && direction_find(buffer_get_slice(name));
    if (!is_exit_direction && !name_validation_check_name(change->request, buffer_get_slice(name))) return false;
    if (!change_check_name_available(change, definition, buffer_get_slice(name))) return false;
    g_autofree char *path =
        g_strconcat(object_get_text(definition->location, NAME_path).data, "/", buffer_get_string(name), nullptr);
    return !catalog_find_by_path(change->request->game->catalog, path) ||
           request_refuse(change->request, "Something else has the path %s.", path);
}

/* Writes an unused name to the empty buffer `name`. The name is made from the words of `suggested_name`, or from the
 * name of the kind if those give no usable stem. */
static void generate_name(Change *change, const Object *definition, Slice suggested_name, Buffer *name) {
    g_auto(Buffer) lowercase_suggestion = {};
    words_append_folded(&lowercase_suggestion, words_truncate_utf8(suggested_name, MAX_DEFINITION_NAME_BYTES / 2));
    Slice remaining = buffer_get_slice(&lowercase_suggestion);
    for (Slice word; (word = words_consume_word(&remaining)).length;)
        if (name->length || !slice_equals_string(word, "the"))
            buffer_printf(name, "%s%.*s", name->length ? "_" : "", SLICE_ARGS(word));
    if (!name->length || name->length > MAX_DEFINITION_NAME_BYTES - NAME_SUFFIX_BYTES) {
        name->length = 0;
        words_append_folded(name, attribute_get_kind_name(definition));
    }
    size_t stem_length = name->length;
    for (int number = 2; !check_name_available(change, definition, name); number++) {
        name->length = stem_length;
        buffer_printf(name, "_%d", number);
    }
}

Object *creation_add_definition(Change *change, DefinitionParameters parameters) {
    assert(!parameters.parent || parameters.parent->flags & OBJECT_DEFINITION);
    World *world = change->world;
    Object *definition = world_create_object(world, parameters.prototype, parameters.zone,
                                             OBJECT_DEFINITION | (parameters.prototype->flags & OBJECT_TYPE_MASK));
    if (parameters.parent) world_move_object(world, definition, parameters.parent);
    g_auto(Buffer) name = {};
    words_append_folded(&name, parameters.name);
    if (!name.length)
        generate_name(change, definition, parameters.suggested_name, &name);
    else if (!check_name_available(change, definition, &name))
        return nullptr;
    overrides_set_value(world, definition, NAME_name, value_new_text(buffer_get_slice(&name)));
    return change_update_catalog_path(change, definition) ? definition : nullptr;
}

Object *creation_place_definition(Change *change, DefinitionParameters parameters) {
    World *world = change->world;
    Object *definition = creation_add_definition(change, parameters);
    if (!definition) return nullptr;
    Object *object =
        instance_create(world, definition, parameters.zone,
                        parameters.parent ? definition_get_placed_instance(world, parameters.parent) : nullptr);
    world_set_property(world, definition, NAME_placed, value_from_object(object), ZONE_NONE);
    Objects created_objects = {};
    bool is_within_limit =
        instance_create_children(world, object, parameters.prototype, &created_objects,
                                 (uint32_t)MIN(change->request->game->settings.max_objects_per_zone, UINT32_MAX));
    array_free(&created_objects);
    if (is_within_limit) return definition;
    request_refuse(change->request, "The contents of its prototype exceed zone.objects (%" PRId64 ").",
                   change->request->game->settings.max_objects_per_zone);
    return nullptr;
}

bool creation_set_initial_value(Change *change, Object *definition, const char *property, Value value) {
    /* The steps go to a temporary list, and a new object does not get the command `tuned`. */
    Table *steps = change->steps;
    change->steps = table_new();
    bool succeeded = properties_assign_value(change, definition, slice_from_string(property), value);
    table_free(change->steps);
    change->steps = steps;
    change->value_edited_ids.count = 0;
    return succeeded;
}

bool creation_set_initial_text(Change *change, Object *definition, const char *property, Slice text) {
    g_auto(Value) value = value_new_text(text);
    return creation_set_initial_value(change, definition, property, value);
}

Object *creation_get_room_definition(BuilderRequest *request) {
    Object *room = object_get_room(request_get_character(request));
    if (!room || !request_can_edit(request, room)) {
        request_refuse(request, "This room is not in a zone that you have been granted.");
        return nullptr;
    }
    Object *definition = definition_get_for_object(request->game->world, room);
    if (!definition)
        request_refuse(request, "This room is one copy of %s, so nothing can be built in it.",
                       object_get_text(room, NAME_path).data);
    return definition;
}

bool creation_end_change(Change *change, Object *definition, bool succeeded, const char *summary_prefix) {
    BuilderRequest *request = change->request;
    Slice missing_attribute = succeeded ? attribute_find_missing(change->world, definition) : SLICE("");
    if (missing_attribute.length)
        succeeded = request_refuse(request, "A %1$s needs its %2$s: @make %1$s = { %2$s = ... }",
                                   attribute_get_kind_name(definition).data, missing_attribute.data);
    succeeded = succeeded && change_record_creation(change, definition);
    return change_end(change, succeeded, "%s %s.", summary_prefix,
                      succeeded ? request_format_label(request, definition) : "");
}

/* Refuses a capitalised `name` that is not an attribute. Such a name is meant as an element of a world file, such as
 * Prototype, and would have no effect as a property. */
static bool check_attribute_name(BuilderRequest *request, const Object *definition, Slice name) {
    Suggestion suggestion = {.input = name};
    if (!name.length || !g_ascii_isupper(name.data[0]) || attribute_find_property(definition, name, &suggestion).length)
        return true;
    request_refuse(
        request,
        "%s has no attribute \"%.*s\". A property of your own begins with a lowercase letter; to inherit, @clone.",
        attribute_get_kind_name(definition).data, SLICE_ARGS(name));
    suggestion_append_hint(&suggestion, &request->message);
    return false;
}

/* Sets each property in `values`, which may be nullptr, on the new `definition`. Refuses scripts. */
static bool set_initial_values(Change *change, Object *definition, const Table *values) {
    for (uint32_t i = 0; i < table_get_count(values); i++) {
        const TableEntry *entry = &values->entries.items[i];
        g_auto(Buffer) name = {};
        g_auto(Buffer) warning = {};
        if (hook_name_has_colon(value_as_slice(entry->key)))
            return request_refuse(change->request, "Give it scripts with @script.");
        if (!check_attribute_name(change->request, definition, value_as_slice(entry->key)) ||
            !properties_resolve_name(change->request, definition, value_as_slice(entry->key), &name, &warning) ||
            !creation_set_initial_value(change, definition, buffer_get_string(&name), entry->value))
            return false;
        if (warning.length) change_warn(change, "%s", buffer_get_string(&warning));
    }
    return true;
}

/* Returns the kind called `name`. Refuses the request and returns nullptr if there is none, or @make cannot create
 * that kind. */
static Object *resolve_kind(BuilderRequest *request, Slice name) {
    Object *kind = catalog_find_kind(request->game->catalog, name);
    Suggestion suggestion = {.input = name};
    array_each (candidate, &request->game->catalog->unowned_definitions)
        suggestion_add_candidate(&suggestion, attribute_get_kind_name(*candidate));
    if (!kind) {
        request_refuse(request, "There is no kind \"%.*s\".", SLICE_ARGS(name));
        suggestion_append_hint(&suggestion, &request->message);
    } else if (kind->flags & OBJECT_EXIT || slice_equals_ignore_case(name, SLICE(REQUIRED_KIND_PLAYER))) {
        request_refuse(request, "Exits, doors and players are not made that way. See @link and @door.");
        return nullptr;
    }
    return kind;
}

bool creation_create_object(BuilderRequest *request, Slice kind_name, Slice name, Slice text) {
    Object *room_definition = creation_get_room_definition(request);
    Object *prototype = room_definition ? resolve_kind(request, kind_name) : nullptr;
    if (!prototype) return false;
    bool has_table =
        slice_starts_with(text, SLICE("{")) && slice_ends_with(text, SLICE("}")) && memchr(text.data, '=', text.length);
    g_auto(Value) values = has_table ? literal_parse_table(request, text) : NIL;
    if (has_table && !values.type) return false;

    bool is_room = prototype->flags & OBJECT_ROOM;
    DefinitionParameters parameters = {.prototype = prototype,
                                       .parent = is_room ? nullptr : room_definition,
                                       .zone = room_definition->zone,
                                       .name = name,
                                       .suggested_name = has_table ? SLICE("") : lookup_get_head_noun(text)};
    Change change = change_begin(request, room_definition->zone);
    Object *definition = creation_place_definition(&change, parameters);
    bool succeeded = definition != nullptr;
    if (succeeded && has_table)
        succeeded = set_initial_values(&change, definition, value_as_table(values));
    else if (succeeded && text.length)
        succeeded = creation_set_initial_text(&change, definition, is_room ? "title" : "brief", text);
    return creation_end_change(&change, definition, succeeded, "Made");
}
