/* Failure counts by script and player, for suspension.c. They are not saved, and each expires PLAYER_FAILURE_EXPIRY_MS
 * after it was last raised. */
#pragma once

#include "base/duration.h"
#include "core/world/object.h"

constexpr Milliseconds PLAYER_FAILURE_EXPIRY_MS = 5 * 60 * 1000;

typedef struct {
    int64_t script_key; /* a suspension key */
    ObjectId player;    /* 0 for the count of the reported failures of all players */
    Zone zone;          /* whose builders can remove the entry */
    int64_t count;      /* weighted as suspension.c describes */
    bool is_suspended;
    Milliseconds expires_at;
} PlayerFailure;

/* A zeroed struct is an empty set. */
typedef struct {
    GHashTable *entries; /* a set that owns its PlayerFailures; nullptr if it is empty */
    Milliseconds now;
    Milliseconds next_sweep_at;
} PlayerFailures;

/* Returns the entry for `script_key` and `player`, or nullptr. */
PlayerFailure *player_failures_find(const PlayerFailures *failures, int64_t script_key, ObjectId player);

/* Returns the entry for `script_key` and `player`, which it creates if there is none, and postpones its expiry. */
PlayerFailure *player_failures_renew(PlayerFailures *failures, int64_t script_key, ObjectId player, Zone zone);

/* Removes each entry for which `is_selected` returns true. Returns how many of those were suspensions. */
int player_failures_remove_if(PlayerFailures *failures, bool (*is_selected)(const PlayerFailure *, const void *context),
                              const void *context);

/* The slow path of player_failures_set_time. */
void player_failures_remove_expired(PlayerFailures *failures);

/* Sets the current time, and removes the entries that have expired. */
static inline void player_failures_set_time(PlayerFailures *failures, Milliseconds now) {
    failures->now = now;
    if (G_UNLIKELY(failures->entries) && now >= failures->next_sweep_at) player_failures_remove_expired(failures);
}

void player_failures_clear(PlayerFailures *failures);
