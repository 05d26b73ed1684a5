#include "builder/commands/account_commands.h"

#include "builder/commands/reply.h"
#include "builder/operations/placements.h"
#include "core/catalog/catalog.h"
#include "game/session/account.h"
#include "game/session/audit.h"
#include "game/session/builder_state.h"
#include "game/session/output.h"
#include "game/session/session.h"

static bool handle_claim(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    if (!account_claim_admin(game, session->account, arguments)) {
        output_write_line(game, session,
                          game->claim_code ? SLICE("That is not the code.") : SLICE("This game has an admin already."));
        return true;
    }
    builder_state_get_or_create(session);
    audit_log_and_reply(game, session, "You are now this game's admin. @help lists what you can do.");
    return true;
}

/* Returns the account called `name`. If there is none, tells `session` and returns nullptr. */
static Object *find_account(Game *game, Session *session, Slice name) {
    Object *account = account_find_by_name(game, name);
    if (!account) output_write_line(game, session, SLICE("No one has that name."));
    return account;
}

/* Returns the zone called `name`. If there is none, tells `session` and returns ZONE_NONE. */
static Zone find_zone(Game *game, Session *session, Slice name) {
    Zone zone = catalog_find_zone(game->world, name);
    if (!zone) output_write_line(game, session, SLICE("There is no such zone. A zone is a directory of the world."));
    return zone;
}

/* Tells `session` how many placements `zone` has on players, if it has any. */
static void report_placements(Game *game, Session *session, Zone zone) {
    uint32_t count = placements_list(game, zone, nullptr, nullptr);
    if (!count) return;
    const char *name = object_get_text(world_get_zone_usage(game->world, zone)->zone_object, NAME_name).data;
    output_printf(
        game, session,
        "The zone %s has %u placement%s on players. \"@placed %s\" lists them, and \"@unplace %s\" removes them.", name,
        count, count == 1 ? "" : "s", name, name);
}

static bool handle_role(Game *game, Session *session, Slice arguments) {
    Slice name = slice_pop_word(&arguments);
    AccountRole role;
    if (!account_parse_role(arguments, &role)) return false;
    Object *account = find_account(game, session, name);
    if (account == session->account) {
        output_write_line(game, session,
                          SLICE("Only another admin can change your role, so that the game always has one."));
    } else if (account) {
        g_auto(Buffer) was_editable = {};
        for (uint32_t zone = 0; zone < game->world->zone_usage.count; zone++)
            buffer_append_byte(&was_editable, (char)account_can_edit_zone(account, (Zone)zone));
        account_set_role(game, account, role);
        Session *target_session = session_find_by_character(account_get_character(game, account));
        if (target_session && role != ACCOUNT_ROLE_PLAYER) builder_state_get_or_create(target_session);
        audit_log_and_reply(game, session, "%s now has the role %s.", object_get_text(account, NAME_name).data,
                            ACCOUNT_ROLE_NAMES[role]);
        for (uint32_t zone = 1; zone < was_editable.length; zone++)
            if (was_editable.data[zone] && !account_can_edit_zone(account, (Zone)zone))
                report_placements(game, session, (Zone)zone);
    }
    return true;
}

static bool set_zone_grant(Game *game, Session *session, Slice arguments, bool is_granted) {
    Slice name = slice_pop_word(&arguments);
    if (!arguments.length) return false;
    Object *account = find_account(game, session, name);
    Zone zone = account ? find_zone(game, session, arguments) : ZONE_NONE;
    if (!zone) return true;
    account_set_zone_grant(game, account, zone, is_granted);
    audit_log_and_reply(game, session, "%s %s the zone %.*s%s.", object_get_text(account, NAME_name).data,
                        is_granted ? "is granted" : "no longer has", SLICE_ARGS(arguments),
                        is_granted && account_get_role(account) == ACCOUNT_ROLE_PLAYER
                            ? ", which takes effect with the role builder"
                            : "");
    if (!is_granted) report_placements(game, session, zone);
    return true;
}

static bool handle_grant(Game *game, Session *session, Slice arguments) {
    return set_zone_grant(game, session, arguments, true);
}

static bool handle_revoke(Game *game, Session *session, Slice arguments) {
    return set_zone_grant(game, session, arguments, false);
}

/* Implements @placed, and with `should_remove`, @unplace. */
static bool run_placement_command(Game *game, Session *session, Slice arguments, bool should_remove) {
    Slice zone_name = slice_pop_word(&arguments);
    if (!zone_name.length) return false;
    Zone zone = find_zone(game, session, zone_name);
    const Object *account = zone && arguments.length ? find_account(game, session, arguments) : nullptr;
    if (!zone || (arguments.length && !account)) return true;
    const Object *player = account ? account_get_character(game, account) : nullptr;
    if (should_remove) {
        uint32_t count = placements_remove(game, zone, player);
        audit_log_and_reply(game, session, "Removed %u placement%s of the zone %.*s.", count, count == 1 ? "" : "s",
                            SLICE_ARGS(zone_name));
        return true;
    }
    g_auto(Buffer) text = {};
    if (!placements_list(game, zone, player, &text)) buffer_append_string(&text, "There are no placements.");
    return reply_send_paged_text(game, session, &text);
}

static bool handle_placed(Game *game, Session *session, Slice arguments) {
    return run_placement_command(game, session, arguments, false);
}

static bool handle_unplace(Game *game, Session *session, Slice arguments) {
    return run_placement_command(game, session, arguments, true);
}

const BuilderCommand ACCOUNT_COMMANDS[] = {
    {"@claim", "CODE", "Become the first admin, with the code that the server printed.", handle_claim,
     ACCOUNT_ROLE_PLAYER},
    {"@role", "NAME player|builder|admin", "Set a player's role.", handle_role, ACCOUNT_ROLE_ADMIN},
    {"@grant", "NAME ZONE", "Let a builder edit a zone.", handle_grant, ACCOUNT_ROLE_ADMIN},
    {"@revoke", "NAME ZONE", "Take a zone back.", handle_revoke, ACCOUNT_ROLE_ADMIN},
    {"@placed", "ZONE [NAME]", "List the scripts, properties and timers that a zone has placed on players.",
     handle_placed, ACCOUNT_ROLE_ADMIN},
    {"@unplace", "ZONE [NAME]", "Remove what a zone has placed on players.", handle_unplace, ACCOUNT_ROLE_ADMIN},
    {},
};
