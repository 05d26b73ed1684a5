/* The Lua sandbox, and the entry point for every script call. Each call runs in a savepoint and under a budget. A
 * call that fails is rolled back, and leaves a report in Vm.failures. No game state lives in the Lua heap.
 *
 * A chain is all the work caused by one input line or one timer. Its calls share two budgets, one for witnesses and
 * one for all other calls, so that a faulty witness cannot use up the steps that the action itself needs.
 *
 * Call order: vm_new; add the game's globals; vm_seal; then, for each chain, vm_begin_chain, any number of vm_call,
 * and vm_end_chain; finally vm_free. A script may cause nested calls of vm_call. */
#pragma once

#include "core/script/vm_state.h"

/* Creates a Lua state with the sandboxed standard library. The Vm borrows all three arguments. */
[[nodiscard]] Vm *vm_new(World *world, const Settings *settings, void *game);

/* Makes the globals read-only. See library_seal. */
void vm_seal(Vm *vm);

/* Frees `vm`. No script may be running, and every Script that has run in `vm` must be freed first. */
void vm_free(Vm *vm);

/* Resets both chain budgets. No script may be running. */
void vm_begin_chain(Vm *vm);

/* Invalidates every table and script handle, and releases the functions of freed scripts. No script may be running. */
void vm_end_chain(Vm *vm);

/* Runs a script, which is compiled or restored on its first call. Never raises. */
[[nodiscard]] CallResult vm_call(Vm *vm, const Call *call);

/* Returns the script in `*property` of `object`, following aliases, and stores the name of that script's own
 * property in `*property`. Returns nullptr if there is no script, if an alias crosses zones, or if the aliases are
 * nested too deeply. */
Script *vm_resolve_script(const Vm *vm, const Object *object, Name *property);

/* Makes `frame` the running frame, with the given limits. The caller sets `frame->call` first. For core/script only. */
void vm_enter_frame(Vm *vm, ScriptFrame *frame, ChainBudget *budget, int64_t max_steps, int64_t max_memory_bytes);

/* Leaves `frame`, which must be the running frame, and returns the Lua `status` of its protected call. If the frame was
 * interrupted, pushes an error message and returns LUA_ERRRUN instead. `origin` names the source in that message. */
int vm_leave_frame(Vm *vm, ScriptFrame *frame, int status, Slice origin);
