/* The source files of a world, held in memory, because the engine does no file I/O. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/shared_string.h"
#include "format/embedded_files.h"

typedef struct {
    SharedString *path; /* relative to the world directory, as in "mill/yard.lua" */
    SharedString *text; /* normalised by text_encoding_normalize */
} SourceFile;

/* Sorted by path. The array owns one reference to each string. A zeroed SourceFiles is empty. */
typedef Array(SourceFile) SourceFiles;

/* The name of a file of tunable values and messages. */
#define TUNING_FILE_NAME "metrics.ini"

/* Returns whether `path` has the extension .lua, in any letter case. */
bool source_file_is_lua_path(Slice path);

/* Adds a file with a copy of `path` and a normalised copy of `text`. Does not replace a file with the same path. */
void source_files_add(SourceFiles *files, Slice path, Slice text);

/* Adds each file of the table `embedded`, with `prefix` prepended to its path. */
void source_files_add_embedded(SourceFiles *files, const char *prefix, const EmbeddedFile *embedded);

/* Removes the file at `path`, if there is one. */
void source_files_remove(SourceFiles *files, Slice path);

/* Returns the file at `path`, or nullptr. The result is valid until `files` changes. */
const SourceFile *source_files_find(const SourceFiles *files, Slice path);

/* Returns whether `files` has a file with the same path and text as `file`. */
bool source_files_contains(const SourceFiles *files, const SourceFile *file);

/* Appends all of `files` to `copy`, sharing their strings. The result is sorted only if `copy` was empty. */
void source_files_copy(SourceFiles *copy, const SourceFiles *files);

/* Releases all files, and leaves `files` empty. */
void source_files_clear(SourceFiles *files);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceFiles, source_files_clear)

/* Appends to `rows` the change set that turns the stored files `old_files` into `new_files`. */
void source_files_write_changes(const SourceFiles *old_files, const SourceFiles *new_files, Buffer *rows);
