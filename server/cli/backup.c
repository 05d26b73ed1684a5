/* `belfry backup`: makes a verified copy of the database, which may be in use. */
#include <stdio.h>

#include "cli/common/database.h"
#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/subcommands.h"
#include "daemon/clock.h"
#include "engine/engine.h"
#include "storage/backup.h"
#include "storage/backup_rotation.h"

/* Restores every row of `temporary_path` into a new game, as start-up would. */
static bool verify_backup(const char *temporary_path, const Settings *settings, Buffer *error) {
    Game *game = game_new(settings, (DriverCallbacks){});
    bool is_valid = cli_restore_game_from_copy(game, temporary_path, settings->database_path, error);
    game_free(game);
    return is_valid;
}

static bool write_backup(const Settings *settings, const char *target_path, Buffer *error) {
    g_autofree char *temporary_path = backup_check_target_unused(target_path, error)
                                          ? backup_write_temporary(settings->database_path, target_path, error)
                                          : nullptr;
    if (!temporary_path) return false;
    if (verify_backup(temporary_path, settings, error) && backup_commit(temporary_path, target_path, error))
        return true;
    backup_discard(temporary_path);
    return false;
}

int cli_run_backup(int argument_count, char **arguments) {
    Settings settings;
    g_autofree char *database_path = nullptr;
    const GOptionEntry options[] = {CLI_DATABASE_OPTION(&database_path), {}};
    if (!cli_parse_options(
            &argument_count, &arguments, "[OUT]",
            "Makes a verified copy of a game, which may be running. With no OUT, it goes in backup.folder, and the\n"
            "oldest there are deleted.",
            options, &settings))
        return EXIT_USAGE;
    if (argument_count > 2)
        return cli_fail(EXIT_USAGE, SLICE("Expected at most one operand, OUT. Specify the database with --db."));
    if (database_path) settings.database_path = database_path;
    g_auto(Buffer) error = {};
    if (!cli_check_database_exists(&settings, &error)) return cli_fail(EXIT_FAILURE, buffer_get_slice(&error));
    g_autofree char *target_path = argument_count > 1
                                       ? g_strdup(arguments[1])
                                       : backup_rotation_make_next_path(&settings, clock_get_unix_time_ms(), &error);
    if (!target_path || !write_backup(&settings, target_path, &error))
        return cli_fail(EXIT_FAILURE, buffer_get_slice(&error));
    if (argument_count == 1) backup_rotation_prune(&settings, target_path);
    printf("Backed up to %s, and verified.\n", target_path);
    return EXIT_SUCCESS;
}
