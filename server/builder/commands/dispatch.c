#include "builder/commands/dispatch.h"

#include <assert.h>

#include "base/suggest.h"
#include "builder/commands/account_commands.h"
#include "builder/commands/building_commands.h"
#include "builder/commands/debug_commands.h"
#include "builder/commands/editor.h"
#include "builder/commands/help.h"
#include "builder/commands/history_commands.h"
#include "builder/commands/inspection_commands.h"
#include "builder/commands/moderation_commands.h"
#include "builder/commands/reload_command.h"
#include "builder/commands/script_commands.h"
#include "builder/commands/server_commands.h"
#include "builder/commands/wire_commands.h"
#include "game/runtime/chain.h"
#include "game/session/account.h"
#include "game/session/audit.h"
#include "game/session/builder_state.h"
#include "game/session/output.h"

static CommandHandler handle_help;

static const BuilderCommand GENERAL_COMMANDS[] = {
    {"@help", "[COMMAND|HEADING|KIND]", "List these commands, or explain some, or a kind of entity.", handle_help,
     ACCOUNT_ROLE_BUILDER},
    {"@reload", "", "Read the world's files again, keeping its state.", reload_command_run, ACCOUNT_ROLE_ADMIN},
    {},
};

/* All @ commands, in the order in which @help lists them. */
static const CommandGroup COMMAND_GROUPS[] = {
    {BUILDING_COMMANDS, "Building"},       {SCRIPT_COMMANDS, "Scripts"},
    {EDITOR_COMMANDS, "Editing"},          {WIRE_COMMANDS, "Wires"},
    {INSPECTION_COMMANDS, "Looking"},      {DEBUG_COMMANDS, "Debugging"},
    {HISTORY_COMMANDS, "History"},         {GENERAL_COMMANDS, "General"},
    {SERVER_COMMANDS, "The server"},       {MODERATION_COMMANDS, "Moderation"},
    {ACCOUNT_COMMANDS, "Roles and zones"}, {},
};

static bool handle_help(Game *game, Session *session, Slice arguments) {
    help_show_topic(game, session, COMMAND_GROUPS, arguments);
    return true;
}

/* Returns the name of the only builder command that starts with `word`, or otherwise `word`. An abbreviation needs
 * at least two letters after the "@". Admin and player commands cannot be abbreviated. */
static Slice expand_abbreviation(Slice word) {
    Slice full_name = word;
    int match_count = 0;
    builder_commands_each (command, group, COMMAND_GROUPS) {
        if (slice_equals_ignore_case(word, slice_from_string(command->name))) return word;
        if (command->required_role != ACCOUNT_ROLE_BUILDER ||
            g_ascii_strncasecmp(command->name, word.data, word.length) != 0)
            continue;
        full_name = slice_from_string(command->name);
        match_count++;
    }
    return match_count == 1 && word.length > 2 ? full_name : word;
}

const BuilderCommand *builder_find_command(Slice word) {
    Slice name = expand_abbreviation(word);
    builder_commands_each (command, group, COMMAND_GROUPS)
        if (slice_equals_ignore_case(name, slice_from_string(command->name))) return command;
    return nullptr;
}

static void refuse_unknown_command(Game *game, Session *session, Slice word, AccountRole role) {
    Suggestion suggestion = {.input = word};
    builder_commands_each (command, group, COMMAND_GROUPS)
        if (account_role_includes(role, command->required_role))
            suggestion_add_candidate(&suggestion, slice_from_string(command->name));
    g_auto(Buffer) text = {};
    buffer_append_string(&text, role != ACCOUNT_ROLE_PLAYER ? "There is no such command. @help lists them."
                                                            : "Commands that start with @ are for builders.");
    suggestion_append_hint(&suggestion, &text);
    output_write_line(game, session, buffer_get_slice(&text));
}

void builder_dispatch_line(Game *game, Session *session, Slice line) {
    assert(!chain_is_running(game));
    Slice word = slice_pop_word(&line);
    const BuilderCommand *command = builder_find_command(word);
    bool is_mortal =
        session->builder_state && session->builder_state->is_mortal && !(command && !strcmp(command->name, "@mortal"));
    AccountRole role = is_mortal ? ACCOUNT_ROLE_PLAYER : account_get_role(session->account);
    if (is_mortal)
        output_write_line(game, session, SLICE("(You are playing as an ordinary player. @mortal ends that.)"));
    if (!command) {
        refuse_unknown_command(game, session, word, role);
        return;
    }
    bool is_allowed = account_role_includes(role, command->required_role);
    /* Commands that are open to players take secrets, and a player's attempt at any other command is private, so
     * neither is audited. */
    if (command->required_role != ACCOUNT_ROLE_PLAYER && role != ACCOUNT_ROLE_PLAYER)
        audit_log_event(game, session, LOG_AUDIT, "%s%s %.*s", is_allowed ? "" : "was refused ", command->name,
                        command->secret_argument_position ? 0 : (int)line.length, line.data);
    if (!is_allowed)
        output_printf(game, session, "%s is for %s.", command->name,
                      command->required_role == ACCOUNT_ROLE_ADMIN ? "admins" : "builders");
    else if (!command->handler(game, session, line))
        output_printf(game, session, "Usage: %s %s", command->name, command->usage);
}
