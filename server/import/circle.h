/* Converts the lib/world directory of a CircleMUD or tbaMUD to the files of a Belfry world, in three passes:
 * reader.h, linker.h and writer.h. */
#pragma once

#include "base/buffer.h"

typedef struct {
    const char *input_directory;   /* lib/world, or its parent or grandparent */
    const char *output_directory;  /* must be empty, or not exist */
    const char *fallback_encoding; /* the iconv name of the encoding of any file that is not UTF-8 */
} CircleImportRequest;

/* Writes the converted world, and appends to `report`, which must be empty, a summary of what was and was not
 * converted. On failure, returns false and appends the reason instead. */
[[nodiscard]] bool circle_import(const CircleImportRequest *request, Buffer *report);
