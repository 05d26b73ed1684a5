/* The integer types that identify objects and zones. Both are stored in the database. */
#pragma once

#include <stdint.h>

/* Ids start at 1, increase in order of creation, and are never reused. 0 means no object. */
typedef uint64_t ObjectId;

typedef uint16_t Zone;

/* The zone of the engine's own objects and properties. */
constexpr int ZONE_NONE = 0;
