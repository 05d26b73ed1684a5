#include "core/script/suspension.h"

#include "core/world/table.h"

/* A failure adds this much to a failure count, and a success subtracts 1. */
constexpr int FAILURE_WEIGHT = 4;

int64_t suspension_get_script_key(const Vm *vm, const Script *script, Name property) {
    uint64_t location_digest = slice_compute_digest(shared_string_get_slice(script->origin)) * 31 +
                               slice_compute_digest(world_get_name_string(vm->world, property));
    return (int64_t)((script->digest * 31 + location_digest) | 1);
}

static Zone get_inheriting_zone(const Call *call) {
    return call->self && call->self->zone != call->script->zone ? call->self->zone : ZONE_NONE;
}

static int64_t make_key_for_caller(const Vm *vm, const Call *call, Zone caller) {
    Zone inheriting_zone = get_inheriting_zone(call);
    return suspension_get_script_key(vm, call->script, call->property) ^ (int64_t)inheriting_zone << 1 ^
           (int64_t)caller << 32;
}

int64_t suspension_get_call_key(const Vm *vm, const Call *call) {
    return make_key_for_caller(vm, call, suspension_get_caller_zone(call));
}

static bool has_key(const Table *suspended, int64_t key) {
    return table_get(suspended, table_key_from_value(value_from_integer(key))).type != VALUE_NIL;
}

/* Returns the player whom a failure of `call` counts against, or nullptr if it counts for everyone. */
static const Object *find_accountable_player(const Vm *vm, const Call *call) {
    Zone affected_zone = suspension_get_caller_zone(call);
    if (!affected_zone) affected_zone = get_inheriting_zone(call);
    if (!affected_zone) affected_zone = call->script->zone;
    return vm->find_accountable_player ? vm->find_accountable_player(vm, affected_zone) : nullptr;
}

static PlayerFailure *find_player_failure(const Vm *vm, const Call *call) {
    if (!vm->player_failures.entries || !(vm->failing_script_filter & suspension_get_filter_bit(call->script)))
        return nullptr;
    const Object *player = find_accountable_player(vm, call);
    return player ? player_failures_find(&vm->player_failures, suspension_get_call_key(vm, call), player->id) : nullptr;
}

bool suspension_has_entry(const Vm *vm, const Call *call) {
    const PlayerFailure *player_failure = find_player_failure(vm, call);
    if (player_failure && player_failure->is_suspended) return true;
    const Table *suspended = suspension_get_table(vm);
    return suspended && (has_key(suspended, make_key_for_caller(vm, call, ZONE_NONE)) ||
                         (suspension_get_caller_zone(call) && has_key(suspended, suspension_get_call_key(vm, call))));
}

static bool is_count_at_limit(const Vm *vm, int64_t count) {
    return count / FAILURE_WEIGHT >= vm->settings->max_script_failure_count;
}

static void update_filter(Vm *vm, const Script *script) {
    bool has_counts = g_hash_table_size(vm->failure_counts) || vm->player_failures.entries;
    vm->failing_script_filter = has_counts ? vm->failing_script_filter | suspension_get_filter_bit(script) : 0;
}

/* Adds `delta` to the failure count of `call`. Returns whether the count reached the limit, which resets it. */
static bool adjust_failure_count(Vm *vm, const Call *call, int delta) {
    gpointer key = GSIZE_TO_POINTER(suspension_get_call_key(vm, call));
    int count = GPOINTER_TO_INT(g_hash_table_lookup(vm->failure_counts, key)) + delta;
    bool is_at_limit = is_count_at_limit(vm, count);
    if (count > 0 && !is_at_limit)
        g_hash_table_insert(vm->failure_counts, key, GINT_TO_POINTER(count));
    else
        g_hash_table_remove(vm->failure_counts, key);
    update_filter(vm, call->script);
    return is_at_limit;
}

/* All players share the count of reports, so that the number of reports does not grow with the number of players. */
static FailureOutcome record_player_failure(Vm *vm, const Call *call, const Object *player, bool is_counted) {
    PlayerFailures *failures = &vm->player_failures;
    int64_t key = suspension_get_call_key(vm, call);
    const PlayerFailure *reports = player_failures_find(failures, key, 0);
    FailureOutcome outcome = {.player = player, .is_reported = !reports || !is_count_at_limit(vm, reports->count)};
    if (outcome.is_reported) {
        PlayerFailure *entry = player_failures_renew(failures, key, 0, call->script->zone);
        entry->count += FAILURE_WEIGHT;
        outcome.is_last_report = is_count_at_limit(vm, entry->count);
    }
    if (is_counted) {
        PlayerFailure *entry = player_failures_renew(failures, key, player->id, call->script->zone);
        entry->count += FAILURE_WEIGHT;
        outcome.is_suspended = entry->is_suspended = is_count_at_limit(vm, entry->count);
        vm->has_suspensions |= entry->is_suspended;
    }
    update_filter(vm, call->script);
    return outcome;
}

FailureOutcome suspension_record_failure(Vm *vm, const Call *call, bool is_counted) {
    is_counted = is_counted && !call->script->is_trusted;
    const Object *player = find_accountable_player(vm, call);
    if (player) return record_player_failure(vm, call, player, is_counted);
    return (FailureOutcome){.is_suspended = is_counted && adjust_failure_count(vm, call, FAILURE_WEIGHT),
                            .is_reported = true};
}

static void decrement_player_failure(PlayerFailure *entry) {
    if (entry && entry->count) entry->count--;
}

void suspension_decrement_failure_count(Vm *vm, const Call *call) {
    decrement_player_failure(find_player_failure(vm, call));
    decrement_player_failure(player_failures_find(&vm->player_failures, suspension_get_call_key(vm, call), 0));
    adjust_failure_count(vm, call, -1);
}
