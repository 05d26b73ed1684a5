/* Suspends scripts that fail repeatedly. Each failure raises a script's failure count, and four successes cancel one
 * failure, so a script that fails on every other call is suspended too. The continuation of a script that has waited
 * counts as that script.
 *
 * A failure in a chain that a player caused counts for that player only, unless the player is a builder of the zone
 * that the suspension would affect. Such a suspension is temporary; see player_failures.h. All others are stored in the
 * root object's `suspended` table. The failure counts are not saved. */
#pragma once

#include "core/script/vm_state.h"

/* Returns the key of `script` in the `suspended` table, for calls from its own zone. Editing the script changes the
 * key. The key is stored, and is never 0. */
int64_t suspension_get_script_key(const Vm *vm, const Script *script, Name property);

/* Returns the last zone other than the script's own that caused `call`, and so may have chosen its arguments, or
 * ZONE_NONE. */
static inline Zone suspension_get_caller_zone(const Call *call) {
    return call->context.latest_zone == call->script->zone ? call->context.previous_zone : call->context.latest_zone;
}

/* Returns the key under which failures of `call` count. Each zone that inherits or calls a script has its own key,
 * so that no zone can get the script suspended for another. */
int64_t suspension_get_call_key(const Vm *vm, const Call *call);

/* The slow path of suspension_is_active. */
bool suspension_has_entry(const Vm *vm, const Call *call);

/* Returns the root object's `suspended` table, or nullptr. */
static inline const Table *suspension_get_table(const Vm *vm) {
    return object_get_own_table(world_get_object(vm->world, ROOT_OBJECT_ID), NAME_suspended);
}

/* Returns whether the script of `call` is suspended for that call. */
static inline bool suspension_is_active(const Vm *vm, const Call *call) {
    return G_UNLIKELY(vm->has_suspensions) && suspension_has_entry(vm, call);
}

/* The consequences of one failure. */
typedef struct {
    const Object *player; /* whom the failure counts against, or nullptr if it counts for everyone */
    bool is_suspended;    /* the script is suspended for `player`; if that is nullptr, the caller must suspend it */
    bool is_reported;     /* false if too many failures that players caused have been reported */
    bool is_last_report;  /* the next failure that a player causes will not be reported */
} FailureOutcome;

/* Records a failure of `call`, which counts towards a suspension if `is_counted`. A trusted script is never suspended.
 */
[[nodiscard]] FailureOutcome suspension_record_failure(Vm *vm, const Call *call, bool is_counted);

/* The slow path of suspension_record_success. */
void suspension_decrement_failure_count(Vm *vm, const Call *call);

/* Returns the bit of `script` in Vm.failing_script_filter. */
static inline uint64_t suspension_get_filter_bit(const Script *script) { return UINT64_C(1) << script->digest % 64; }

/* Lowers the failure count of `call`, if it has one. */
static inline void suspension_record_success(Vm *vm, const Call *call) {
    if (G_UNLIKELY(vm->failing_script_filter & suspension_get_filter_bit(call->script)))
        suspension_decrement_failure_count(vm, call);
}
