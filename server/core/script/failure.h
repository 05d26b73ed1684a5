/* Formats the errors of script calls, and queues them in Vm.failures for the game to report. */
#pragma once

#include "core/script/vm_state.h"

/* A message handler for lua_pcall. Converts any error value to a string with a line and a short traceback. */
int failure_add_traceback(lua_State *lua);

/* Appends to `out` the message that the protected call of `frame` left on the stack when it failed with `status`.
 * `origin` names the source if `status` is LUA_ERRMEM, for which Lua runs no message handler. */
void failure_append_message(Vm *vm, const ScriptFrame *frame, int status, Slice origin, Buffer *out);

/* Returns whether `call` must not start, because `budget` is halted, the chain is too deep, or the script is suspended.
 * Queues a report for the first call that `budget` or the depth blocks. */
[[nodiscard]] bool failure_is_call_blocked(Vm *vm, const Call *call, ChainBudget *budget);

/* Queues a report of the error on the stack, with which `frame` failed, and counts it towards a suspension. */
void failure_record(Vm *vm, const ScriptFrame *frame, int status);
