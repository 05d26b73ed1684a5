#include "builder/operations/room_creation.h"

#include <assert.h>

#include "builder/operations/change.h"
#include "builder/operations/creation.h"
#include "builder/operations/literal.h"
#include "builder/operations/object_lookup.h"
#include "builder/operations/removal.h"
#include "core/catalog/catalog.h"
#include "core/catalog/overrides.h"
#include "core/catalog/required_definitions.h"
#include "core/loader/kind_attributes.h"
#include "core/text/words.h"
#include "core/world/exits.h"
#include "game/session/account.h"

/* The directions of a pair of exits. A buffer is empty if that exit is not to be created. */
typedef struct {
    Buffer forward;
    Buffer back;
} ExitDirections;

static void clear_exit_directions(ExitDirections *directions) {
    buffer_free(&directions->forward);
    buffer_free(&directions->back);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExitDirections, clear_exit_directions)

/* Writes `typed_direction` to the empty buffer `out` in lowercase, with an abbreviation expanded. Writes nothing for
 * "none". */
static void normalize_direction(Buffer *out, Slice typed_direction) {
    words_append_folded(out, typed_direction);
    const Direction *compass_direction = direction_find(buffer_get_slice(out));
    if (compass_direction || slice_equals_string(buffer_get_slice(out), "none")) out->length = 0;
    if (compass_direction) buffer_append_string(out, compass_direction->name);
}

/* Parses "FORWARD[/BACK]". BACK may be omitted only if FORWARD has an opposite, or is "none". */
static bool parse_directions(BuilderRequest *request, Slice text, ExitDirections *directions) {
    normalize_direction(&directions->forward, slice_pop_token(&text, '/'));
    const Direction *compass_direction = direction_find(buffer_get_slice(&directions->forward));
    normalize_direction(&directions->back,
                        text.length || !compass_direction ? text : slice_from_string(compass_direction->opposite));
    return compass_direction || text.length || !directions->forward.length ||
           request_refuse(request,
                          "\"%1$s\" is no point of the compass, so name the way back too: %1$s/out, or %1$s/none.",
                          buffer_get_string(&directions->forward));
}

static Object *get_kind(const BuilderRequest *request, const char *name) {
    return catalog_find_kind(request->game->catalog, slice_from_string(name));
}

/* Creates an exit between the room definitions `from` and `to`. Does nothing if `direction` is empty. */
static bool create_exit(Change *change, Object *from, Slice direction, const Object *to) {
    if (!direction.length) return true;
    assert(from->flags & OBJECT_DEFINITION && to->flags & OBJECT_DEFINITION);
    if (!request_can_edit(change->request, from))
        return request_refuse(
            change->request,
            "%s is not in a zone that you have been granted. For no way back, add /none to the direction.",
            request_format_label(change->request, from));
    Object *exit = creation_place_definition(
        change, (DefinitionParameters){.prototype = get_kind(change->request, REQUIRED_KIND_EXIT),
                                       .parent = from,
                                       .zone = from->zone,
                                       .name = SLICE(""),
                                       .suggested_name = direction});
    return exit && creation_set_initial_text(change, exit, "direction", direction) &&
           creation_set_initial_value(change, exit, "to", object_get_property(to, NAME_path)) &&
           change_record_creation(change, exit);
}

static void describe_exits(ExitDirections *directions, Buffer *out) {
    if (!directions->forward.length) return;
    buffer_printf(out, ", with an exit %s", buffer_get_string(&directions->forward));
    buffer_printf(out, directions->back.length ? " and one back %s" : " and none back",
                  buffer_get_string(&directions->back));
}

bool room_creation_dig_room(BuilderRequest *request, Slice direction_text, Slice name, Slice title) {
    World *world = request->game->world;
    g_auto(ExitDirections) directions = {};
    if (!parse_directions(request, direction_text, &directions)) return false;
    bool has_zone_prefix = memchr(name.data, '/', name.length);
    bool has_exits = directions.forward.length || directions.back.length;
    Zone zone =
        has_zone_prefix ? catalog_find_zone(world, slice_pop_token(&name, '/')) : request_get_current_zone(request);
    if (!zone || !account_can_edit_zone(request->account, zone))
        return request_refuse(request, zone ? "That is not a zone that you have been granted."
                                            : "There is no such zone. @zones lists them.");
    Object *current_room = has_exits ? creation_get_room_definition(request) : nullptr;
    if (has_exits && !current_room) return false;
    Change change = change_begin(request, zone);
    Object *room =
        creation_place_definition(&change, (DefinitionParameters){.prototype = get_kind(request, REQUIRED_KIND_ROOM),
                                                                  .parent = nullptr,
                                                                  .zone = zone,
                                                                  .name = name,
                                                                  .suggested_name = title});
    bool succeeded = room && creation_set_initial_text(&change, room, "title", title) &&
                     change_record_creation(&change, room) &&
                     create_exit(&change, current_room, buffer_get_slice(&directions.forward), room) &&
                     create_exit(&change, room, buffer_get_slice(&directions.back), current_room);
    g_auto(Buffer) exit_summary = {};
    describe_exits(&directions, &exit_summary);
    return change_end(&change, succeeded, "Dug %s%s.", succeeded ? request_format_label(request, room) : "",
                      buffer_get_string(&exit_summary));
}

bool room_creation_link_rooms(BuilderRequest *request, Slice direction_text, Object *room) {
    World *world = request->game->world;
    g_auto(ExitDirections) directions = {};
    Object *current_room = creation_get_room_definition(request), *destination = definition_get_for_object(world, room);
    if (!current_room || !parse_directions(request, direction_text, &directions)) return false;
    if (!directions.forward.length) return request_refuse(request, "Name a direction.");
    if (!(room->flags & OBJECT_ROOM) || !destination || room == destination)
        return request_refuse(request, "%s is not a room that an exit can lead to.",
                              request_format_label(request, room));
    const Object *return_exit = directions.back.length
                                    ? room_find_exit(request->game->world, room, buffer_get_slice(&directions.back))
                                    : nullptr;
    bool has_return_exit =
        return_exit && exit_get_destination(world, return_exit) == definition_get_placed_instance(world, current_room);
    Change change = change_begin(request, current_room->zone);
    bool succeeded =
        create_exit(&change, current_room, buffer_get_slice(&directions.forward), destination) &&
        (has_return_exit || create_exit(&change, destination, buffer_get_slice(&directions.back), current_room));
    g_auto(Buffer) exit_summary = {};
    describe_exits(&directions, &exit_summary);
    return change_end(&change, succeeded, "Linked %s to %s%s.", request_format_label(request, current_room),
                      request_format_label(request, room), buffer_get_string(&exit_summary));
}

static bool configure_door(Change *change, Object *door, Slice brief, Value key) {
    return (!brief.length || creation_set_initial_text(change, door, "brief", brief)) &&
           (!key.type || (creation_set_initial_value(change, door, "key", key) &&
                          creation_set_initial_value(change, door, "locked", value_from_boolean(true))));
}

/* Destroys `exit` and its return exit, and places a door to `destination`. Returns the door's definition, or nullptr
 * after refusing the request. */
static Object *replace_exits(Change *change, DefinitionParameters parameters, Object *exit, const Object *destination) {
    Object *return_exit = exit_find_return_exit(change->world, exit);
    if (return_exit && object_is_property_true(return_exit, NAME_two_sided)) return_exit = nullptr;
    g_auto(Value) direction = value_retain(object_get_property(exit, NAME_direction));
    g_auto(Value) return_direction = value_retain(object_get_property(return_exit, NAME_direction));
    const Direction *compass_direction = direction_find(value_as_slice(direction));
    if (return_exit && !request_check_editable(change->request, return_exit)) return nullptr;
    if (!removal_destroy_in_change(change, exit) ||
        (return_exit && return_exit != exit && !removal_destroy_in_change(change, return_exit)))
        return nullptr;
    Object *door = creation_place_definition(change, parameters);
    bool is_opposite =
        !return_direction.type ||
        (compass_direction && slice_equals_string(value_as_slice(return_direction), compass_direction->opposite));
    bool succeeded = door && creation_set_initial_value(change, door, "direction", direction) &&
                     (is_opposite || creation_set_initial_value(change, door, "back", return_direction)) &&
                     creation_set_initial_value(change, door, "to", object_get_property(destination, NAME_path));
    return succeeded ? door : nullptr;
}

bool room_creation_create_door(BuilderRequest *request, Slice direction, Slice name, Slice brief, Slice key) {
    World *world = request->game->world;
    Object *current_room = creation_get_room_definition(request);
    if (!current_room) return false;
    g_auto(Buffer) lowercase_direction = {};
    words_append_folded(&lowercase_direction, direction);
    Object *exit = room_find_exit(world, definition_get_placed_instance(world, current_room),
                                  buffer_get_slice(&lowercase_direction));
    Object *destination = exit ? exit_get_destination(world, exit) : nullptr;
    if (!destination || object_is_property_true(exit, NAME_two_sided) || !definition_get_for_object(world, destination))
        return request_refuse(request, destination ? "That exit cannot be made a door, or is one already."
                                                   : "No exit leads that way. Make one first, with @dig or @link.");
    Object *door_kind = get_kind(request, REQUIRED_KIND_DOOR);
    g_auto(Value) key_path =
        key.length ? literal_parse_value(request, attribute_get_by_property(door_kind, SLICE("key")), key) : NIL;
    if (key.length && !key_path.type) return false;
    Change change = change_begin(request, current_room->zone);
    DefinitionParameters parameters = {.prototype = door_kind,
                                       .parent = current_room,
                                       .zone = current_room->zone,
                                       .name = name,
                                       .suggested_name = lookup_get_head_noun(brief)};
    Object *door = replace_exits(&change, parameters, exit, destination);
    return creation_end_change(&change, door, door && configure_door(&change, door, brief, key_path),
                               key.length ? "Made and locked" : "Made");
}
