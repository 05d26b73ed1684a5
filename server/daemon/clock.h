/* The wall clock, which drivers read and pass to the engine. */
#pragma once

#include <glib.h>

#include "base/duration.h"

static inline Milliseconds clock_get_unix_time_ms() { return g_get_real_time() / 1000; }
