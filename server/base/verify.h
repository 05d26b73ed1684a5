/* The compile-time switch for cache verification. */
#pragma once

/* If true, each cache hit is recomputed and asserted to equal the cached result. Sanitized builds enable this, so their
 * tests and fuzz targets detect a missing invalidation. */
#ifdef BELFRY_SANITIZED
constexpr bool VERIFY_CACHES = true;
#else
constexpr bool VERIFY_CACHES = false;
#endif
