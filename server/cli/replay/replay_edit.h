/* Support for `belfry replay --world`: finds how an edited world differs from the recorded one, and describes the
 * effects. */
#pragma once

#include "game/session/game_state.h"

typedef struct {
    const SourceFiles *edited_files; /* borrowed */
    SourceFiles changed_files;       /* the files of `edited_files` whose contents appear nowhere in the recording */
    SourceFiles removed_files;       /* the paths that the recording's last world has, and `edited_files` lacks */
} WorldEdit;

/* Compares `edited_files` with the worlds in `records`, which is a recording without its magic string. Free the result
 * with world_edit_clear. */
[[nodiscard]] WorldEdit world_edit_compute(const SourceFiles *edited_files, Slice records);

/* Adds, replaces and removes entries of `files` according to `edit`. */
void world_edit_apply(const WorldEdit *edit, SourceFiles *files);
void world_edit_clear(WorldEdit *edit);

/* Appends a line diff of the plain text of `old_output` and `new_output`, truncated if it is long. */
void replay_describe_output_difference(Buffer *out, Slice old_output, Slice new_output);

/* Appends the first row that differs between two turns' packed changes, naming objects as in `game`. Returns false if
 * none differs. */
[[nodiscard]] bool replay_describe_state_difference(Buffer *out, Game *game, Slice old_changes, Slice new_changes);
