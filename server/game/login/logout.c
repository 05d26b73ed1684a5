#include "game/login/logout.h"

#include "core/catalog/catalog.h"
#include "core/catalog/required_definitions.h"
#include "core/world/containment.h"
#include "core/world/inheritance.h"
#include "core/world/property.h"
#include "game/runtime/action.h"
#include "game/runtime/input_state.h"
#include "game/session/account.h"
#include "game/session/audit.h"
#include "game/session/output.h"

static void remove_character(Game *game, Object *character) {
    input_state_reset(game, character);
    world_set_property(game->world, account_find_by_character(game, character), NAME_room,
                       value_from_object(object_get_room(character)), ZONE_NONE);
    world_move_object(game->world, character, nullptr);
}

/* Raises `linkdie` unless the player has quit. */
static void leave_world(Game *game, Session *session) {
    Object *character = session->character;
    /* From here on, output for the character goes to the inbox. */
    character->extension->session = nullptr;
    session->character = session->account = nullptr;
    if (!session->is_quitting) action_raise_signal_in_new_chain(game, character, REQUIRED_SIGNAL_LINKDIE);
    remove_character(game, character);
}

void logout_remove_orphaned_characters(Game *game) {
    Object *player_kind = catalog_find_kind(game->catalog, SLICE(REQUIRED_KIND_PLAYER));
    Object *character;
    for (uint32_t cursor = 0; (character = world_get_next_derived_object(game->world, player_kind, &cursor));) {
        if (!(character->flags & OBJECT_PLAYER) || !character->location || session_find_by_character(character))
            continue;
        action_raise_signal_in_new_chain(game, character, REQUIRED_SIGNAL_LINKDIE);
        remove_character(game, character);
    }
}

static void close_session(Game *game, Session *session) {
    session->state = SESSION_CLOSED;
    output_mark_pending(game, session);
    if (session->character) leave_world(game, session);
}

void logout_close_session(Game *game, Session *session) {
    if (session->character) audit_log_event(game, session, LOG_INFO, "left");
    close_session(game, session);
}

void logout_force_disconnect(Game *game, Session *session, const char *cause) {
    audit_log_event(game, session, LOG_INFO, "disconnected: %s", cause);
    close_session(game, session);
}
