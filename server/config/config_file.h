/* The config file: "key = value" lines, with # comments. After a section header such as "[limits]", each key that
 * has no dot gets the prefix "limits.". docs/limits.md describes the format. */
#pragma once

#include "config/settings.h"

#define CONFIG_FILE_NAME "belfry.conf"

/* Applies the file at `path` to `settings`. Returns false after appending a line to `error` for each error;
 * `settings` then has the values of the valid lines. */
[[nodiscard]] bool config_file_read(const char *path, Settings *settings, Buffer *error);

/* Appends a config file that describes every setting. A setting that has its default value is commented out. */
void config_file_format(const Settings *settings, Buffer *out);

/* Appends a Markdown table of every setting's key, default value and description. */
void config_file_format_table(Buffer *out);
