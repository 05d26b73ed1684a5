/* The sandbox's data structures, which every module in core/script shares. vm.h has the operations on a Vm. */
#pragma once

#include <lua.h>
#include <signal.h>

#include "config/settings.h"
#include "core/script/call.h"
#include "core/script/player_failures.h"

typedef struct Vm Vm;

/* A script error that waits to be reported at the end of its chain. */
typedef struct {
    Zone zone;              /* whose builders receive the report */
    SharedString *report;   /* owned */
    int64_t suspension_key; /* the key under which to suspend the script, or 0 if it is not to be suspended */
} ScriptFailure;

typedef Array(ScriptFailure) ScriptFailures;

/* Why a script must stop. A script's pcall cannot catch a halt. Recordings store these values. */
typedef enum : uint8_t {
    HALT_NONE = 0,
    HALT_ENDED = 1, /* not an error: see budget_end_script */
    HALT_SCRIPT_STEPS = 2,
    HALT_MEMORY = 3,
    HALT_CHAIN_STEPS = 4,
    HALT_TIMEOUT = 5,
} HaltReason;

/* The steps and CPU time that the calls of one chain share. */
typedef struct {
    int64_t remaining_steps;            /* negative once the budget is exceeded */
    volatile sig_atomic_t remaining_ms; /* CPU time; the watchdog's signal handler deducts from it */
    volatile sig_atomic_t halt_reason;  /* a HaltReason */
    bool is_reported;                   /* a builder has been told that the chain reached a limit */
} ChainBudget;

/* The value of ScriptFrame.interrupt_charge when no interruption is pending. */
constexpr uint32_t NO_INTERRUPTION = UINT32_MAX;

/* The state of one running script, or of one world file that is being evaluated. Frames live on the C stack. */
typedef struct ScriptFrame {
    struct ScriptFrame *outer; /* the frame that was running when this one began, or nullptr */
    const Call *call;          /* nullptr for a world file */
    ChainBudget *budget;
    int64_t remaining_steps;   /* of this frame's own limit */
    uint64_t serial;           /* the value of Vm.last_serial that identifies this frame */
    uint64_t allocation_limit; /* the value of Vm.allocated_bytes above which the script is halted */
    HaltReason halt_reason;
    bool has_set_timer;
    bool is_over_player_quota; /* a player's quota refused a typed command, so a failure does not count */

    /* Grants, which grants.h describes. They are not set for a world file. */
    const Object *scope; /* the room that `self` began in; the player who carries a displaced `self`; or nullptr */
    const Object *visited_room; /* another zone's room that `self` has walked into, whose players are granted */
    int64_t start_arrival;      /* the value of World.last_arrival when the call began */

    /* Interruptions, which abort.h describes. */
    uint32_t charge_count;                  /* calls of budget_charge so far */
    uint32_t abort_charge;                  /* the charge at which an interruption took effect, or 0 */
    volatile uint32_t interrupt_charge;     /* the charge at which to stop, or NO_INTERRUPTION */
    volatile sig_atomic_t interrupt_reason; /* the HaltReason of the pending interruption */
    HaltReason abort_reason;                /* valid if `abort_charge` is not 0 */
} ScriptFrame;

/* The point at which the watchdog or the memory limit stopped a script. */
typedef struct {
    uint64_t serial;        /* of the frame */
    uint64_t script_digest; /* of the script, so that a replay does not stop an edited script */
    uint32_t charge_count;  /* the frame's charge count when it stopped */
    HaltReason halt_reason;
    SharedString *message; /* the error message; owned */
} AbortRecord;

typedef enum : uint8_t {
    ABORTS_NOT_RECORDED,
    ABORTS_RECORDED, /* each abort is appended to Vm.aborts, for the recorder */
    ABORTS_REPLAYED, /* the replayer fills Vm.aborts, and scripts stop at those points */
} AbortMode;

/* A stored table or a script to which Lua holds a handle. */
typedef struct {
    Value value;
    /* For a table read through a prototype: the object that gets a copy on the first write; or 0. */
    ObjectId derived_id;
    bool is_read_only;
    Table *current_table; /* set by handle_get_entry: the table itself, or the derived object's copy of it */
} HandleEntry;

/* The meaning of a Lua string as a key of an object handle. game/api/fields.c caches these by string address. */
typedef struct {
    const void *string;
    lua_CFunction method;   /* nullptr unless the key names a method */
    int32_t resolved_id;    /* a property's Name if positive; negative for a method or a built-in field */
    bool is_script;         /* the key names a script property */
    bool is_plain_property; /* the key names a property for which the engine has no rules */
} KeyCacheEntry;

constexpr int KEY_CACHE_ENTRY_COUNT = 509;

struct Vm {
    lua_State *lua;
    World *world;
    const Settings *settings;
    void *game; /* opaque to the sandbox; the bindings use it */
    /* If set, is called before each script call with a `result` of nullptr, and again after the call. */
    void (*observer)(Vm *vm, const Call *call, const CallResult *result);
    /* If set, returns the player who caused the running chain, or nullptr if none did or that player can edit `zone`.
     */
    const Object *(*find_accountable_player)(const Vm *vm, Zone zone);
    ScriptFrame *volatile frame;  /* the innermost frame, or nullptr; the watchdog's signal handler reads it */
    ChainBudget chain_budgets[2]; /* indexed by CallContext.is_witness; use the accessors in budget.h */
    uint64_t allocated_bytes;     /* cumulative: freeing does not lower it */
    uint64_t last_serial;         /* the last serial number given to a frame or to a timeout decision */
    AbortMode abort_mode;
    Array(AbortRecord) aborts;
    Array(HandleEntry) handle_entries;     /* indexed by handle number; emptied at the end of each chain */
    ScriptFailures failures;               /* of the current chain; the game reports and releases them */
    GHashTable *failure_counts;            /* suspension key to weighted failure count */
    PlayerFailures player_failures;        /* the game sets its time */
    uint64_t failing_script_filter;        /* Bloom filter of the scripts in `failure_counts` and `player_failures` */
    bool has_suspensions;                  /* false only if no script is suspended, for everyone or for a player */
    FunctionSlots obsolete_function_slots; /* registry references of freed scripts, released at the end of each chain */
    Buffer scratch;             /* for C functions that Lua calls, where an error would leak a local buffer */
    int permanents_ref;         /* registry reference of the table that permanents.h describes */
    int failed_allocation_line; /* the script line of the last refused allocation */
    KeyCacheEntry key_cache[KEY_CACHE_ENTRY_COUNT];
};

static inline Vm *vm_get_from_lua(lua_State *lua) { return *(Vm **)lua_getextraspace(lua); }

/* Returns the context for a call or action that the running script starts, or a zeroed one if no script is running. */
static inline CallContext vm_get_child_context(const Vm *vm) {
    const Call *call = vm->frame ? vm->frame->call : nullptr;
    if (!call) return (CallContext){};
    CallContext context =
        call_context_add_zone(call->context, call->script->is_trusted ? ZONE_NONE : call->script->zone);
    context.depth++;
    return context;
}
