/* Queries about the files of the last successful load, for the builder commands. Returned strings are borrowed, and
 * valid until the next load. */
#pragma once

#include "core/catalog/catalog.h"
#include "format/source_files.h"

/* Returns the path of the first file that looks up `name` (a name in `zone`, or a path), and so might fail to load
 * without it. Returns nullptr if there is none. */
const char *source_index_find_dependent_file(const Catalog *catalog, Zone zone, Slice name);

/* Returns the warnings from the last run of the file at `path`, one a line, except those about wires. */
Slice source_index_get_warnings(const Catalog *catalog, const char *path);

/* Appends the location of `definition`, such as "mill/yard.lua:12", to `out`. Returns false if no file declares it. */
bool source_index_append_location(const Catalog *catalog, const Object *definition, Buffer *out);

/* Returns the set of string literals that are the first argument of a call to `function_name` in `files` or in
 * `extra_code`. The caller frees the set. */
[[nodiscard]] GHashTable *source_index_collect_arguments(const SourceFiles *files, Slice extra_code,
                                                         const char *function_name);

/* Returns whether `hook` handles a member of `signals`, which is the set of arguments of ":raise". */
bool source_index_is_hook_raised(GHashTable *signals, Slice hook);
