/* Static validation of a wire: determines, before it fires, whether it would have any effect. */
#pragma once

#include "core/catalog/catalog.h"
#include "core/wire/wire.h"

typedef enum : uint8_t {
    WIRE_CHECK_OK,        /* no problem was found */
    WIRE_CHECK_NO_EFFECT, /* its output, target or input does not exist, or its parameter has the wrong type */
    WIRE_CHECK_FORBIDDEN, /* its zone may not use that input of the target */
} WireCheckResult;

/* Checks `wire` on `source`, which may be a definition. Unless the result is WIRE_CHECK_OK, appends the reason to
 * `message`. `should_suggest` adds a spelling suggestion for an unknown target, which scans the catalog. */
[[nodiscard]] WireCheckResult wire_check(const Catalog *catalog, const Object *source, const Wire *wire,
                                         bool should_suggest, Buffer *message);
