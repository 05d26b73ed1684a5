#include "core/script/budget.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/script/continuation/bytecode.h"
#include "core/script/error.h"
#include "core/script/permanents.h"

constexpr int HOOK_INTERVAL_INSTRUCTIONS = 100; /* between calls of the count hook */
constexpr size_t STRING_OVERHEAD_BYTES = 64;

/* A single allocation up to this size, which exceeds Lua's largest stack, is never refused. */
constexpr size_t ALWAYS_GRANTED_BYTES = 17 << 20;

/* Returns the largest single allocation that is granted. A script within its memory limit never requests more, nor
 * does Lua for its stack. */
static size_t get_max_allocation_bytes(const Vm *vm) {
    int64_t limit_bytes = vm->frame->call ? vm->settings->max_script_memory_bytes : vm->settings->max_file_memory_bytes;
    return MAX(2 * (size_t)limit_bytes, ALWAYS_GRANTED_BYTES);
}

static HaltMessage format_exceeded_limit(const char *subject, const char *setting_name, int64_t limit) {
    HaltMessage message;
    snprintf(message.text, sizeof message.text, "%s exceeded %s (%" PRId64 ")", subject, setting_name, limit);
    return message;
}

/* budget_allocate halts a script for either of two limits, and a recording does not say which. */
static HaltMessage format_script_memory_limits(const Settings *settings) {
    HaltMessage message;
    snprintf(message.text, sizeof message.text,
             "script exceeded script.memory_bytes (%" PRId64 "), or built a string longer than twice "
             "script.value_bytes (%" PRId64 ")",
             settings->max_script_memory_bytes, settings->max_value_bytes);
    return message;
}

HaltMessage budget_format_chain_halt(const Vm *vm, HaltReason reason) {
    assert(reason == HALT_CHAIN_STEPS || reason == HALT_TIMEOUT);
    return reason == HALT_TIMEOUT ? format_exceeded_limit("chain", "chain.milliseconds", vm->settings->max_chain_cpu_ms)
                                  : format_exceeded_limit("chain", "chain.steps", vm->settings->max_chain_steps);
}

HaltMessage budget_format_halt(const Vm *vm, const ScriptFrame *frame, HaltReason reason) {
    assert(reason != HALT_NONE);
    const Settings *settings = vm->settings;
    bool is_file = !frame->call;
    switch (reason) {
    case HALT_SCRIPT_STEPS:
        return is_file ? format_exceeded_limit("file", "file.steps", settings->max_file_steps)
                       : format_exceeded_limit("script", "script.steps", settings->max_script_steps);
    case HALT_MEMORY:
        return is_file ? format_exceeded_limit("file", "file.memory_bytes", settings->max_file_memory_bytes)
                       : format_script_memory_limits(settings);
    case HALT_CHAIN_STEPS: return budget_format_chain_halt(vm, reason);
    case HALT_TIMEOUT:
        return is_file ? format_exceeded_limit("file", "file.milliseconds", settings->max_file_cpu_ms)
                       : budget_format_chain_halt(vm, reason);
    default: return (HaltMessage){"the script has ended"};
    }
}

int budget_raise_halt(lua_State *lua) {
    const Vm *vm = vm_get_from_lua(lua);
    const ScriptFrame *frame = vm->frame;
    HaltMessage message = budget_format_halt(vm, frame, budget_get_halt_reason(frame));
    script_raise_error(lua, "%s", message.text);
}

void budget_apply_interruption(ScriptFrame *frame, uint32_t charge) {
    if (frame->abort_charge) return;
    frame->abort_charge = charge;
    frame->abort_reason = (HaltReason)frame->interrupt_reason;
    if (frame->halt_reason == HALT_ENDED) frame->halt_reason = HALT_NONE;
    if (frame->abort_reason == HALT_MEMORY && !frame->halt_reason) frame->halt_reason = HALT_MEMORY;
    if (frame->abort_reason != HALT_MEMORY && !frame->budget->halt_reason) frame->budget->halt_reason = HALT_TIMEOUT;
}

void budget_handle_overrun(lua_State *lua, uint64_t steps) {
    ScriptFrame *frame = vm_get_from_lua(lua)->frame;
    if (frame->charge_count >= frame->interrupt_charge) {
        budget_apply_interruption(frame, frame->charge_count);
        budget_raise_halt(lua);
    }
    if (steps > (uint64_t)frame->remaining_steps) {
        steps = (uint64_t)frame->remaining_steps;
        if (!frame->halt_reason) frame->halt_reason = HALT_SCRIPT_STEPS;
    }
    frame->remaining_steps -= (int64_t)steps;
    budget_deduct_steps(frame->budget, (int64_t)steps);
    if (budget_is_halted(frame)) budget_raise_halt(lua);
}

int budget_end_script(lua_State *lua) {
    ScriptFrame *frame = vm_get_from_lua(lua)->frame;
    if (!budget_is_halted(frame)) frame->halt_reason = HALT_ENDED;
    budget_raise_halt(lua);
}

static void on_count_hook(lua_State *lua, lua_Debug *) {
    int instruction_count = lua_gethookcount(lua);
    /* A nested script that was halted leaves the hook firing at every instruction. */
    if (instruction_count != HOOK_INTERVAL_INSTRUCTIONS) budget_install_count_hook(lua);
    budget_charge(lua, (uint64_t)instruction_count);
}

void budget_install_count_hook(lua_State *lua) {
    lua_sethook(lua, on_count_hook, LUA_MASKCOUNT, HOOK_INTERVAL_INSTRUCTIONS);
}

/* Returns whether the function on top of the stack can reach no other Lua function. Handles and permanents hold
 * none, so only a captured table or function could lead to one. */
static bool has_no_captured_code(lua_State *lua) {
    bool has_no_code = true;
    for (int upvalue = 1; has_no_code && lua_getupvalue(lua, -1, upvalue); upvalue++, lua_pop(lua, 1))
        has_no_code = !(lua_istable(lua, -1) || lua_isfunction(lua, -1)) || permanents_has_value(lua, -1);
    return has_no_code;
}

void budget_analyse_script(lua_State *lua, Script *script) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, script->function_slot);
    script->is_analysed = true;
    script->skips_instruction_hook = !script->closure && !lua_iscfunction(lua, -1) && has_no_captured_code(lua) &&
                                     bytecode_is_straight_line_code(lua, HOOK_INTERVAL_INSTRUCTIONS);
    lua_pop(lua, 1);
}

static void stop_at_next_instruction(lua_State *lua) { lua_sethook(lua, on_count_hook, LUA_MASKCOUNT, 1); }

static void request_interruption(ScriptFrame *frame, HaltReason reason) {
    if (frame->interrupt_charge != NO_INTERRUPTION) return;
    frame->interrupt_reason = (sig_atomic_t)reason;
    frame->interrupt_charge = 0;
}

/* Refusing an allocation makes Lua run a full collection, which is slow. So a request over the limit is granted, and
 * the script is interrupted instead. Only a request over get_max_allocation_bytes is refused. */
void *budget_allocate(void *data, void *block, size_t old_size, size_t new_size) {
    if (!new_size) {
        free(block);
        return nullptr;
    }
    Vm *vm = data;
    ScriptFrame *frame = vm->frame;
    size_t current_size = block ? old_size : 0;
    if (new_size > current_size) vm->allocated_bytes += new_size - current_size;
    /* Comparing two strings is one instruction, which nothing can interrupt, so string length is limited too. For a
     * new block, `old_size` is the type of the Lua object. */
    bool is_oversized_string = !block && old_size == LUA_TSTRING &&
                               new_size > 2 * (size_t)vm->settings->max_value_bytes + STRING_OVERHEAD_BYTES;
    if (frame && new_size > current_size &&
        (vm->allocated_bytes > frame->allocation_limit || (is_oversized_string && frame->call) ||
         (new_size > ALWAYS_GRANTED_BYTES && new_size > get_max_allocation_bytes(vm)))) {
        request_interruption(frame, HALT_MEMORY);
        if (new_size > get_max_allocation_bytes(vm)) {
            vm->allocated_bytes -= new_size - current_size;
            vm->failed_allocation_line = script_get_current_line(vm->lua);
            return nullptr;
        }
        /* A resize may be Lua moving its stack, when the hook must not be changed. The next new block changes it. */
        if (!block && lua_gethookcount(vm->lua) != 1) stop_at_next_instruction(vm->lua);
    }
    return realloc(block, new_size);
}

void budget_charge_cpu_time(Vm *vm, int elapsed_ms) {
    ScriptFrame *frame = vm->frame;
    if (!frame) return;
    frame->budget->remaining_ms -= elapsed_ms;
    if (frame->budget->remaining_ms > 0 || frame->budget->halt_reason) return;
    request_interruption(frame, HALT_TIMEOUT);
    stop_at_next_instruction(vm->lua);
}
