#include "game/login/authentication.h"

#include <inttypes.h>

#include "base/password.h"
#include "core/catalog/required_definitions.h"
#include "core/text/control_codes.h"
#include "game/command/prompt.h"
#include "game/login/login.h"
#include "game/login/logout.h"
#include "game/session/account.h"
#include "game/session/audit.h"
#include "game/session/credential_filter.h"
#include "game/session/key_mode.h"
#include "game/session/lockout.h"
#include "game/session/output.h"
#include "game/session/restriction.h"
#include "game/session/throttle.h"

constexpr int MAX_CONNECTION_FAILURE_COUNT = 5; /* the connection is closed at this many wrong passwords */

static void clear_string(SharedString **text) { g_clear_pointer(text, shared_string_release); }

static void show_input_prompt(Game *game, Session *session, SessionState state, const char *prompt_text) {
    session->state = state;
    if (state != SESSION_AWAITING_NAME) output_write_control_code(game, session, CONTROL_CODE_HIDE_INPUT);
    output_write_prompt(game, session, slice_from_string(prompt_text));
}

static void prompt_for_new_password(Game *game, Session *session) {
    show_input_prompt(game, session, SESSION_AWAITING_NEW_PASSWORD, "Choose a password: ");
}

/* Shows `message`, if any, and returns `session` to the name prompt, or to play if it is logged in. */
static void reset_authentication(Game *game, Session *session, const char *message) {
    clear_string(&session->pending_account_name);
    clear_string(&session->pending_password);
    if (message) output_write_line(game, session, slice_from_string(message));
    if (session->account)
        session->state = SESSION_PLAYING;
    else
        show_input_prompt(game, session, SESSION_AWAITING_NAME, "Name: ");
}

static bool refuse_if_registration_closed(Game *game, Session *session) {
    return restriction_report_if_active(game, session,
                                        restriction_find(game, RESTRICTION_REGISTRATION_CLOSED, REGISTRATION_TARGET),
                                        "This game is not taking new players");
}

void auth_show_login_screen(Game *game, Session *session) {
    Slice address = slice_from_string(session->address);
    if (address.length && restriction_report_if_active(game, session, restriction_find_address_ban(game, address),
                                                       "Your address is banned")) {
        /* No rate limit applies to a refused connection, so a higher level would let one address flood the log. */
        audit_log_event(game, session, LOG_DEBUG, "turned away by a ban");
        logout_close_session(game, session);
        return;
    }
    reset_authentication(game, session,
                         "This is a Belfry world.\n"
                         "Type your name to begin, or a new name to make a character.\n"
                         "On one line: \"connect NAME PASSWORD\" or \"create NAME PASSWORD\".\n");
}

static void request_verification(Game *game, Session *session, Slice password) {
    Object *account = account_find_by_name(game, shared_string_get_slice(session->pending_account_name));
    Milliseconds lockout_ms = lockout_get_remaining_ms(game, account, session->address);
    if (lockout_ms > 0 && game->settings.is_rate_limited) {
        output_printf(game, session, "Too many wrong passwords for that name. Try again in %" PRId64 " s.",
                      (lockout_ms + 999) / 1000);
        reset_authentication(game, session, nullptr);
        return;
    }
    if (!throttle_try_acquire(game, session, THROTTLE_LOGINS)) {
        reset_authentication(game, session, nullptr);
        return;
    }
    /* An attempt counts as failed until it is verified, so that concurrent attempts are throttled too. */
    lockout_record_failure(game, account, session->address);
    session->state = SESSION_VERIFYING_PASSWORD;
    g_autofree char *password_copy = slice_duplicate(password);
    game->driver.check_password(game->driver.context, session->connection_handle, password_copy,
                                object_get_text(account, NAME_password).data);
}

static void request_hash(Game *game, Session *session, Slice password) {
    if (!session->account && !throttle_try_acquire(game, session, THROTTLE_ACCOUNTS)) {
        reset_authentication(game, session, nullptr);
        return;
    }
    session->state = SESSION_HASHING_PASSWORD;
    g_autofree char *password_copy = slice_duplicate(password);
    game->driver.check_password(game->driver.context, session->connection_handle, password_copy, nullptr);
}

static void on_create(Game *game, Session *session, Slice name, Slice password) {
    const char *error = account_validate_name(game, name);
    if (!error && password.length) error = password_validate(password);
    if (refuse_if_registration_closed(game, session))
        reset_authentication(game, session, nullptr);
    else if (error)
        reset_authentication(game, session, error);
    else if (password.length)
        request_hash(game, session, password);
    else
        prompt_for_new_password(game, session);
}

static void on_connect(Game *game, Session *session, Slice name, Slice password) {
    if (!account_find_by_name(game, name))
        reset_authentication(game, session, "No one has that name. To make a character, type just the name.");
    else if (password.length)
        request_verification(game, session, password);
    else
        show_input_prompt(game, session, SESSION_AWAITING_PASSWORD, "Password: ");
}

static void on_confirmation(Game *game, Session *session, PromptContext *, Slice answer, int64_t) {
    if (slice_equals_string(answer, "yes"))
        prompt_for_new_password(game, session);
    else
        reset_authentication(game, session, nullptr);
}

static void on_name(Game *game, Session *session, Slice line) {
    LoginLine login = login_line_parse(line);
    session->pending_account_name = shared_string_new(login.name);
    if (login.kind == LOGIN_QUIT) {
        output_write_line(game, session, SLICE("Goodbye."));
        logout_close_session(game, session);
    } else if (!line.length) {
        reset_authentication(game, session, nullptr);
    } else if (!login.name.length || login.kind == LOGIN_HELP) {
        auth_show_login_screen(game, session);
    } else if (login.kind == LOGIN_CREATE) {
        on_create(game, session, login.name, login.password);
    } else if (login.kind == LOGIN_CONNECT || account_find_by_name(game, login.name)) {
        on_connect(game, session, login.name, login.password);
    } else if (account_validate_name(game, login.name)) {
        reset_authentication(game, session, account_validate_name(game, login.name));
    } else {
        output_printf(game, session, "No one is called %s yet.", session->pending_account_name->bytes);
        if (refuse_if_registration_closed(game, session))
            reset_authentication(game, session, nullptr);
        else
            prompt_open(game, session, REQUIRED_PROMPT_NEW_CHARACTER, nullptr, (PromptContext){}, on_confirmation);
    }
}

static void on_new_password(Game *game, Session *session, Slice password) {
    bool is_confirmation = session->state == SESSION_AWAITING_CONFIRMATION;
    const char *error = is_confirmation ? nullptr : password_validate(password);
    if (is_confirmation && !slice_equals(password, shared_string_get_slice(session->pending_password)))
        error = "Those two differ.";
    clear_string(&session->pending_password);
    if (error) {
        output_write_line(game, session, slice_from_string(error));
        prompt_for_new_password(game, session);
    } else if (is_confirmation) {
        request_hash(game, session, password);
    } else {
        session->pending_password = shared_string_new(password);
        show_input_prompt(game, session, SESSION_AWAITING_CONFIRMATION, "And once more: ");
    }
}

void auth_handle_line(Game *game, Session *session, Slice line) {
    if (session->state == SESSION_AWAITING_NAME) {
        on_name(game, session, line);
        return;
    }
    /* The client did not echo the line ending of the hidden input. */
    output_write_control_code(game, session, CONTROL_CODE_SHOW_INPUT);
    output_write_line(game, session, SLICE(""));
    if (!line.length)
        reset_authentication(game, session, session->account ? "Nothing has changed." : nullptr);
    else if (session->state == SESSION_AWAITING_PASSWORD)
        request_verification(game, session, line);
    else
        on_new_password(game, session, line);
}

void auth_begin_password_change(Game *game, Session *session) {
    session->pending_account_name = shared_string_new(object_get_text(session->account, NAME_name));
    show_input_prompt(game, session, SESSION_AWAITING_PASSWORD, "Your present password: ");
}

void auth_begin_password_reset(Game *game, Session *session, Slice name) {
    session->pending_account_name = shared_string_new(name);
    prompt_for_new_password(game, session);
}

static void on_hashed_during_play(Game *game, Session *session, Object *account, const char *hash) {
    bool is_own_account = account == session->account;
    if (!is_own_account && account_get_role(session->account) != ACCOUNT_ROLE_ADMIN) {
        output_write_line(game, session, SLICE("You are no longer an admin, so nothing has changed."));
    } else if (!account) {
        account = account_create(game, shared_string_get_slice(session->pending_account_name), hash);
        audit_log_and_reply(game, session, "%s can now log in.", object_get_text(account, NAME_name).data);
    } else {
        account_set_password(game, account, hash);
        audit_log_and_reply(game, session, "%s has a new password.", object_get_text(account, NAME_name).data);
        Session *other_session =
            is_own_account ? nullptr : session_find_by_character(account_get_character(game, account));
        if (other_session && restriction_report_if_active(game, other_session, (Restriction){.expires_at = NEVER},
                                                          "An admin has changed your password"))
            logout_force_disconnect(game, other_session, "an admin changed the password");
    }
    reset_authentication(game, session, nullptr);
}

static void finish_login(Game *game, Session *session, Object *account, bool is_new) {
    Slice name = object_get_text(account, NAME_name);
    if (restriction_report_if_active(game, session, restriction_find(game, RESTRICTION_BAN, name),
                                     "That character is banned")) {
        logout_force_disconnect(game, session, "the character is banned");
        return;
    }
    clear_string(&session->pending_account_name);
    login_enter_world(game, session, account, is_new);
}

static void on_hashed(Game *game, Session *session, Object *account, const char *hash) {
    if (session->account)
        on_hashed_during_play(game, session, account, hash);
    else if (account)
        reset_authentication(game, session, "That name has just been taken.");
    else if (refuse_if_registration_closed(game, session))
        reset_authentication(game, session, nullptr);
    else
        finish_login(game, session, account_create(game, shared_string_get_slice(session->pending_account_name), hash),
                     true);
}

static void on_correct_password(Game *game, Session *session, Object *account) {
    lockout_reset_address(game, account, session->address);
    if (session->account)
        prompt_for_new_password(game, session);
    else
        finish_login(game, session, account, false);
}

static void on_wrong_password(Game *game, Session *session, const Object *account) {
    audit_log_event(game, session, LOG_WARNING, "wrong password for %s", object_get_text(account, NAME_name).data);
    if (++session->failed_login_count < MAX_CONNECTION_FAILURE_COUNT) {
        reset_authentication(game, session, "That is not the password.");
        return;
    }
    output_write_line(game, session, SLICE("That is not the password. Goodbye."));
    logout_force_disconnect(game, session, "too many wrong passwords");
}

void auth_handle_password_result(Game *game, Session *session, bool has_succeeded, const char *hash) {
    if (session_is_ready_for_input(session)) return;
    Object *account = account_find_by_name(game, shared_string_get_slice(session->pending_account_name));
    if (session->state == SESSION_VERIFYING_PASSWORD && !account) /* possible only in a corrupt recording */
        reset_authentication(game, session, nullptr);
    else if (session->state == SESSION_VERIFYING_PASSWORD && has_succeeded)
        on_correct_password(game, session, account);
    else if (session->state == SESSION_VERIFYING_PASSWORD)
        on_wrong_password(game, session, account);
    else if (has_succeeded)
        on_hashed(game, session, account, hash);
    else
        reset_authentication(game, session, "The server is short of memory. Please try again.");
    if (session->key_state && session_is_playing(session)) key_mode_finish_line(game, session);
}
