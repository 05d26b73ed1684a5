#include "core/script/player_failures.h"

constexpr Milliseconds SWEEP_INTERVAL_MS = 1000;

static guint hash_entry(gconstpointer data) {
    const PlayerFailure *entry = data;
    return g_int64_hash(&entry->script_key) * 31 + (guint)entry->player;
}

static gboolean has_same_key(gconstpointer a, gconstpointer b) {
    const PlayerFailure *first = a, *second = b;
    return first->script_key == second->script_key && first->player == second->player;
}

PlayerFailure *player_failures_find(const PlayerFailures *failures, int64_t script_key, ObjectId player) {
    PlayerFailure key = {.script_key = script_key, .player = player};
    return failures->entries ? g_hash_table_lookup(failures->entries, &key) : nullptr;
}

PlayerFailure *player_failures_renew(PlayerFailures *failures, int64_t script_key, ObjectId player, Zone zone) {
    PlayerFailure *entry = player_failures_find(failures, script_key, player);
    if (!entry) {
        entry = g_new(PlayerFailure, 1);
        *entry = (PlayerFailure){.script_key = script_key, .player = player, .zone = zone};
        if (!failures->entries) failures->entries = g_hash_table_new_full(hash_entry, has_same_key, g_free, nullptr);
        g_hash_table_add(failures->entries, entry);
    }
    entry->expires_at = failures->now + PLAYER_FAILURE_EXPIRY_MS;
    return entry;
}

int player_failures_remove_if(PlayerFailures *failures, bool (*is_selected)(const PlayerFailure *, const void *context),
                              const void *context) {
    if (!failures->entries) return 0;
    int suspension_count = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, failures->entries);
    for (gpointer data; g_hash_table_iter_next(&iterator, &data, nullptr);) {
        const PlayerFailure *entry = data;
        if (!is_selected(entry, context)) continue;
        suspension_count += entry->is_suspended;
        g_hash_table_iter_remove(&iterator);
    }
    if (!g_hash_table_size(failures->entries)) player_failures_clear(failures);
    return suspension_count;
}

static bool is_expired(const PlayerFailure *entry, const void *now) {
    return entry->expires_at <= *(const Milliseconds *)now;
}

void player_failures_remove_expired(PlayerFailures *failures) {
    player_failures_remove_if(failures, is_expired, &failures->now);
    failures->next_sweep_at = failures->now + SWEEP_INTERVAL_MS;
}

void player_failures_clear(PlayerFailures *failures) { g_clear_pointer(&failures->entries, g_hash_table_destroy); }
