/* The executable's entry point: sets up the process, and dispatches to a subcommand. */
#include <signal.h>
#include <sodium.h>
#include <stdio.h>

#include "base/suggest.h"
#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/subcommands.h"

static const struct {
    const char *name, *summary;
    Subcommand *run;
} SUBCOMMANDS[] = {
    {"serve", "Run a game", cli_run_serve},
    {"init", "Make a new game directory", cli_run_init},
    {"test", "Play scenarios on a throwaway world and a virtual clock", cli_run_test},
    {"replay", "Run a recording again, and compare", cli_run_replay},
    {"check", "List the errors in a world's files", cli_run_check},
    {"export", "Write a game's world as files, with all that was built live", cli_run_export},
    {"import", "Turn a CircleMUD or tbaMUD world into world files", cli_run_import},
    {"backup", "Make a verified copy of a game, while it runs", cli_run_backup},
    {"account", "List accounts, or set a password or role", cli_run_account},
    {"signals", "List the signals that each verb raises", cli_run_signals},
    {"settings", "List every setting, with its value", cli_run_settings},
};

static int print_usage(FILE *out, int exit_status) {
    fputs("Belfry is a text-world server.\n\nUsage: belfry COMMAND [OPTION...]\n\n", out);
    for (size_t i = 0; i < G_N_ELEMENTS(SUBCOMMANDS); i++)
        fprintf(out, "  %-10s%s\n", SUBCOMMANDS[i].name, SUBCOMMANDS[i].summary);
    fputs("\n\"belfry COMMAND --help\" lists a command's options.\n", out);
    return exit_status;
}

int main(int argument_count, char **arguments) {
    /* The locale stays "C", because Lua's string comparison and number formatting depend on it. CHARSET only sets
     * the encoding of GLib's output. */
    g_setenv("CHARSET", "UTF-8", true);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (sodium_init() < 0) return cli_fail(EXIT_FAILURE, SLICE("Cannot start libsodium."));
    if (argument_count < 2) return print_usage(stderr, EXIT_USAGE);
    if (g_strv_contains((const char *[]){"--help", "-h", "help", nullptr}, arguments[1]))
        return print_usage(stdout, EXIT_SUCCESS);
    if (!strcmp(arguments[1], "--version")) return cli_print_version();
    Suggestion suggestion = {.input = slice_from_string(arguments[1])};
    for (size_t i = 0; i < G_N_ELEMENTS(SUBCOMMANDS); i++) {
        if (!strcmp(arguments[1], SUBCOMMANDS[i].name)) return SUBCOMMANDS[i].run(argument_count - 1, arguments + 1);
        suggestion_add_candidate(&suggestion, slice_from_string(SUBCOMMANDS[i].name));
    }
    g_auto(Buffer) message = {};
    buffer_printf(&message, "There is no command \"%s\".", arguments[1]);
    suggestion_append_hint(&suggestion, &message);
    buffer_append_string(&message, " \"belfry --help\" lists them.");
    return cli_fail(EXIT_USAGE, buffer_get_slice(&message));
}
