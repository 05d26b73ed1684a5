#include "core/script/vm.h"

#include <assert.h>
#include <lauxlib.h>

#include "core/script/abort.h"
#include "core/script/budget.h"
#include "core/script/compile.h"
#include "core/script/continuation/closure.h"
#include "core/script/failure.h"
#include "core/script/grants.h"
#include "core/script/handle.h"
#include "core/script/length.h"
#include "core/script/library/library.h"
#include "core/script/suspension.h"

Vm *vm_new(World *world, const Settings *settings, void *game) {
    Vm *vm = g_new0(Vm, 1);
    vm->world = world;
    vm->settings = settings;
    vm->game = game;
    vm->failure_counts = g_hash_table_new(nullptr, nullptr);
    vm->lua = lua_newstate(budget_allocate, vm);
    *(Vm **)lua_getextraspace(vm->lua) = vm;
    length_check_replacement(vm->lua);
    /* Generational collection can pause for most of a second; these settings pause for a few milliseconds. */
    lua_gc(vm->lua, LUA_GCINC, 200, 12, 10);
    lua_newtable(vm->lua);
    vm->permanents_ref = luaL_ref(vm->lua, LUA_REGISTRYINDEX);
    library_open(vm->lua);
    return vm;
}

void vm_seal(Vm *vm) { library_seal(vm->lua); }

void vm_free(Vm *vm) {
    assert(!vm->frame);
    lua_close(vm->lua);
    abort_clear_records(vm);
    array_free(&vm->aborts);
    array_free(&vm->handle_entries);
    array_free(&vm->failures);
    g_hash_table_destroy(vm->failure_counts);
    player_failures_clear(&vm->player_failures);
    array_free(&vm->obsolete_function_slots);
    buffer_free(&vm->scratch);
    g_free(vm);
}

void vm_begin_chain(Vm *vm) {
    assert(!vm->frame);
    vm->has_suspensions = suspension_get_table(vm) || vm->player_failures.entries;
    for (size_t i = 0; i < G_N_ELEMENTS(vm->chain_budgets); i++)
        vm->chain_budgets[i] =
            (ChainBudget){.remaining_steps = vm->settings->max_chain_steps,
                          .remaining_ms = (sig_atomic_t)MIN(vm->settings->max_chain_cpu_ms, INT_MAX)};
}

void vm_end_chain(Vm *vm) {
    assert(!vm->frame);
    while (vm->handle_entries.count) value_release(array_pop(&vm->handle_entries).value);
    while (vm->obsolete_function_slots.count)
        luaL_unref(vm->lua, LUA_REGISTRYINDEX, array_pop(&vm->obsolete_function_slots));
}

inline void vm_enter_frame(Vm *vm, ScriptFrame *frame, ChainBudget *budget, int64_t max_steps,
                           int64_t max_memory_bytes) {
    frame->outer = vm->frame;
    frame->budget = budget;
    frame->remaining_steps = max_steps;
    frame->serial = ++vm->last_serial;
    frame->allocation_limit = vm->allocated_bytes + (uint64_t)max_memory_bytes;
    frame->halt_reason = HALT_NONE;
    frame->has_set_timer = frame->is_over_player_quota = false;
    frame->charge_count = frame->abort_charge = 0;
    frame->interrupt_charge = NO_INTERRUPTION;
    if (G_UNLIKELY(vm->abort_mode == ABORTS_REPLAYED)) abort_schedule_recorded(vm, frame);
    if (!frame->call || !frame->call->script->skips_instruction_hook)
        budget_install_count_hook(vm->lua);
    else if (lua_gethookmask(vm->lua))
        lua_sethook(vm->lua, nullptr, 0, 0);
    __atomic_signal_fence(__ATOMIC_SEQ_CST); /* the watchdog reads the frame as soon as it is linked */
    vm->frame = frame;
}

inline int vm_leave_frame(Vm *vm, ScriptFrame *frame, int status, Slice origin) {
    assert(vm->frame == frame);
    vm->frame = frame->outer;
    if (G_UNLIKELY(frame->interrupt_charge != NO_INTERRUPTION)) return abort_finalize(vm, frame, status, origin);
    if (vm->frame && !lua_gethookmask(vm->lua)) budget_install_count_hook(vm->lua);
    return status;
}

Script *vm_resolve_script(const Vm *vm, const Object *object, Name *property) {
    constexpr int MAX_LOOKUP_COUNT = 8;
    const Script *alias = nullptr;
    for (int lookup_count = 0; lookup_count < MAX_LOOKUP_COUNT; lookup_count++) {
        Script *script = value_as_script(object_get_property(object, *property));
        /* An alias must not cross zones, or one zone could run another's script, with that zone's authority, at any
         * time. */
        if (script && alias && alias->zone != script->zone) return nullptr;
        if (!script || !script->is_alias) return script;
        alias = script;
        *property = name_table_find(vm->world->names, shared_string_get_slice(script->source));
    }
    return nullptr;
}

/* Restores or compiles the function of the Script at index 1. Runs in a protected call. */
static int load_script(lua_State *lua) {
    Script *script = lua_touserdata(lua, 1);
    if (script->closure)
        closure_restore(lua, shared_string_get_slice(script->closure));
    else if (!compile_script(lua, script))
        return lua_error(lua);
    handle_set_script_function(lua, script);
    return 0;
}

/* Returns the argument count. */
static int push_arguments(Vm *vm, const Call *call) {
    lua_State *lua = vm->lua;
    if (call->signature == CALL_RESUME) return 0;
    if (call->signature != CALL_VERB) handle_push_object(lua, call->self);
    if (call->signature == CALL_COMMAND) {
        handle_push_entry(vm, (HandleEntry){.value = call->params});
        return 2;
    }
    handle_push_object(lua, call->actor);
    handle_push_args(lua, vm->frame);
    return call->signature == CALL_VERB ? 2 : 3;
}

/* Returns a Lua status, and leaves two results or an error message on the stack. Nothing outside the protected calls
 * allocates, so this function never raises. */
static int run_script(Vm *vm, const Call *call, int handler_index) {
    lua_State *lua = vm->lua;
    if (!call->script->function_slot) {
        lua_pushcfunction(lua, load_script);
        lua_pushlightuserdata(lua, call->script);
        int status = lua_pcall(lua, 1, 0, 0);
        if (status != LUA_OK) return status;
    }
    if (call->wrapper) lua_pushcfunction(lua, call->wrapper);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, call->script->function_slot);
    return lua_pcall(lua, push_arguments(vm, call) + (call->wrapper != nullptr), 2, handler_index);
}

static CallResult read_results(lua_State *lua) {
    int type = lua_type(lua, -2);
    bool is_refused = type == LUA_TBOOLEAN && !lua_toboolean(lua, -2);
    if (!is_refused && type != LUA_TSTRING) return (CallResult){.status = CALL_PASSED};
    int text_index = is_refused ? -1 : -2;
    bool has_text = lua_type(lua, text_index) == LUA_TSTRING;
    return (CallResult){.status = is_refused ? CALL_REFUSED : CALL_PASSED,
                        .text = has_text ? shared_string_new(handle_to_slice(lua, text_index)) : nullptr};
}

/* Runs `frame->call` in a savepoint, which is rolled back if the script fails. */
static inline CallResult run_in_frame(Vm *vm, ScriptFrame *frame, ChainBudget *budget) {
    lua_State *lua = vm->lua;
    const Call *call = frame->call;
    Savepoint savepoint = undo_log_open_savepoint(&vm->world->undo);
    int top = lua_gettop(lua);
    lua_pushcfunction(lua, failure_add_traceback);
    vm_enter_frame(vm, frame, budget, vm->settings->max_script_steps, vm->settings->max_script_memory_bytes);
    int status = run_script(vm, call, top + 1);
    status = vm_leave_frame(vm, frame, status, shared_string_get_slice(call->script->origin));
    CallResult result = {.status = CALL_PASSED};
    if (status == LUA_OK || frame->halt_reason == HALT_ENDED) {
        if (status == LUA_OK) result = read_results(lua);
        suspension_record_success(vm, call);
        undo_log_release_savepoint(&vm->world->undo);
    } else {
        undo_log_roll_back(&vm->world->undo, savepoint);
        failure_record(vm, frame, status);
        result.status = CALL_FAILED;
    }
    lua_settop(lua, top);
    return result;
}

static CallResult run_and_profile(Vm *vm, const Call *call, ChainBudget *budget) {
    Script *script = call->script;
    /* The stack is almost empty unless a script is running. */
    if (vm->frame && !lua_checkstack(vm->lua, 8)) return (CallResult){.status = CALL_FAILED};
    if (G_UNLIKELY(!script->is_analysed) && script->function_slot) budget_analyse_script(vm->lua, script);
    ScriptFrame frame;
    frame.call = call;
    grants_init_frame(vm, &frame);
    script_retain(script); /* the script may overwrite its own property */
    CallResult result = run_in_frame(vm, &frame, budget);
    script->call_count++;
    script->step_count += (uint64_t)(COST_CALL + vm->settings->max_script_steps - frame.remaining_steps);
    script_release(script);
    return result;
}

static inline CallResult call_script(Vm *vm, const Call *call) {
    ChainBudget *budget = vm_get_chain_budget(vm, call->context);
    budget_deduct_steps(budget, COST_CALL);
    if (failure_is_call_blocked(vm, call, budget)) return (CallResult){.status = CALL_FAILED};
    return run_and_profile(vm, call, budget);
}

static CallResult call_with_observer(Vm *vm, const Call *call) {
    vm->observer(vm, call, nullptr);
    CallResult result = call_script(vm, call);
    vm->observer(vm, call, &result);
    return result;
}

CallResult vm_call(Vm *vm, const Call *call) {
    return G_UNLIKELY(vm->observer) ? call_with_observer(vm, call) : call_script(vm, call);
}
