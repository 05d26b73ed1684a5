/* `belfry account`: lists accounts, and changes a password, role or ban, while the server is stopped. */
#include <stdio.h>
#include <unistd.h>

#include "base/password.h"
#include "base/text_encoding.h"
#include "cli/common/database.h"
#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/subcommands.h"
#include "core/text/sanitize.h"
#include "daemon/clock.h"
#include "engine/engine.h"
#include "game/session/account.h"
#include "game/session/restriction.h"

/* Performs one action. Appends its result to `message`, or returns false after appending an error. */
typedef bool AccountAction(Game *game, char **operands, Buffer *message);

static bool fail_with_message(Buffer *message, const char *text) {
    buffer_append_string(message, text);
    return false;
}

static Object *find_account(const Game *game, const char *name, Buffer *message) {
    Object *account = account_find_by_name(game, slice_from_string(name));
    if (!account) buffer_printf(message, "No one is called %s. \"belfry account list\" shows who there is.", name);
    return account;
}

static bool list_accounts(Game *game, char **, Buffer *message) {
    for (Object *object = world_get_next_object(game->world, nullptr); object;
         object = world_get_next_object(game->world, object))
        if (object->flags & OBJECT_ACCOUNT)
            buffer_printf(message, "%-20s %s\n", object_get_text(object, NAME_name).data,
                          ACCOUNT_ROLE_NAMES[MIN(account_get_role(object), ACCOUNT_ROLE_ADMIN)]);
    restriction_format_list(game, RESTRICTION_BAN, "banned", message);
    return true;
}

static bool set_role(Game *game, char **operands, Buffer *message) {
    Object *account = find_account(game, operands[0], message);
    AccountRole role;
    if (!account) return false;
    if (!account_parse_role(slice_from_string(operands[1]), &role))
        return fail_with_message(message, "A role is player, builder or admin.");
    account_set_role(game, account, role);
    buffer_printf(message, "%s now has the role %s.\n", object_get_text(account, NAME_name).data,
                  ACCOUNT_ROLE_NAMES[role]);
    return true;
}

/* Reads a password, which the caller frees. It is sanitised like a line typed in the game, or no login could match
 * it. */
static char *read_password(const char *prompt) {
    char line[1024];
    const char *input = isatty(STDIN_FILENO) ? getpass(prompt) : fgets(line, sizeof line, stdin);
    g_autoptr(SharedString) normalized = text_encoding_normalize(slice_from_string(input ? input : ""));
    g_auto(Buffer) sanitized = {};
    sanitize_input(&sanitized, shared_string_get_slice(normalized));
    return slice_duplicate(slice_trim(buffer_get_slice(&sanitized)));
}

static bool set_password(Game *game, char **operands, Buffer *message) {
    Object *account = find_account(game, operands[0], message);
    if (!account) return false;
    g_autofree char *password = read_password("New password: ");
    const char *validation_error = password_validate(slice_from_string(password));
    if (validation_error) return fail_with_message(message, validation_error);
    g_autofree char *confirmation = isatty(STDIN_FILENO) ? read_password("Confirm password: ") : nullptr;
    if (confirmation && strcmp(password, confirmation) != 0)
        return fail_with_message(message, "The passwords do not match.");
    char hash[PASSWORD_HASH_BYTES];
    if (!password_compute_hash(password, game->settings.uses_min_password_cost, hash))
        return fail_with_message(message, "There is not enough memory to hash a password.");
    account_set_password(game, account, hash);
    buffer_printf(message, "%s has a new password.\n", object_get_text(account, NAME_name).data);
    return true;
}

static bool remove_ban(Game *game, char **operands, Buffer *message) {
    g_auto(RestrictionTarget) target = {};
    if (!restriction_target_parse(game, slice_from_string(operands[0]), &target) ||
        !restriction_remove(game, RESTRICTION_BAN, buffer_get_slice(&target.name)))
        return fail_with_message(message, "There is no such ban. \"belfry account list\" shows them.");
    buffer_printf(message, "%s is no longer banned.\n", buffer_get_string(&target.name));
    return true;
}

static const struct {
    const char *name;
    int operand_count;
    AccountAction *action;
} ACTIONS[] = {
    {"list", 0, list_accounts}, {"password", 1, set_password}, {"role", 2, set_role}, {"unban", 1, remove_ban}};

#define USAGE "list | password NAME | role NAME player|builder|admin | unban NAME|ADDRESS"

/* Loads the database into the new `game`, runs `action`, and commits its changes. */
static bool run_action(Game *game, AccountAction *action, char **operands, Buffer *message) {
    Store *store = store_open(game->settings.database_path, message);
    if (!store) return false;
    Turn turn = {};
    g_auto(Buffer) error = {};
    bool succeeded = cli_restore_game(game, store, message);
    if (succeeded) account_index_fill(game, nullptr);
    succeeded = succeeded && action(game, operands, message);
    if (succeeded) game_take_turn(game, &turn);
    if (succeeded &&
        !(store_commit(store, buffer_get_slice(&turn.changes), &error) && store_compact_all(store, &error))) {
        message->length = 0;
        succeeded = fail_with_message(message, buffer_get_string(&error));
    }
    turn_clear(&turn);
    store_close(store);
    return succeeded;
}

int cli_run_account(int argument_count, char **arguments) {
    Settings settings;
    g_autofree char *database_path = nullptr;
    const GOptionEntry options[] = {CLI_DATABASE_OPTION(&database_path), {}};
    if (!cli_parse_options(
            &argument_count, &arguments, USAGE,
            "Lists or changes the accounts of a game whose server is stopped. A password is asked for, or read from\n"
            "standard input.",
            options, &settings))
        return EXIT_USAGE;
    if (database_path) settings.database_path = database_path;
    AccountAction *action = nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(ACTIONS); i++)
        if (!strcmp(arguments[1], ACTIONS[i].name) && argument_count == 2 + ACTIONS[i].operand_count)
            action = ACTIONS[i].action;
    if (!action) return cli_fail(EXIT_USAGE, SLICE("Usage: belfry account [OPTION...] " USAGE));
    g_auto(Buffer) message = {};
    if (!cli_check_database_exists(&settings, &message)) return cli_fail(EXIT_FAILURE, buffer_get_slice(&message));
    Game *game = game_new(&settings, (DriverCallbacks){});
    game->now = clock_get_unix_time_ms();
    bool succeeded = run_action(game, action, arguments + 2, &message);
    game_free(game);
    if (!succeeded) return cli_fail(EXIT_FAILURE, buffer_get_slice(&message));
    if (action == list_accounts) return fputs(buffer_get_string(&message), stdout) < 0;
    log_install_handler(&settings);
    log_message(LOG_AUDIT, "%s (the shell): %s", g_get_user_name(), buffer_get_string(&message));
    return EXIT_SUCCESS;
}
