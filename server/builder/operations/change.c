#include "builder/operations/change.h"

#include <assert.h>
#include <inttypes.h>

#include "builder/operations/edit_target.h"
#include "builder/operations/history.h"
#include "builder/operations/literal.h"
#include "core/catalog/catalog.h"
#include "core/catalog/instance.h"
#include "core/catalog/overrides.h"
#include "core/loader/source_index.h"
#include "core/script/suspension.h"
#include "core/signal/hook_name.h"
#include "core/world/containment.h"
#include "core/world/exits.h"
#include "core/world/inheritance.h"
#include "core/world/property.h"
#include "core/world/table_fields.h"
#include "game/runtime/chain.h"
#include "game/runtime/command_invocation.h"
#include "game/runtime/object_move.h"
#include "game/runtime/snapshot.h"
#include "game/session/game_state.h"

Change change_begin(BuilderRequest *request, Zone zone) {
    World *world = request->game->world;
    const ZoneUsage *usage = world_get_zone_usage(world, zone);
    chain_begin(request->game);
    return (Change){.request = request,
                    .world = world,
                    .zone = zone,
                    .savepoint = undo_log_open_savepoint(&world->undo),
                    .initial_zone_bytes = usage->used_bytes,
                    .initial_object_count = usage->object_count,
                    .steps = table_new()};
}

/* Refuses a change that raises the zone's usage above a quota. A zone that is already over a quota may stay level or
 * shrink. */
static bool check_quotas(const Change *change) {
    const ZoneUsage *usage = world_get_zone_usage(change->world, change->zone);
    const Settings *settings = &change->request->game->settings;
    if (usage->used_bytes > MAX(change->initial_zone_bytes, settings->max_zone_bytes))
        return request_refuse(change->request, "This zone would exceed zone.bytes (%" PRId64 ").",
                              settings->max_zone_bytes);
    if (usage->object_count > MAX(change->initial_object_count, settings->max_objects_per_zone))
        return request_refuse(change->request, "This zone would exceed zone.objects (%" PRId64 ").",
                              settings->max_objects_per_zone);
    return true;
}

/* Invokes the script command `command` on the objects that inherit from each of `target_ids`. */
static void notify_derived_objects(Game *game, ObjectIds *target_ids, const char *command) {
    array_each (id, target_ids)
        if (object_exists(world_get_object(game->world, *id)))
            invoke_command_on_derived_objects(game, world_get_object(game->world, *id), command);
}

/* Starts the new objects, and notifies the edited objects of their new scripts and values. */
static void run_commit_hooks(Change *change) {
    Game *game = change->request->game;
    array_each (id, &change->created_ids) {
        Object *object = world_get_object(game->world, *id);
        if (object_exists(object)) snapshot_start(game, object);
    }
    notify_derived_objects(game, &change->script_edited_ids, COMMAND_PREFIX "edited");
    notify_derived_objects(game, &change->value_edited_ids, COMMAND_PREFIX "tuned");
}

bool change_end(Change *change, bool succeeded, const char *format, ...) {
    BuilderRequest *request = change->request;
    Game *game = request->game;
    assert(chain_is_running(game));
    succeeded = succeeded && check_quotas(change);
    if (succeeded) {
        request->message.length = 0;
        va_list arguments;
        va_start(arguments, format);
        buffer_vprintf(&request->message, format, arguments);
        va_end(arguments);
        history_add_entry(request, change->zone, change->steps, change->undone_change_number,
                          buffer_get_slice(&request->message));
        buffer_append(&request->message, buffer_get_slice(&change->warnings));
        undo_log_release_savepoint(&change->world->undo);
    } else {
        undo_log_roll_back(&change->world->undo, change->savepoint);
    }
    chain_finish(game);
    if (succeeded) run_commit_hooks(change);
    value_release(value_from_table(change->steps));
    array_free(&change->created_ids);
    array_free(&change->script_edited_ids);
    array_free(&change->value_edited_ids);
    buffer_free(&change->warnings);
    return succeeded;
}

void change_warn(Change *change, const char *format, ...) {
    buffer_append_string(&change->warnings, "\nWarning: ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&change->warnings, format, arguments);
    va_end(arguments);
}

void change_warn_if_spawned(Change *change, Object *object) {
    const Object *target = edit_target_resolve(change->world, object);
    if (target->id == VARIABLES_OBJECT_ID)
        change_warn(change, "the world's variables are part of play, so no export will have the change.");
    else if (!(target->flags & OBJECT_DEFINITION) && target->prototype && target->prototype->zone)
        change_warn(change, "%s is one copy of %s, so no export will have the change.",
                    request_format_label(change->request, target), object_get_text(target, NAME_path).data);
}

Table *change_add_step(Change *change, StepKind kind, const Object *object) {
    assert(chain_is_running(change->request->game));
    Table *step = table_new();
    table_set_field(step, "kind", value_from_integer(kind));
    table_set_field(step, "id", value_from_object(object));
    table_set_field(step, "zone", value_from_integer(request_get_edit_zone(change->request, object)));
    table_set_text_field(step, "object", slice_from_string(request_format_label(change->request, object)));
    table_append_item(change->steps, value_from_table(step));
    return step;
}

/* Refuses if the room of `exit`, which may be nullptr, has another exit in the same direction. */
static bool check_unique_direction(Change *change, const Object *exit) {
    Slice direction = exit && exit->location ? exit_get_direction(exit) : SLICE("");
    const Object *other;
    for (uint32_t cursor = 0; direction.length && (other = room_get_next_exit(exit->location, &cursor));)
        if (other != exit && slice_equals(exit_get_direction(other), direction))
            return request_refuse(change->request, "%s already has an exit %s.",
                                  request_format_label(change->request, exit->location), direction.data);
    return true;
}

bool change_update_exit(Change *change, Object *exit) {
    instance_update_far_side(change->world, exit);
    const Object *far_side = instance_get_far_side(change->world, exit);
    if (far_side && far_side->location && !request_can_edit(change->request, far_side->location))
        return request_refuse(change->request,
                              "A door has a side in %s, which is not in a zone that you have been granted.",
                              request_format_label(change->request, far_side->location));
    return check_unique_direction(change, exit) && check_unique_direction(change, far_side);
}

/* Calls change_update_exit on each exit that inherits from `target`. */
static bool update_derived_exits(Change *change, const Object *target) {
    g_auto(ObjectIds) exit_ids = {};
    world_append_descendants(change->world, target, NAME_NONE, &exit_ids);
    array_each (id, &exit_ids)
        if (!change_update_exit(change, world_get_object(change->world, *id))) return false;
    return true;
}

bool change_check_file_references(Change *change, const Object *definition, bool includes_names) {
    const Catalog *catalog = change->request->game->catalog;
    for (const Object *item = definition; item; item = object_get_next_within(item, definition)) {
        if (!definition_is_active_live_built(item)) continue;
        const char *file = source_index_find_dependent_file(catalog, item->zone, object_get_text(item, NAME_path));
        if (!file && includes_names)
            file = source_index_find_dependent_file(catalog, item->zone, catalog_get_definition_name(item));
        if (file)
            return request_refuse(change->request, "The file %s names %s. Change that first.", file,
                                  object_get_text(item, NAME_path).data);
    }
    return true;
}

bool change_check_name_available(Change *change, const Object *definition, Slice name) {
    Objects same_name_definitions = catalog_find_definitions(change->request->game->catalog, definition->zone, name);
    /* Exits are named after their directions, so every room may have a "north". */
    array_each (other, &same_name_definitions)
        if (*other != definition && !((*other)->flags & OBJECT_EXIT && direction_find(name)))
            return request_refuse(change->request, "The name \"%.*s\" is taken, by %s.", SLICE_ARGS(name),
                                  object_get_text(*other, NAME_path).data);
    return true;
}

bool change_update_catalog_path(Change *change, Object *definition) {
    return catalog_update_paths(change->request->game->catalog, definition) ||
           request_refuse(change->request, "Something else has the path %s.",
                          object_get_text(definition, NAME_path).data);
}

/* Stores the current value of property `name` of `target` in `field` of `step`, as text for @diff. */
static void put_formatted_value(Change *change, Table *step, const char *field, const Object *target, Name name) {
    g_auto(Buffer) text = {};
    literal_format_property(&text, change->world, target, world_get_name_string(change->world, name),
                            object_get_property(target, name));
    table_set_text_field(step, field, buffer_get_slice(&text));
}

static void append_unless_last(ObjectIds *ids, ObjectId id) {
    if (!ids->count || ids->items[ids->count - 1] != id) array_push(ids, id);
}

bool change_set_property(Change *change, Object *target, Name name, Value value) {
    Game *game = change->request->game;
    World *world = change->world;
    Object *placed = target->flags & OBJECT_DEFINITION ? definition_get_placed_instance(world, target) : nullptr;
    Object *root = game_get_root(game);
    Table *step = change_add_step(change, STEP_SET, target);
    table_set_text_field(step, "name", world_get_name_string(world, name));
    table_set_field(step, "old", value_copy(edit_target_get_value(world, target, name)));
    table_set_field(step, "new", value_copy(value));
    put_formatted_value(change, step, "before", target, name);
    /* Saving a suspended script lifts its suspension. */
    if (value.type == VALUE_SCRIPT && object_get_own_property(root, NAME_suspended))
        world_set_property_entry(world, root, NAME_suspended,
                                 value_from_integer(suspension_get_script_key(game->vm, value.as.script, name)), NIL,
                                 ZONE_NONE);
    bool is_rename = name == NAME_name;
    bool is_rename_allowed = !is_rename || (change_check_file_references(change, target, true) &&
                                            change_check_name_available(change, target, value_as_slice(value)));
    if (target->flags & OBJECT_DEFINITION)
        overrides_set_value(world, target, name, value);
    else
        world_set_property(world, target, name, value, change->zone);
    if (placed) world_set_property(world, placed, name, NIL, ZONE_NONE);
    put_formatted_value(change, step, "after", target, name);
    bool is_script = slice_starts_with(world_get_name_string(world, name), SLICE("lua:"));
    append_unless_last(is_script ? &change->script_edited_ids : &change->value_edited_ids, target->id);
    if (is_rename) return is_rename_allowed && change_update_catalog_path(change, target);
    return !(target->flags & OBJECT_EXIT) || !name_is_structural(name) || update_derived_exits(change, target);
}

bool change_move_object(Change *change, Object *object, Object *destination) {
    BuilderRequest *request = change->request;
    if (object_is_within(destination, object)) return request_refuse(request, "It cannot be put inside itself.");
    Table *step = change_add_step(change, STEP_MOVE, object);
    table_set_field(step, "old", value_from_object(object->location));
    table_set_field(step, "new", value_from_object(destination));
    if (!(object->flags & OBJECT_DEFINITION)) {
        table_set_text_field(step, "name", SLICE("location"));
        table_set_text_field(step, "before", slice_from_string(request_format_label(request, object->location)));
        table_set_text_field(step, "after", slice_from_string(request_format_label(request, destination)));
        game_move_object(request->game, object, destination);
        return true;
    }
    if (!change_check_file_references(change, object, false)) return false;
    world_move_object(change->world, object, destination);
    return change_update_catalog_path(change, object);
}

bool change_record_creation(Change *change, Object *definition) {
    Object *object = definition_get_placed_instance(change->world, definition);
    assert(object);
    table_set_text_field(change_add_step(change, STEP_CREATE, definition), "after",
                         object_get_text(definition, NAME_path));
    array_push(&change->created_ids, object->id);
    return !(object->flags & OBJECT_EXIT) || change_update_exit(change, object);
}
