/* The first pass of an import: parses the files of a CircleMUD world. Versions of the format differ in the number of
 * fields on a line, so each line is interpreted by its field count. */
#pragma once

#include "import/model.h"

/* Reads all zones, rooms, objects and mobiles under `circle->directory` into `circle`. Adds a warning for everything
 * that is malformed or unsupported. */
void circle_read_world(CircleWorld *circle);

/* Sets `text` to the contents of `file`, a path from `circle->directory`, as UTF-8 with LF line ends. `circle` owns
 * the text. Returns false after adding a warning if the file cannot be read or decoded. */
[[nodiscard]] bool circle_read_text(CircleWorld *circle, const char *file, Slice *text);
