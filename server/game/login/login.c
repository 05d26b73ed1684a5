#include "game/login/login.h"

#include "core/catalog/required_definitions.h"
#include "core/space/body_placement.h"
#include "core/world/containment.h"
#include "core/world/property.h"
#include "game/login/editor_draft.h"
#include "game/login/logout.h"
#include "game/runtime/action.h"
#include "game/runtime/chain.h"
#include "game/runtime/input_state.h"
#include "game/session/account.h"
#include "game/session/audit.h"
#include "game/session/key_mode.h"
#include "game/session/lockout.h"
#include "game/session/output.h"
#include "game/session/preferences.h"
#include "game/session/restriction.h"

static void deliver_inbox(Game *game, Session *session) {
    Slice inbox = object_get_text(session->account, NAME_inbox);
    if (!inbox.length) return;
    output_write_line(game, session, SLICE("\nWhile you were away:"));
    output_write_line(game, session, inbox);
    world_set_property(game->world, session->account, NAME_inbox, NIL, ZONE_NONE);
}

void login_attach_account(Game *game, Session *session, Object *account) {
    Object *character = account_get_character(game, account);
    /* A frame must release any keys that the previous session held. */
    if (character->location && input_state_get(character, INPUT_STATE_PRESSED).type)
        input_state_schedule_next_frame(game, character);
    session->state = SESSION_PLAYING;
    session->account = account;
    session->character = character;
    world_get_extension(game->world, character)->session = session;
    session->may_be_muted = restriction_find(game, RESTRICTION_MUTE, object_get_text(account, NAME_name)).expires_at;
    preferences_apply(game, session);
    lockout_add_known_address(game, account, session->address);
}

void login_enter_world(Game *game, Session *session, Object *account, bool is_new) {
    Object *character = account_get_character(game, account);
    Session *previous_session = session_find_by_character(character);
    if (previous_session) {
        output_write_line(game, previous_session,
                          SLICE("You have connected from somewhere else, so this connection is closing."));
        /* The character stays in the world, for the new session. */
        previous_session->character = nullptr;
        logout_force_disconnect(game, previous_session, "another connection logged in to the account");
        previous_session->account = nullptr;
    }
    login_attach_account(game, session, account);
    audit_log_event(game, session, LOG_INFO, is_new ? "made a character" : "logged in");
    output_printf(game, session,
                  is_new ? "Welcome, %s. Type \"help\" to see what you can do.\n" : "Welcome back, %s.\n",
                  object_get_text(account, NAME_name).data);
    editor_draft_handle_login(game, session);
    if (previous_session) {
        chain_begin(game);
        action_show_room(game, character, (CallContext){});
        chain_finish(game);
        key_mode_restore(game, session);
        return;
    }
    Object *room = world_get_referenced_object(game->world, account, NAME_room);
    world_move_object(game->world, character, room ? room : world_get_object(game->world, game->catalog->start_room));
    body_place_after_move(game->world, character, nullptr);
    action_raise_signal_in_new_chain(game, character, REQUIRED_SIGNAL_LOGIN);
    deliver_inbox(game, session);
    key_mode_restore(game, session);
}
