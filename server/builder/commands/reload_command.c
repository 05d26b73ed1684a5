#include "builder/commands/reload_command.h"

#include "builder/operations/reload.h"
#include "game/session/output.h"

bool reload_command_run(Game *game, Session *session, Slice arguments) {
    if (arguments.length) return false;
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) report = {};
    bool is_loaded = reload_read_files(game, &files, &report) && reload_world(game, &files, &report);
    if (report.length) output_write_line(game, session, slice_trim(buffer_get_slice(&report)));
    output_write_line(game, session, is_loaded ? SLICE("The world is reloaded.") : SLICE("Nothing has changed."));
    return true;
}
