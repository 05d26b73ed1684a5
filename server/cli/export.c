/* `belfry export`: writes a stored game's world as source files. */
#include <glib/gstdio.h>
#include <stdio.h>

#include "builder/operations/export.h"
#include "cli/common/database.h"
#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/subcommands.h"
#include "core/script/watchdog.h"
#include "engine/engine.h"
#include "storage/backup.h"
#include "storage/world_directory.h"

/* Restores `game` from a temporary copy of `database_path`, because a server may be using the original. */
static bool restore_from_copy(Game *game, const char *database_path, Buffer *error) {
    g_autoptr(GError) glib_error = nullptr;
    g_autofree char *temporary_directory = g_dir_make_tmp("belfry-export-XXXXXX", &glib_error);
    if (!temporary_directory) {
        buffer_append_string(error, glib_error->message);
        return false;
    }
    g_autofree char *target_path = g_build_filename(temporary_directory, "copy", nullptr);
    g_autofree char *copy_path = backup_write_temporary(database_path, target_path, error);
    bool is_restored = copy_path && cli_restore_game_from_copy(game, copy_path, database_path, error);
    if (copy_path) backup_discard(copy_path);
    g_rmdir(temporary_directory);
    return is_restored;
}

/* Boots a new game from `files`, or the stored game if `files` is nullptr. Exports its world to `exported_files`
 * unless that is nullptr. */
static bool boot_game(const Settings *settings, const SourceFiles *files, SourceFiles *exported_files, Buffer *report) {
    Game *game = game_new(settings, (DriverCallbacks){});
    Watchdog *watchdog = watchdog_start(game_get_vm(game));
    g_auto(Buffer) boot_report = {};
    bool is_booted = (files ? game_finish_restore(game) : restore_from_copy(game, settings->database_path, report)) &&
                     game_boot(game, &(BootOptions){.files = files}, &boot_report) != BOOT_FAILED;
    if (!is_booted) buffer_append(report, buffer_get_slice(&boot_report));
    if (is_booted && exported_files) export_world(game, exported_files, report);
    watchdog_stop(watchdog);
    game_free(game);
    return is_booted;
}

int cli_run_export(int argument_count, char **arguments) {
    g_autofree char *database_path = nullptr;
    gboolean force = false;
    const GOptionEntry options[] = {
        CLI_DATABASE_OPTION(&database_path),
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace files in DIR that differ", nullptr},
        {}};
    Settings settings;
    if (!cli_parse_options(&argument_count, &arguments, "DIR",
                           "Writes a game's world as files, with all that was built live. The game may be running.",
                           options, &settings))
        return EXIT_USAGE;
    if (argument_count > 2)
        return cli_fail(EXIT_USAGE, SLICE("Expected exactly one operand, DIR. Specify the database with --db."));
    if (database_path) settings.database_path = database_path;
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) report = {};
    if (!cli_check_database_exists(&settings, &report) || !boot_game(&settings, nullptr, &files, &report) ||
        !world_directory_write(arguments[1], &files, force, &report))
        return cli_fail(EXIT_FAILURE, buffer_get_slice(&report));
    bool is_loadable = boot_game(&settings, &files, nullptr, &report);
    if (!is_loadable) buffer_append_string(&report, "The files are written, but they have errors, and will not load.");
    if (report.length) cli_print_error(buffer_get_slice(&report));
    if (is_loadable) printf("Exported %u file%s to %s.\n", files.count, files.count == 1 ? "" : "s", arguments[1]);
    return is_loadable ? EXIT_SUCCESS : EXIT_FAILURE;
}
