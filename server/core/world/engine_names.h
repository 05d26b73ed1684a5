/* The names of the engine's private properties, which are interned after the known names. ENGINE_wires is the Name
 * of "engine:wires". Scripts cannot read or write a name that contains a colon, unless it starts with "lua:". */
#pragma once

#include "core/world/known_names.h"

#define ENGINE_PREFIX "engine:"

/* A member of the group "lamps" has the property "group:lamps". */
#define GROUP_PREFIX "group:"

/* clang-format off */
#define ENGINE_NAMES(X)                                            \
    X(wires) X(fired) X(queue) X(stock) X(creator)                 \
    /* space */                                                    \
    X(touching) X(room_number)                                     \
    /* input */                                                    \
    X(input) X(states) X(machine) X(controls)                      \
    /* kinds */                                                    \
    X(help) X(outputs) X(kind) X(attributes)                       \
    /* building */                                                 \
    X(edits) X(beneath) X(home) X(removed) X(history) X(draft) \
    /* authority */                                                \
    X(displaced)
/* clang-format on */

#define ENGINE_NAME_CONSTANT(name) ENGINE_##name,
enum { ENGINE_BEFORE_FIRST = KNOWN_NAME_COUNT, ENGINE_NAMES(ENGINE_NAME_CONSTANT) };
