#include "builder/commands/building_commands.h"

#include "builder/commands/overwrite_check.h"
#include "builder/commands/reply.h"
#include "builder/operations/cloning.h"
#include "builder/operations/creation.h"
#include "builder/operations/object_lookup.h"
#include "builder/operations/properties.h"
#include "builder/operations/relocation.h"
#include "builder/operations/removal.h"
#include "builder/operations/renaming.h"
#include "builder/operations/request.h"
#include "builder/operations/room_creation.h"
#include "builder/operations/zones.h"
#include "core/catalog/catalog.h"
#include "core/catalog/required_definitions.h"
#include "game/runtime/action.h"
#include "game/runtime/chain.h"
#include "game/runtime/object_move.h"
#include "game/session/account.h"
#include "game/session/output.h"

/* Returns the text before the first "=" in `arguments`, and leaves the text after it in `arguments`. Both are
 * trimmed. If there is no "=", returns all the text. */
static Slice pop_left_side(Slice *arguments) {
    Slice left_side = slice_trim(slice_pop_token(arguments, '='));
    *arguments = slice_trim(*arguments);
    return left_side;
}

static bool has_equals_sign(Slice text) { return memchr(text.data, '=', text.length) != nullptr; }

static bool handle_dig(Game *game, Session *session, Slice arguments) {
    Slice name = pop_left_side(&arguments);
    Slice direction_text = slice_pop_word(&name);
    if (!direction_text.length || !arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    room_creation_dig_room(&request, direction_text, name, arguments);
    return reply_send_result(&request, session);
}

static bool handle_link(Game *game, Session *session, Slice arguments) {
    Slice direction_text = has_equals_sign(arguments) ? pop_left_side(&arguments) : slice_pop_word(&arguments);
    if (!direction_text.length || !arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *room = lookup_find_object(&request, arguments);
    if (room) room_creation_link_rooms(&request, direction_text, room);
    return reply_send_result(&request, session);
}

static bool handle_door(Game *game, Session *session, Slice arguments) {
    /* `key` starts as "DIRECTION [NAME] [with KEY]", and loses a word at a time until only KEY is left. */
    Slice key = pop_left_side(&arguments);
    Slice direction = slice_pop_word(&key);
    Slice name = slice_pop_word(&key);
    if (slice_equals_ignore_case(name, SLICE("with")))
        name.length = 0;
    else if (key.length && (!slice_equals_ignore_case(slice_pop_word(&key), SLICE("with")) || !key.length))
        return false;
    if (!direction.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    room_creation_create_door(&request, direction, name, arguments, key);
    return reply_send_result(&request, session);
}

/* The first word is a kind if a kind has that name, or if a second word precedes the "="; otherwise the kind is
 * Thing. Without "=", a single word after the kind is a name, and several words are a brief. */
static bool handle_make(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    bool is_assignment = has_equals_sign(arguments);
    Slice whole_text = arguments;
    Slice name = pop_left_side(&arguments);
    Slice after_first_word = name;
    Slice kind = slice_pop_word(&after_first_word);
    bool has_kind = catalog_find_kind(game->catalog, kind) || (is_assignment && after_first_word.length);
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    if (has_kind && !is_assignment && memchr(after_first_word.data, ' ', after_first_word.length))
        creation_create_object(&request, kind, SLICE(""), after_first_word);
    else if (has_kind)
        creation_create_object(&request, kind, after_first_word, arguments);
    else
        creation_create_object(&request, SLICE(REQUIRED_KIND_THING), is_assignment ? name : SLICE(""),
                               is_assignment ? arguments : whole_text);
    return reply_send_result(&request, session);
}

static bool handle_clone(Game *game, Session *session, Slice arguments) {
    Slice object_phrase = pop_left_side(&arguments);
    if (!object_phrase.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = lookup_find_object(&request, object_phrase);
    if (object) cloning_clone_object(&request, object, arguments);
    return reply_send_result(&request, session);
}

static bool set_property(Game *game, Session *session, Slice object_phrase, Slice property, Slice text) {
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = lookup_find_editable_object(&request, object_phrase);
    if (!object) return reply_send_result(&request, session);
    bool is_saved = overwrite_check_property(&request, session, object, property, OVERWRITE_RETRY_ADVICE) &&
                    properties_save_text(&request, object, property, text, SLICE(""));
    return reply_send_save_result(&request, session, is_saved);
}

static bool handle_describe(Game *game, Session *session, Slice arguments) {
    if (!has_equals_sign(arguments)) return false;
    Slice object_phrase = pop_left_side(&arguments);
    return set_property(game, session, object_phrase.length ? object_phrase : SLICE("here"), SLICE("description"),
                        arguments);
}

static bool handle_set(Game *game, Session *session, Slice arguments) {
    if (!has_equals_sign(arguments)) return false;
    Slice object_phrase = pop_left_side(&arguments);
    Slice property = slice_pop_last_word(&object_phrase);
    return object_phrase.length && set_property(game, session, object_phrase, property, arguments);
}

static bool handle_revert(Game *game, Session *session, Slice arguments) {
    Slice property = slice_pop_last_word(&arguments);
    if (!arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = lookup_find_editable_object(&request, arguments);
    if (object && overwrite_check_property(&request, session, object, property, OVERWRITE_RETRY_ADVICE))
        properties_revert_value(&request, object, property);
    return reply_send_result(&request, session);
}

static bool handle_rename(Game *game, Session *session, Slice arguments) {
    Slice object_phrase = pop_left_side(&arguments);
    if (!object_phrase.length || !arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = lookup_find_editable_object(&request, object_phrase);
    if (object) renaming_rename_object(&request, object, arguments);
    return reply_send_result(&request, session);
}

static bool handle_move(Game *game, Session *session, Slice arguments) {
    Slice object_phrase = pop_left_side(&arguments);
    if (!object_phrase.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = lookup_find_editable_object(&request, object_phrase);
    Object *destination =
        object ? lookup_find_editable_object(&request, arguments.length ? arguments : SLICE("here")) : nullptr;
    if (destination) relocation_move_object(&request, object, destination);
    return reply_send_result(&request, session);
}

static bool handle_evict(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = lookup_find_object(&request, arguments);
    if (object) removal_evict_object(&request, object);
    return reply_send_result(&request, session);
}

static bool handle_destroy(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = lookup_find_editable_object(&request, arguments);
    if (object) removal_destroy_object(&request, object);
    return reply_send_result(&request, session);
}

static void announce_teleport(Game *game, Object *character, const char *verb) {
    g_autofree char *text = g_strdup_printf("%s %s.", object_get_text(character, NAME_name).data, verb);
    output_render_to_room(game, object_get_room(character), slice_from_string(text),
                          (RenderContext){.world = game->world}, character);
}

static bool handle_go(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *found = lookup_find_object(&request, arguments), *account = account_find_by_name(game, arguments);
    if (!found && account) found = account_get_character(game, account);
    Object *room = found && !(found->flags & OBJECT_DEFINITION) ? object_get_room(found) : nullptr;
    if (found && !room) request_refuse(&request, "%s is in no room.", request_format_label(&request, found));
    if (!room) return reply_send_result(&request, session);
    chain_begin(game);
    announce_teleport(game, session->character, "vanishes");
    game_move_object(game, session->character, room);
    announce_teleport(game, session->character, "appears");
    action_show_room(game, session->character, (CallContext){});
    chain_finish(game);
    return true;
}

static bool handle_zone(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    if (zones_create_zone(&request, arguments))
        buffer_printf(&request.message, " Dig its first room with: @dig none %.*s/NAME = TITLE", SLICE_ARGS(arguments));
    return reply_send_result(&request, session);
}

const BuilderCommand BUILDING_COMMANDS[] = {
    {"@dig", "DIRECTION[/BACK] [[ZONE/]NAME] = TITLE",
     "Make a room, with exits both ways: @dig north = The Vault. Either direction can be \"none\".", handle_dig,
     ACCOUNT_ROLE_BUILDER},
    {"@link", "DIRECTION[/BACK] = ROOM", "Make exits to a room and back: @link down/none = cellar", handle_link,
     ACCOUNT_ROLE_BUILDER},
    {"@door", "DIRECTION [NAME] [with KEY] [= BRIEF]",
     "Turn an exit into a door. With a key, it is locked: @door north with key = an iron gate", handle_door,
     ACCOUNT_ROLE_BUILDER},
    {"@make", "[KIND] [NAME] = BRIEF|{ PROPERTIES }",
     "Make something here: @make a brass key, @make being = the porter, @make counter = { max = 3 }", handle_make,
     ACCOUNT_ROLE_BUILDER},
    {"@clone", "OBJECT [= NAME]", "Copy a thing or a room, with all that it holds but exits and players.", handle_clone,
     ACCOUNT_ROLE_BUILDER},
    {"@describe", "[OBJECT] = TEXT", "Set a description. Without an object, this room's.", handle_describe,
     ACCOUNT_ROLE_BUILDER},
    {"@set", "OBJECT PROPERTY = [VALUE]", "Set a property: @set cake edible = true. No value removes it.", handle_set,
     ACCOUNT_ROLE_BUILDER},
    {"@revert", "OBJECT PROPERTY", "Drop what play has put in a property, or if nothing, what a builder has.",
     handle_revert, ACCOUNT_ROLE_BUILDER},
    {"@rename", "OBJECT = NAME", "Change the name that scripts and wires find it by.", handle_rename,
     ACCOUNT_ROLE_BUILDER},
    {"@move", "OBJECT [= PLACE]", "Move something to where it belongs. Without a place, here.", handle_move,
     ACCOUNT_ROLE_BUILDER},
    {"@destroy", "OBJECT", "Destroy an object, all that it holds, and any exits to it.", handle_destroy,
     ACCOUNT_ROLE_BUILDER},
    {"@evict", "OBJECT", "Send home another zone's thing that lies in your room, or destroy a spawned one.",
     handle_evict, ACCOUNT_ROLE_BUILDER},
    {"@go", "OBJECT|PLAYER", "Go to a room, or to wherever something is.", handle_go, ACCOUNT_ROLE_BUILDER},
    {"@zone", "NAME", "Make a zone.", handle_zone, ACCOUNT_ROLE_ADMIN},
    {},
};
