/* `belfry test`: runs scenario files. */
#include <stdio.h>

#include "base/text_encoding.h"
#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/scenario/scenario.h"
#include "cli/scenario/test_game.h"
#include "cli/subcommands.h"
#include "storage/world_directory.h"

/* Returns the text of the file at `path`, or nullptr with a message in `error` if it cannot be read or is not UTF-8. */
static SharedString *read_scenario(const char *path, Buffer *error) {
    g_autofree char *text = nullptr;
    g_autoptr(GError) glib_error = nullptr;
    gsize length;
    if (!g_file_get_contents(path, &text, &length, &glib_error)) {
        buffer_append_string(error, glib_error->message);
        return nullptr;
    }
    g_autoptr(SharedString) normalized = text_encoding_normalize((Slice){text, length});
    int invalid_line_number = text_encoding_find_invalid_line(normalized);
    if (invalid_line_number) buffer_printf(error, "%s:%d: " INVALID_UTF8_MESSAGE, path, invalid_line_number);
    return invalid_line_number ? nullptr : g_steal_pointer(&normalized);
}

static void run_scenario_file(const char *path, const Settings *settings, const SourceFiles *world,
                              TestCounts *counts) {
    g_auto(Buffer) error = {};
    g_autoptr(SharedString) text = read_scenario(path, &error);
    if (text) {
        scenario_run_file(path, shared_string_get_slice(text), settings, world, counts);
    } else {
        cli_print_error(buffer_get_slice(&error));
        counts->failed_count++;
    }
}

int cli_run_test(int argument_count, char **arguments) {
    g_autofree char *world_directory = nullptr;
    const GOptionEntry options[] = {
        {"world", 0, 0, G_OPTION_ARG_FILENAME, &world_directory,
         "The world directory (default: game.world, the scenario's own files, or the starter world)", "DIR"},
        {}};
    Settings settings = test_game_make_default_settings();
    if (!cli_parse_options_with_defaults(&argument_count, &arguments, "FILE...",
                                         "Plays scenarios, each on a throwaway world with a virtual clock.", options,
                                         &settings))
        return EXIT_USAGE;
    if (!world_directory && *settings.world_directory) world_directory = g_strdup(settings.world_directory);
    g_auto(SourceFiles) world = {};
    g_auto(Buffer) error = {};
    if (world_directory && !world_directory_read(world_directory, &settings, &world, &error))
        return cli_fail(EXIT_FAILURE, buffer_get_slice(&error));
    TestCounts counts = {};
    for (int i = 1; i < argument_count; i++)
        run_scenario_file(arguments[i], &settings, world_directory ? &world : nullptr, &counts);
    printf("%d passed, %d failed\n", counts.passed_count, counts.failed_count);
    return counts.failed_count ? EXIT_FAILURE : EXIT_SUCCESS;
}
