/* `belfry init`: creates a game directory from the built-in template. */
#include <stdio.h>

#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/subcommands.h"
#include "config/config_file.h"
#include "storage/world_directory.h"

int cli_run_init(int argument_count, char **arguments) {
    gboolean writes_only_types = false;
    const GOptionEntry options[] = {
        {"types", 0, 0, G_OPTION_ARG_NONE, &writes_only_types, "Only write DIR/types again, after an upgrade", nullptr},
        {}};
    Settings settings;
    if (!cli_parse_options(&argument_count, &arguments, "DIR",
                           "Makes a game directory: a world, a config, a test, and stubs for your editor.", options,
                           &settings))
        return EXIT_USAGE;
    if (argument_count > 2) return cli_fail(EXIT_USAGE, SLICE("Expected exactly one operand, DIR."));
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) config_text = {}, error = {};
    source_files_add_embedded(&files, "types/", EMBEDDED_TYPES);
    if (!writes_only_types) {
        source_files_add_embedded(&files, "", EMBEDDED_TEMPLATE);
        settings = settings_get_defaults();
        settings.world_directory = "world";
        config_file_format(&settings, &config_text);
        source_files_add(&files, SLICE(CONFIG_FILE_NAME), buffer_get_slice(&config_text));
    }
    if (!world_directory_write(arguments[1], &files, writes_only_types, &error))
        return cli_fail(EXIT_FAILURE, buffer_get_slice(&error));
    g_autofree char *quoted_directory =
        strpbrk(arguments[1], " \t\n'\"\\$`&;|<>()*?") ? g_shell_quote(arguments[1]) : g_strdup(arguments[1]);
    printf(writes_only_types ? "Wrote %s/types.\n"
                             : "Made a game. Next:\n  cd %s\n  belfry test tests/*.scenario\n  belfry serve\n",
           quoted_directory);
    return EXIT_SUCCESS;
}
