/* `belfry replay`: runs a recording again, and reports the first difference. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/common/errors.h"
#include "cli/options.h"
#include "cli/replay/replay_scenario.h"
#include "cli/replay/replayer.h"
#include "cli/subcommands.h"
#include "storage/world_directory.h"

static void print_summary(const ReplayCounts *counts, bool has_edit) {
    printf("Identical%s: %" PRId64 " events, of which %" PRId64 " were commands, in %" PRId64 " turns.\n",
           has_edit ? ", with the edit too" : "", counts->event_count, counts->command_count, counts->turn_count);
    if (counts->run_count > 1) printf("The server was started %" PRId64 " times.\n", counts->run_count);
    if (counts->abort_count)
        printf("The time or memory limit stopped a script %" PRId64 " times, as recorded.\n", counts->abort_count);
    if (counts->is_truncated)
        puts("The recording is truncated, as by a crash, or is still being written. It was replayed to its end.");
}

/* Replays the recording at `path`. `world_directory` (--world) and `player_name` (--scenario) may be nullptr. */
static bool replay_file(const char *path, const char *world_directory, const char *player_name,
                        const Settings *settings, Buffer *error) {
    g_auto(SourceFiles) edited_files = {};
    g_autoptr(GError) glib_error = nullptr;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &glib_error);
    if (!file) buffer_printf(error, "%s.", glib_error->message);
    if (!file || (world_directory && !world_directory_read(world_directory, settings, &edited_files, error)))
        return false;
    Slice recording = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    ReplayCounts counts = {};
    PlayerEventLog *event_log = player_name ? player_event_log_new(player_name) : nullptr;
    g_auto(Buffer) scenario = {};
    bool succeeded =
        replay_recording(recording, world_directory ? &edited_files : nullptr,
                         event_log ? player_event_log_get_observer(event_log) : (ReplayObserver){}, &counts, error) &&
        (!event_log || player_event_log_write_scenario(event_log, &scenario, error));
    if (succeeded && event_log) fputs(buffer_get_string(&scenario), stdout);
    if (succeeded && !event_log) print_summary(&counts, world_directory);
    if (event_log) player_event_log_free(event_log);
    return succeeded;
}

int cli_run_replay(int argument_count, char **arguments) {
    g_autofree char *world_directory = nullptr, *player_name = nullptr;
    const GOptionEntry options[] = {
        {"world", 0, 0, G_OPTION_ARG_FILENAME, &world_directory,
         "Show the first thing that this edited world would change", "DIR"},
        {"scenario", 0, 0, G_OPTION_ARG_FILENAME, &player_name, "Print this player's input as a scenario", "NAME"},
        {}};
    Settings settings;
    if (!cli_parse_options(&argument_count, &arguments, "FILE",
                           "Runs a recording again, and compares every output and change.", options, &settings))
        return EXIT_USAGE;
    if (argument_count > 2 || (world_directory && player_name))
        return cli_fail(EXIT_USAGE, SLICE("Usage: belfry replay FILE [--world DIR | --scenario NAME]"));
    g_auto(Buffer) error = {};
    return replay_file(arguments[1], world_directory, player_name, &settings, &error)
               ? EXIT_SUCCESS
               : cli_fail(EXIT_FAILURE, buffer_get_slice(&error));
}
