#include "core/script/abort.h"

#include <assert.h>

#include "core/script/budget.h"
#include "core/script/failure.h"

static uint64_t get_script_digest(const ScriptFrame *frame) { return frame->call ? frame->call->script->digest : 0; }

static AbortRecord *find_recorded_abort(const Vm *vm, uint64_t serial, uint64_t digest) {
    array_each (record, &vm->aborts)
        if (record->serial == serial && record->script_digest == digest) return record;
    return nullptr;
}

static void remove_abort(Vm *vm, AbortRecord *record) {
    uint32_t index = (uint32_t)(record - vm->aborts.items);
    shared_string_release(record->message);
    array_remove(&vm->aborts, index);
}

void abort_clear_records(Vm *vm) {
    while (vm->aborts.count) shared_string_release(array_pop(&vm->aborts).message);
}

void abort_schedule_recorded(Vm *vm, ScriptFrame *frame) {
    /* A replay allocates differently, so the limit is quadrupled: high enough not to be reached by chance, and low
     * enough to stop a script whose end the recording does not hold. */
    frame->allocation_limit += 3 * (frame->allocation_limit - vm->allocated_bytes);
    const AbortRecord *record = find_recorded_abort(vm, frame->serial, get_script_digest(frame));
    if (!record) return;
    frame->interrupt_reason = record->halt_reason;
    frame->interrupt_charge = record->charge_count;
}

int abort_finalize(Vm *vm, ScriptFrame *frame, int status, Slice origin) {
    assert(frame->interrupt_charge != NO_INTERRUPTION);
    bool has_no_error_message = !frame->abort_charge && (status == LUA_OK || frame->halt_reason == HALT_ENDED);
    budget_apply_interruption(frame, NO_INTERRUPTION - 1);
    /* The interruption has disturbed the instruction count. Restarting it gives the outer frame the same count in a
     * replay. */
    if (vm->frame) budget_install_count_hook(vm->lua);
    g_auto(Buffer) message = {};
    AbortRecord *record =
        vm->abort_mode == ABORTS_REPLAYED ? find_recorded_abort(vm, frame->serial, get_script_digest(frame)) : nullptr;
    if (record) {
        buffer_append(&message, shared_string_get_slice(record->message));
        remove_abort(vm, record);
    } else if (has_no_error_message) {
        HaltMessage halt_message = budget_format_halt(vm, frame, budget_get_halt_reason(frame));
        buffer_printf(&message, "%.*s: %s", SLICE_ARGS(origin), halt_message.text);
    } else {
        failure_append_message(vm, frame, status, origin, &message);
    }
    if (vm->abort_mode == ABORTS_RECORDED)
        array_push(&vm->aborts, (AbortRecord){.serial = frame->serial,
                                              .script_digest = get_script_digest(frame),
                                              .charge_count = frame->abort_charge,
                                              .halt_reason = frame->abort_reason,
                                              .message = shared_string_new(buffer_get_slice(&message))});
    lua_pushlstring(vm->lua, message.data, message.length);
    return LUA_ERRRUN;
}

bool abort_decide_timeout(Vm *vm, bool has_timed_out) {
    uint64_t serial = ++vm->last_serial;
    if (has_timed_out && vm->abort_mode == ABORTS_RECORDED)
        array_push(&vm->aborts, (AbortRecord){.serial = serial,
                                              .script_digest = 0,
                                              .charge_count = 0,
                                              .halt_reason = HALT_TIMEOUT,
                                              .message = shared_string_new(SLICE(""))});
    if (vm->abort_mode != ABORTS_REPLAYED) return has_timed_out;
    AbortRecord *record = find_recorded_abort(vm, serial, 0);
    has_timed_out = record != nullptr;
    if (record) remove_abort(vm, record);
    return has_timed_out;
}
