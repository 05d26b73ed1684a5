/* Reading and writing the source files of a world on disk. On failure, a function appends a line for each problem to
 * `error`. */
#pragma once

#include "config/settings.h"
#include "format/source_files.h"

/* Adds to `files` every .lua file and metrics.ini below `directory`, except those with a path component that starts
 * with a dot. */
[[nodiscard]] bool world_directory_read(const char *directory, const Settings *settings, SourceFiles *files,
                                        Buffer *error);

/* Writes `files` below `directory`, and creates directories as needed. Unless `allow_overwrite` is true, writes
 * nothing if any file already exists with different text. */
[[nodiscard]] bool world_directory_write(const char *directory, const SourceFiles *files, bool allow_overwrite,
                                         Buffer *error);
