/* Limits on the steps, memory and CPU time of scripts.
 *
 * A step is one Lua instruction, or about five nanoseconds of work done in C on a script's behalf. Steps are counted
 * identically on every machine; the watchdog catches work that is not counted. Each function here that takes a
 * lua_State needs a running frame, except budget_install_count_hook and budget_analyse_script. */
#pragma once

#include "core/script/vm_state.h"

/* Costs in steps. */
constexpr int COST_CALL = 30;    /* starting a script */
constexpr int COST_READ = 4;     /* a call into the engine that changes nothing */
constexpr int COST_WRITE = 16;   /* a call into the engine that adds to the undo log */
constexpr int COST_ACTION = 200; /* creating an action, an object or a timer */

constexpr int BYTES_PER_STEP = 32; /* for copying and scanning */

/* Deducts `steps`, and halts `budget` if that exceeds it. Never raises. */
static inline void budget_deduct_steps(ChainBudget *budget, int64_t steps) {
    budget->remaining_steps -= steps;
    if (budget->remaining_steps < 0 && !budget->halt_reason) budget->halt_reason = HALT_CHAIN_STEPS;
}

/* Returns the budget of the current chain that pays for work with the given `context`. */
static inline ChainBudget *vm_get_chain_budget(Vm *vm, CallContext context) {
    return &vm->chain_budgets[context.is_witness];
}

/* Deducts `steps` for work that the engine does outside a script. Never raises. */
static inline void vm_charge_chain_budget(Vm *vm, CallContext context, int64_t steps) {
    budget_deduct_steps(vm_get_chain_budget(vm, context), steps);
}

/* Returns whether either of the current chain's two budgets is halted. */
static inline bool vm_is_chain_budget_exhausted(const Vm *vm) {
    return vm->chain_budgets[0].halt_reason || vm->chain_budgets[1].halt_reason;
}

/* What the current chain has used, summed over both of its budgets. */
typedef struct {
    int64_t steps;
    int64_t milliseconds;
    bool is_exhausted;  /* either budget is halted */
    bool has_timed_out; /* either budget is halted by the watchdog */
} ChainUsage;

static inline ChainUsage vm_get_chain_usage(const Vm *vm) {
    const ChainBudget *budgets = vm->chain_budgets;
    int64_t timeout_ms = MIN(vm->settings->max_chain_cpu_ms, INT_MAX);
    return (ChainUsage){
        .steps = 2 * vm->settings->max_chain_steps - budgets[0].remaining_steps - budgets[1].remaining_steps,
        .milliseconds = 2 * timeout_ms - budgets[0].remaining_ms - budgets[1].remaining_ms,
        .is_exhausted = vm_is_chain_budget_exhausted(vm),
        .has_timed_out = budgets[0].halt_reason == HALT_TIMEOUT || budgets[1].halt_reason == HALT_TIMEOUT,
    };
}

/* Returns whether the frame or its chain budget has a reason to halt. */
static inline bool budget_is_halted(const ScriptFrame *frame) {
    return frame->halt_reason || frame->budget->halt_reason;
}

/* Returns why `frame` is halted, or HALT_NONE. */
static inline HaltReason budget_get_halt_reason(const ScriptFrame *frame) {
    return frame->halt_reason ? frame->halt_reason : (HaltReason)frame->budget->halt_reason;
}

/* An error message held by value, so that raising a Lua error cannot leak it. */
typedef struct {
    char text[192];
} HaltMessage;

/* Returns the message for `reason`, which names the setting that limits `frame`, and that setting's value. */
HaltMessage budget_format_halt(const Vm *vm, const ScriptFrame *frame, HaltReason reason);

/* Returns the message for `reason`, which is the halt reason of a ChainBudget. */
HaltMessage budget_format_chain_halt(const Vm *vm, HaltReason reason);

/* Raises the error that ends the running script, which must be halted. */
[[noreturn]] int budget_raise_halt(lua_State *lua);

/* The slow path of budget_charge: handles a pending interruption, or a charge that may exceed a limit. */
void budget_handle_overrun(lua_State *lua, uint64_t steps);

/* Charges `steps` to the running script and its chain, and raises if the script must stop. Call this before doing the
 * work. */
static inline void budget_charge(lua_State *lua, uint64_t steps) {
    ScriptFrame *frame = vm_get_from_lua(lua)->frame;
    ChainBudget *budget = frame->budget;
    if (G_UNLIKELY(++frame->charge_count >= frame->interrupt_charge || steps > (uint64_t)frame->remaining_steps ||
                   (int64_t)steps > budget->remaining_steps || budget_is_halted(frame))) {
        budget_handle_overrun(lua, steps);
        return;
    }
    frame->remaining_steps -= (int64_t)steps;
    budget->remaining_steps -= (int64_t)steps;
}

/* Calls budget_charge for copying or scanning `byte_count` bytes. */
static inline void budget_charge_bytes(lua_State *lua, uint64_t byte_count) {
    if (byte_count >= BYTES_PER_STEP) budget_charge(lua, byte_count / BYTES_PER_STEP);
}

/* Ends the running script successfully: its changes are kept, and no error is reported. If the script is already
 * halted, raises that error instead. */
[[noreturn]] int budget_end_script(lua_State *lua);

/* Makes the pending interruption of `frame` take effect at charge number `charge`, unless it already has. */
void budget_apply_interruption(ScriptFrame *frame, uint32_t charge);

/* Installs the hook that counts instructions, and restarts its count. */
void budget_install_count_hook(lua_State *lua);

/* Records in `script`, whose function must be loaded, whether that function is certain to end before the count hook
 * would first run. Such a script runs without the hook, which doubles the cost of an instruction. */
void budget_analyse_script(lua_State *lua, Script *script);

/* The lua_Alloc of the sandbox, which enforces the memory limit. `data` is the Vm. */
void *budget_allocate(void *data, void *block, size_t old_size, size_t new_size);

/* Deducts CPU time from the running frame's chain budget, if a frame is running, and interrupts the frame when none is
 * left. Safe to call in a signal handler on the game's thread. */
void budget_charge_cpu_time(Vm *vm, int elapsed_ms);
