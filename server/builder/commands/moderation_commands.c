#include "builder/commands/moderation_commands.h"

#include "game/login/authentication.h"
#include "game/login/logout.h"
#include "game/session/account.h"
#include "game/session/audit.h"
#include "game/session/output.h"
#include "game/session/restriction.h"
#include "game/session/session.h"

/* Resolves `target_text` to an account or, if `allows_address` is true, an address range. On failure, tells
 * `session` and returns false. */
static bool resolve_target(Game *game, Session *session, Slice target_text, bool allows_address,
                           RestrictionTarget *target) {
    if (restriction_target_parse(game, target_text, target) && (target->account || allows_address)) return true;
    output_printf(game, session, "No one has that name%s.",
                  allows_address ? ", and it is not an address such as 192.0.2.7 or 192.0.2.0/24" : "");
    return false;
}

/* Returns whether `session` is open, and belongs to the account or the address range of `target`. */
static bool matches_session(const RestrictionTarget *target, const Session *session) {
    AddressRange address;
    if (session->state == SESSION_CLOSED) return false;
    if (target->account) return session->account == target->account;
    return address_parse(slice_from_string(session->address), &address) && address_is_within(&address, &target->range);
}

/* Refuses a `target` that is an admin or matches `session`, so that an admin can always reach the game. */
static bool check_no_admin_lockout(Game *game, Session *session, const RestrictionTarget *target) {
    const char *error = nullptr;
    if (target->account && account_get_role(target->account) == ACCOUNT_ROLE_ADMIN)
        error = "That is an admin. Change their role first.";
    else if (matches_session(target, session))
        error = "That would shut you out too.";
    if (error) output_write_line(game, session, slice_from_string(error));
    return !error;
}

/* Parses "[for] [TIME] [REASON]" into `restriction`. TIME needs a unit, because a bare number could be the start of
 * the reason. On failure, tells `session` and returns false. */
static bool parse_restriction(Game *game, Session *session, Slice arguments, Restriction *restriction) {
    *restriction = (Restriction){
        .expires_at = NEVER, .reason = arguments, .admin_name = object_get_text(session->account, NAME_name)};
    Slice duration_text = slice_pop_word(&arguments);
    if (slice_equals_ignore_case(duration_text, SLICE("for"))) duration_text = slice_pop_word(&arguments);
    if (!duration_text.length || !g_ascii_isdigit(*duration_text.data)) return true;
    Milliseconds duration;
    if (g_ascii_isalpha(duration_text.data[duration_text.length - 1]) && duration_parse(duration_text, &duration) &&
        duration) {
        *restriction = (Restriction){
            .expires_at = game->now + duration, .reason = arguments, .admin_name = restriction->admin_name};
        return true;
    }
    output_write_line(game, session, SLICE("Write the time as one word, such as 30m, 12h or 7d."));
    return false;
}

static void confirm_restriction(Game *game, Session *session, RestrictionTarget *target, const char *state_name,
                                Restriction restriction) {
    g_auto(Buffer) description = {};
    restriction_format_terms(game, restriction, &description);
    audit_log_and_reply(game, session, "%s is %s%s.", buffer_get_string(&target->name), state_name,
                        buffer_get_string(&description));
}

static bool impose_restriction(Game *game, Session *session, Slice arguments, RestrictionKind kind) {
    if (!arguments.length) return false;
    g_auto(RestrictionTarget) target = {};
    Restriction restriction;
    if (!resolve_target(game, session, slice_pop_word(&arguments), kind == RESTRICTION_BAN, &target) ||
        !check_no_admin_lockout(game, session, &target) || !parse_restriction(game, session, arguments, &restriction))
        return true;
    restriction_add(game, kind, buffer_get_slice(&target.name), restriction);
    confirm_restriction(game, session, &target, kind == RESTRICTION_BAN ? "banned" : "muted", restriction);
    session_for_each (other, game) {
        if (!matches_session(&target, other)) continue;
        if (kind == RESTRICTION_MUTE)
            restriction_report_if_muted(game, other);
        else if (restriction_report_if_active(game, other, restriction, "An admin has banned you"))
            logout_force_disconnect(game, other, "an admin used @ban");
    }
    return true;
}

static bool lift_restriction(Game *game, Session *session, Slice arguments, RestrictionKind kind) {
    if (!arguments.length) return false;
    g_auto(RestrictionTarget) target = {};
    const char *state_name = kind == RESTRICTION_BAN ? "banned" : "muted";
    if (!resolve_target(game, session, arguments, kind == RESTRICTION_BAN, &target)) return true;
    if (!restriction_remove(game, kind, buffer_get_slice(&target.name))) {
        output_printf(game, session, "%s is not listed as %s. @bans shows who is.", buffer_get_string(&target.name),
                      state_name);
        return true;
    }
    audit_log_and_reply(game, session, "%s is no longer %s.", buffer_get_string(&target.name), state_name);
    if (kind == RESTRICTION_MUTE)
        output_tell_being(game, account_get_character(game, target.account), SLICE("You may speak again."));
    return true;
}

static bool handle_ban(Game *game, Session *session, Slice arguments) {
    return impose_restriction(game, session, arguments, RESTRICTION_BAN);
}

static bool handle_mute(Game *game, Session *session, Slice arguments) {
    return impose_restriction(game, session, arguments, RESTRICTION_MUTE);
}

static bool handle_unban(Game *game, Session *session, Slice arguments) {
    return lift_restriction(game, session, arguments, RESTRICTION_BAN);
}

static bool handle_unmute(Game *game, Session *session, Slice arguments) {
    return lift_restriction(game, session, arguments, RESTRICTION_MUTE);
}

static bool handle_bans(Game *game, Session *session, Slice arguments) {
    if (arguments.length) return false;
    g_auto(Buffer) list = {};
    restriction_format_list(game, RESTRICTION_BAN, "banned", &list);
    restriction_format_list(game, RESTRICTION_MUTE, "muted", &list);
    restriction_format_list(game, RESTRICTION_REGISTRATION_CLOSED, "closed", &list);
    output_write_line(game, session,
                      list.length ? slice_trim(buffer_get_slice(&list)) : SLICE("No one is banned or muted."));
    return true;
}

static bool handle_boot(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    g_auto(RestrictionTarget) target = {};
    if (!resolve_target(game, session, slice_pop_word(&arguments), true, &target)) return true;
    int disconnected_count = 0;
    session_for_each (other, game) {
        if (other == session || !matches_session(&target, other)) continue;
        restriction_report_if_active(game, other, (Restriction){.expires_at = NEVER, .reason = arguments},
                                     "An admin has disconnected you");
        logout_force_disconnect(game, other, "an admin used @boot");
        disconnected_count++;
    }
    if (disconnected_count)
        confirm_restriction(game, session, &target, "disconnected",
                            (Restriction){.expires_at = NEVER, .reason = arguments});
    else
        output_write_line(game, session,
                          matches_session(&target, session) ? SLICE("To leave, type \"quit\".")
                                                            : SLICE("They are not connected."));
    return true;
}

static bool handle_broadcast(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    const char *name = object_get_text(session->account, NAME_name).data;
    session_for_each (other, game) {
        if (other->state != SESSION_CLOSED)
            output_printf(game, other, "\n*** %s announces: %.*s", name, SLICE_ARGS(arguments));
    }
    return true;
}

static bool handle_registration(Game *game, Session *session, Slice arguments) {
    Slice word = slice_pop_word(&arguments);
    if (slice_equals_ignore_case(word, SLICE("closed")) || slice_equals_ignore_case(word, SLICE("close")))
        restriction_add(game, RESTRICTION_REGISTRATION_CLOSED, REGISTRATION_TARGET,
                        (Restriction){.expires_at = NEVER,
                                      .reason = arguments,
                                      .admin_name = object_get_text(session->account, NAME_name)});
    else if (slice_equals_ignore_case(word, SLICE("open")))
        restriction_remove(game, RESTRICTION_REGISTRATION_CLOSED, REGISTRATION_TARGET);
    else if (word.length)
        return false;
    if (!restriction_report_if_active(game, session,
                                      restriction_find(game, RESTRICTION_REGISTRATION_CLOSED, REGISTRATION_TARGET),
                                      "Registration is closed"))
        output_write_line(game, session, SLICE("Registration is open."));
    return true;
}

static bool handle_sessions(Game *game, Session *session, Slice arguments) {
    g_auto(RestrictionTarget) target = {};
    if (arguments.length && !resolve_target(game, session, arguments, true, &target)) return true;
    int session_count = 0;
    session_for_each (other, game) {
        if (arguments.length ? !matches_session(&target, other) : other->state == SESSION_CLOSED) continue;
        output_printf(game, session, "%-20s %s",
                      other->account ? object_get_text(other->account, NAME_name).data : "(logging in)",
                      other->address);
        session_count++;
    }
    output_printf(game, session, "%d connected.", session_count);
    return true;
}

static bool handle_password(Game *game, Session *session, Slice arguments) {
    if (arguments.length)
        output_write_line(game, session, SLICE("Type just @password. It then asks, and hides what you type."));
    else
        auth_begin_password_change(game, session);
    return true;
}

static bool is_one_word(Slice text) { return slice_pop_word(&text).length && !text.length; }

static bool handle_resetpassword(Game *game, Session *session, Slice arguments) {
    g_auto(RestrictionTarget) target = {};
    if (!is_one_word(arguments)) return false;
    if (!resolve_target(game, session, arguments, false, &target)) return true;
    if (target.account == session->account)
        auth_begin_password_change(game, session);
    else
        auth_begin_password_reset(game, session, arguments);
    return true;
}

static bool handle_register(Game *game, Session *session, Slice arguments) {
    if (!is_one_word(arguments)) return false;
    const char *error = account_validate_name(game, arguments);
    if (error)
        output_write_line(game, session, slice_from_string(error));
    else
        auth_begin_password_reset(game, session, arguments);
    return true;
}

const BuilderCommand MODERATION_COMMANDS[] = {
    {"@password", "", "Change your password.", handle_password, ACCOUNT_ROLE_PLAYER, .secret_argument_position = 1},
    {"@sessions", "[NAME|ADDRESS]", "List who is connected, and from where.", handle_sessions, ACCOUNT_ROLE_ADMIN},
    {"@broadcast", "TEXT", "Tell everyone who is connected.", handle_broadcast, ACCOUNT_ROLE_ADMIN},
    {"@boot", "NAME|ADDRESS [REASON]", "Disconnect someone. They can come back.", handle_boot, ACCOUNT_ROLE_ADMIN},
    {"@mute", "NAME [TIME] [REASON]", "Stop a player's words from reaching others: @mute Bob 2h shouting", handle_mute,
     ACCOUNT_ROLE_ADMIN},
    {"@unmute", "NAME", "Lift a mute.", handle_unmute, ACCOUNT_ROLE_ADMIN},
    {"@ban", "NAME|ADDRESS [TIME] [REASON]", "Shut out a player, an address or a range: @ban 192.0.2.0/24 7d spam",
     handle_ban, ACCOUNT_ROLE_ADMIN},
    {"@unban", "NAME|ADDRESS", "Lift a ban.", handle_unban, ACCOUNT_ROLE_ADMIN},
    {"@bans", "", "List the bans and mutes.", handle_bans, ACCOUNT_ROLE_ADMIN},
    {"@registration", "[open|closed [REASON]]", "Say whether anyone may make a character.", handle_registration,
     ACCOUNT_ROLE_ADMIN},
    {"@register", "NAME", "Make a character for someone. It asks for their password.", handle_register,
     ACCOUNT_ROLE_ADMIN, .secret_argument_position = 2},
    {"@resetpassword", "NAME", "Give a player a new password, which it asks for, and disconnect them.",
     handle_resetpassword, ACCOUNT_ROLE_ADMIN, .secret_argument_position = 2},
    {},
};
