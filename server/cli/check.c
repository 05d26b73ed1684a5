/* `belfry check`: loads a world's files into a temporary game, and reports errors and lint warnings. */
#include <stdio.h>

#include "builder/operations/world_lint.h"
#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/subcommands.h"
#include "core/script/watchdog.h"
#include "engine/engine.h"
#include "storage/world_directory.h"

static void on_script_log(void *script_errors, const char *text) {
    if (g_str_has_prefix(text, "Trace: "))
        puts(text);
    else
        buffer_printf(script_errors, "%s\n", text);
}

int cli_run_check(int argument_count, char **arguments) {
    Settings settings;
    if (!cli_parse_options(&argument_count, &arguments, "DIR",
                           "Loads a world, starts its objects, and lists all errors and advice.", nullptr, &settings))
        return EXIT_USAGE;
    if (argument_count > 2) return cli_fail(EXIT_USAGE, SLICE("Expected exactly one operand, DIR."));
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) report = {};
    g_auto(Buffer) script_errors = {};
    if (!world_directory_read(arguments[1], &settings, &files, &report))
        return cli_fail(EXIT_FAILURE, buffer_get_slice(&report));
    Game *game = game_new(&settings, (DriverCallbacks){.context = &script_errors, .log_script_message = on_script_log});
    Watchdog *watchdog = watchdog_start(game_get_vm(game));
    bool is_loaded =
        game_finish_restore(game) && game_boot(game, &(BootOptions){.files = &files}, &report) == BOOT_DONE;
    /* The server starts despite loader warnings, but the check fails on them, because each marks something that will
     * not work. */
    bool is_valid = !report.length && !script_errors.length;
    is_valid &= is_loaded && !lint_check_world(game, nullptr, &report);
    if (!is_loaded) lint_check_globals(game, &files, nullptr, &report);
    watchdog_stop(watchdog);
    game_free(game);
    buffer_append(&report, buffer_get_slice(&script_errors));
    if (is_loaded && !is_valid)
        buffer_append_string(&report, "The check fails. Each line above, except advice, is an error.");
    if (report.length) cli_print_error(buffer_get_slice(&report));
    if (is_valid) printf("No errors in %u file%s.\n", files.count, files.count == 1 ? "" : "s");
    return is_valid ? EXIT_SUCCESS : EXIT_FAILURE;
}
