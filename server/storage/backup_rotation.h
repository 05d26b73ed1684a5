/* The directory of scheduled backups. Each is named after its database and its UTC time, as in
 * belfry-20270104T120000Z.db. Files with other names are ignored. */
#pragma once

#include "base/duration.h"
#include "config/settings.h"

/* Returns an unused path for a backup at the time `now`, which the caller frees, and creates the directory if
 * needed. Returns nullptr, and appends a message to `error`, if the directory cannot be created. */
[[nodiscard]] char *backup_rotation_make_next_path(const Settings *settings, Milliseconds now, Buffer *error);

/* Returns the time of the newest backup, or 0 if there is none. Backups dated over a minute after `now`, which a
 * wrong clock can leave, are ignored. */
Milliseconds backup_rotation_get_newest_time(const Settings *settings, Milliseconds now);

/* Deletes the oldest backups until backup.keep remain, and the temporary files of interrupted backups. Never deletes
 * the backup at `newest_path`. */
void backup_rotation_prune(const Settings *settings, const char *newest_path);
