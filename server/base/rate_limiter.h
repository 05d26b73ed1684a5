/* Rate limiting by the generic cell rate algorithm (GCRA). Each event costs a duration, which moves a theoretical
 * arrival time forward. Events are allowed while that time is at most a tolerance ahead of the clock, so the tolerance
 * sets the burst size. The caller chooses the time unit, and uses one unit for all arguments. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The tolerance for a player's commands, in microseconds: an idle client can send under 5 s of commands at once. */
constexpr int64_t COMMAND_BURST_TOLERANCE_US = 5 * G_USEC_PER_SEC - 1;

/* A zeroed RateLimiter is idle. */
typedef struct {
    int64_t theoretical_arrival; /* the time at which the limiter becomes idle */
    bool has_warned;             /* set by the caller once it reports a refusal; cleared when the limiter is idle */
} RateLimiter;

/* Returns how long after `now` the next event is allowed, or 0 if it is allowed now. */
[[nodiscard]] static inline int64_t rate_limiter_check(RateLimiter *limiter, int64_t now, int64_t tolerance) {
    if (limiter->theoretical_arrival <= now) limiter->has_warned = false;
    return MAX(limiter->theoretical_arrival - now - tolerance, 0);
}

/* Counts an allowed event whose cost is the duration `cost`. */
static inline void rate_limiter_charge(RateLimiter *limiter, int64_t now, int64_t cost) {
    limiter->theoretical_arrival = MAX(limiter->theoretical_arrival, now) + cost;
}
