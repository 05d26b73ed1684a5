/* Records and replays non-deterministic aborts.
 *
 * Two mechanisms can stop a script at a point that no input determines: the watchdog, which counts CPU time, and the
 * memory limit, which depends on Lua's garbage collector. Each only requests an interruption, which takes effect at
 * the script's next call of budget_charge. Charges are counted identically on every run, so a recording stores the
 * charge count, and a replay stops the script at the same charge. */
#pragma once

#include "core/script/vm_state.h"

/* In a replay: schedules the interruption that the recording holds for `frame`, if any, and relaxes the frame's memory
 * limit. */
void abort_schedule_recorded(Vm *vm, ScriptFrame *frame);

/* Completes the abort of `frame`, which was interrupted, and whose protected call returned `status`. Records the
 * abort, or consumes the recorded abort. Pushes the error message, and returns LUA_ERRRUN. */
int abort_finalize(Vm *vm, ScriptFrame *frame, int status, Slice origin);

/* Makes a decision that depends on CPU time replayable. Returns `has_timed_out`, or in a replay, the recorded value. */
bool abort_decide_timeout(Vm *vm, bool has_timed_out);

/* Empties `vm->aborts`. */
void abort_clear_records(Vm *vm);
