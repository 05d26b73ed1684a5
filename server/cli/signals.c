/* `belfry signals`: prints the reference of the signals that a world's verbs raise. */
#include <stdio.h>

#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/subcommands.h"
#include "core/script/watchdog.h"
#include "core/signal/reference.h"
#include "engine/engine.h"
#include "storage/world_directory.h"

int cli_run_signals(int argument_count, char **arguments) {
    g_autofree char *world_directory = nullptr;
    const GOptionEntry options[] = {{"world", 0, 0, G_OPTION_ARG_FILENAME, &world_directory,
                                     "The world directory (default: game.world, or the starter world)", "DIR"},
                                    {}};
    Settings settings;
    if (!cli_parse_options(&argument_count, &arguments, nullptr,
                           "Lists, in Markdown, the signals that a world's verbs raise.", options, &settings))
        return EXIT_USAGE;
    if (!world_directory && *settings.world_directory) world_directory = g_strdup(settings.world_directory);
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) text = {};
    if (world_directory && !world_directory_read(world_directory, &settings, &files, &text))
        return cli_fail(EXIT_FAILURE, buffer_get_slice(&text));
    Game *game = game_new(&settings, (DriverCallbacks){});
    Watchdog *watchdog = watchdog_start(game_get_vm(game));
    bool is_loaded = game_finish_restore(game) &&
                     game_boot(game, &(BootOptions){.files = world_directory ? &files : nullptr}, &text) == BOOT_DONE;
    if (is_loaded) {
        text.length = 0;
        reference_write_markdown(game->world, &game->catalog->verbs, &text);
    }
    watchdog_stop(watchdog);
    game_free(game);
    return is_loaded ? fputs(buffer_get_string(&text), stdout) < 0 : cli_fail(EXIT_FAILURE, buffer_get_slice(&text));
}
