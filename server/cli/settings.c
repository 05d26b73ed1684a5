/* `belfry settings`: validates the config file, and prints the settings. */
#include <stdio.h>

#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/subcommands.h"
#include "config/config_file.h"

int cli_run_settings(int argument_count, char **arguments) {
    Settings settings;
    gboolean is_documented = false, is_table = false;
    const GOptionEntry options[] = {
        {"documented", 0, 0, G_OPTION_ARG_NONE, &is_documented, "Print a config file that explains every setting",
         nullptr},
        {"table", 0, 0, G_OPTION_ARG_NONE, &is_table, "Print the defaults and meanings as a Markdown table", nullptr},
        {}};
    if (!cli_parse_options(&argument_count, &arguments, nullptr,
                           "Checks the config file, and lists every setting with its value.", options, &settings))
        return EXIT_USAGE;
    g_auto(Buffer) text = {};
    if (is_table)
        config_file_format_table(&text);
    else if (is_documented)
        config_file_format(&settings, &text);
    else
        settings_format_all(&settings, &text);
    return fputs(buffer_get_string(&text), stdout) < 0;
}
