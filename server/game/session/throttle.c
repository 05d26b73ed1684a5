#include "game/session/throttle.h"

#include "base/address.h"
#include "base/rate_limiter.h"
#include "core/world/engine_names.h"
#include "core/world/property.h"
#include "core/world/table.h"
#include "game/session/audit.h"
#include "game/session/output.h"

/* Each change scans the whole table, so it is bounded. The entries that are nearest to idle are evicted first. */
constexpr uint32_t MAX_ADDRESS_COUNT = 512;

static const struct {
    const char *property; /* of the root object: maps an address to its RateLimiter's theoretical arrival time */
    const char *noun;
    Milliseconds period;
} THROTTLES[] = {
    [THROTTLE_LOGINS] = {.property = ENGINE_PREFIX "logins", .noun = "logins", .period = 60000},
    [THROTTLE_ACCOUNTS] = {.property = ENGINE_PREFIX "signups", .noun = "new characters", .period = 3600000},
};

/* Removes the entries of the root's table `property` that are idle, and any beyond MAX_ADDRESS_COUNT. */
static void evict_idle_entries(Game *game, Name property) {
    for (const Table *table; (table = object_get_own_table(game_get_root(game), property));) {
        const TableEntry *earliest = table->entries.items;
        array_each (entry, &table->entries)
            if (value_as_integer(entry->value) < value_as_integer(earliest->value)) earliest = entry;
        if (value_as_integer(earliest->value) > game->now && table_get_count(table) <= MAX_ADDRESS_COUNT) return;
        world_set_property_entry(game->world, game_get_root(game), property, value_retain(earliest->key), NIL,
                                 ZONE_NONE);
    }
}

bool throttle_try_acquire(Game *game, Session *session, ThrottleKind kind) {
    g_auto(Buffer) key = {};
    if (!game->settings.is_rate_limited || !address_get_rate_limit_key(slice_from_string(session->address), &key))
        return true;
    Name property = name_table_intern(game->world->names, slice_from_string(THROTTLES[kind].property));
    Value stored =
        table_get(object_get_own_table(game_get_root(game), property), table_key_from_text(buffer_get_slice(&key)));
    int64_t max_count =
        kind == THROTTLE_LOGINS ? game->settings.max_logins_per_minute : game->settings.max_accounts_per_hour;
    RateLimiter limiter = {.theoretical_arrival = value_as_integer(stored)};
    Milliseconds cost = THROTTLES[kind].period / max_count;
    Milliseconds delay = rate_limiter_check(&limiter, game->now, THROTTLES[kind].period - cost);
    if (delay > 0) {
        g_auto(Buffer) delay_text = {};
        duration_format(delay, &delay_text);
        output_printf(game, session, "Too many %s from your address. Try again in %s.", THROTTLES[kind].noun,
                      buffer_get_string(&delay_text));
        audit_log_event(game, session, LOG_DEBUG, "too many %s", THROTTLES[kind].noun);
        return false;
    }
    rate_limiter_charge(&limiter, game->now, cost);
    world_set_property_entry(game->world, game_get_root(game), property, value_new_text(buffer_get_slice(&key)),
                             value_from_integer(limiter.theoretical_arrival), ZONE_NONE);
    evict_idle_entries(game, property);
    return true;
}
