/* `belfry import`: converts a CircleMUD or tbaMUD world to source files. */
#include <stdio.h>

#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/subcommands.h"
#include "import/circle.h"

int cli_run_import(int argument_count, char **arguments) {
    g_autofree char *encoding = nullptr;
    const GOptionEntry options[] = {{"encoding", 0, 0, G_OPTION_ARG_STRING, &encoding,
                                     "The encoding of files that are not UTF-8 (ISO-8859-1)", "NAME"},
                                    {}};
    Settings settings;
    if (!cli_parse_options(&argument_count, &arguments, "circle SRC DIR",
                           "Writes a CircleMUD or tbaMUD lib/world directory, SRC, as a new world in DIR.", options,
                           &settings))
        return EXIT_USAGE;
    if (argument_count != 4 || strcmp(arguments[1], "circle") != 0)
        return cli_fail(EXIT_USAGE, SLICE("Usage: belfry import circle SRC DIR"));
    g_auto(Buffer) report = {};
    if (!circle_import(&(CircleImportRequest){.input_directory = arguments[2],
                                              .output_directory = arguments[3],
                                              .fallback_encoding = encoding ? encoding : "ISO-8859-1"},
                       &report))
        return cli_fail(EXIT_FAILURE, buffer_get_slice(&report));
    printf("%sTo play it: belfry serve --world %s\n", buffer_get_string(&report), arguments[3]);
    return EXIT_SUCCESS;
}
