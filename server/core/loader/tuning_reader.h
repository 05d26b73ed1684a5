/* Reads metrics.ini into the table of tuning groups that core/catalog/tuning.h describes. */
#pragma once

#include "core/loader/loader_state.h"

/* Returns the built-in tuning groups overlaid with the world's. The caller owns the table, which is never nullptr.
 * Warns of any other world file that is not Lua. */
[[nodiscard]] Table *loader_read_tuning(Loader *loader);
