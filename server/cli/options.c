#include "cli/options.h"

#include <stdio.h>

#include "cli/common/errors.h"
#include "config/config_file.h"

int cli_print_version() { return puts("belfry " BELFRY_VERSION) < 0; }

bool cli_parse_options(int *argument_count, char ***arguments, const char *usage, const char *summary,
                       const GOptionEntry *options, Settings *settings) {
    *settings = settings_get_defaults();
    return cli_parse_options_with_defaults(argument_count, arguments, usage, summary, options, settings);
}

bool cli_parse_options_with_defaults(int *argument_count, char ***arguments, const char *usage, const char *summary,
                                     const GOptionEntry *options, Settings *settings) {
    g_auto(GStrv) assignments = nullptr;
    g_autofree char *config_path = nullptr;
    gboolean shows_version = false;
    const GOptionEntry shared_options[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &config_path,
         "The config file (default: " CONFIG_FILE_NAME ", if it is here)", "FILE"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &assignments, "Change a setting; \"belfry settings\" lists them",
         "KEY=VALUE"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &shows_version, "Show the version", nullptr},
        {}};
    g_autofree char *program_name = g_strconcat("belfry ", **arguments, nullptr);
    g_set_prgname(program_name);
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    if (options) g_option_context_add_main_entries(context, options, nullptr);
    g_option_context_add_main_entries(context, shared_options, nullptr);
    g_autoptr(GError) parse_error = nullptr;
    g_auto(Buffer) error = {};
    bool allows_operands = usage != nullptr;
    bool requires_operands = allows_operands && *usage != '[';
    if (!g_option_context_parse(context, argument_count, arguments, &parse_error))
        buffer_printf(&error, "%s. \"%s --help\" lists the options.", parse_error->message, program_name);
    else if (shows_version)
        exit(cli_print_version());
    else if (*argument_count > 1 ? !allows_operands : requires_operands)
        buffer_printf(&error, "Usage: %s [OPTION...] %s", program_name, usage ? usage : "");
    if (!config_path && g_file_test(CONFIG_FILE_NAME, G_FILE_TEST_EXISTS)) config_path = g_strdup(CONFIG_FILE_NAME);
    bool succeeded = !error.length && (!config_path || config_file_read(config_path, settings, &error));
    for (char **assignment = assignments; succeeded && assignment && *assignment; assignment++)
        succeeded = settings_apply_assignment(settings, slice_from_string(*assignment), &error);
    if (!succeeded) cli_print_error(buffer_get_slice(&error));
    return succeeded;
}
