/* Command-line parsing, including the options that all subcommands have: --config, --set and --version. */
#pragma once

#include "config/settings.h"

/* The GOptionEntry for --db. `path` is the address of a `char *`, which the caller frees. */
#define CLI_DATABASE_OPTION(path) \
    {"db", 0, 0, G_OPTION_ARG_FILENAME, (path), "The game's database (default: belfry.db)", "FILE"}

/* Parses the shared options and `options` (which may be nullptr), and removes them from `arguments`. Fills `settings`
 * from the defaults, the config file and --set, in that order. `usage` describes the operands: nullptr forbids them,
 * and at least one is required unless `usage` starts with "[". Returns false after printing an error. Exits on --help
 * and --version. */
[[nodiscard]] bool cli_parse_options(int *argument_count, char ***arguments, const char *usage, const char *summary,
                                     const GOptionEntry *options, Settings *settings);

/* Parses as cli_parse_options does, but takes the defaults from the initial contents of `settings`. */
[[nodiscard]] bool cli_parse_options_with_defaults(int *argument_count, char ***arguments, const char *usage,
                                                   const char *summary, const GOptionEntry *options,
                                                   Settings *settings);

/* Prints the version to standard output, and returns the exit status. */
int cli_print_version();
