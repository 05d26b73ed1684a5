#include "game/session/directed_rate.h"

#include <inttypes.h>

#include "game/session/output.h"

bool directed_rate_is_exceeded(const Game *game, const Session *session) {
    /* The check runs on a copy, because a driver's calls are not recorded and so must not change the session. */
    RateLimiter limiter = session->directed_limiter;
    return rate_limiter_check(&limiter, 1000 * game->now, COMMAND_BURST_TOLERANCE_US);
}

void directed_rate_charge(Game *game, Session *session, size_t command_bytes) {
    if (!game->settings.is_rate_limited) return;
    RateLimiter *limiter = &session->directed_limiter;
    int64_t bytes_per_second = game->settings.max_tell_bytes_per_second;
    bool was_idle = limiter->theoretical_arrival <= 1000 * game->now;
    if (was_idle) limiter->has_warned = false;
    rate_limiter_charge(limiter, 1000 * game->now, (int64_t)command_bytes * G_USEC_PER_SEC / bytes_per_second);
    if (!directed_rate_is_exceeded(game, session) || limiter->has_warned) return;
    limiter->has_warned = true;
    output_printf(game, session,
                  "(You are sending other players over %" PRId64 " bytes a second. Your next lines will be delayed.)",
                  bytes_per_second);
}
