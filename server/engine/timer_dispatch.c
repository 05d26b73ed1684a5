#include "engine/timer_dispatch.h"

#include "core/script/vm.h"
#include "game/controller/input_frames.h"
#include "game/runtime/chain.h"
#include "game/runtime/command_invocation.h"
#include "game/runtime/command_queue.h"
#include "game/runtime/physics_events.h"
#include "game/runtime/wire_dispatch.h"

/* One zone's step budget for the current turn. */
typedef struct {
    Zone zone;
    int64_t remaining_steps;
} ZoneBudget;

typedef Array(ZoneBudget) ZoneBudgets;

static void run_repeating_command(Game *game, Timer *timer) {
    Timer next_timer = *timer;
    /* An overdue timer fires once, not once for each missed period. */
    next_timer.due = timer->due + timer->period > game->now ? timer->due + timer->period : game->now + timer->period;
    timer_queue_remove(game->timers, timer);
    timer_queue_add(game->timers, next_timer);
    invoke_command_with_parts(game, world_get_object(game->world, next_timer.self),
                              &(CommandInvocation){.command = next_timer.property});
}

/* The timer's objects stay readable after it is removed, because nothing is freed until the chain ends. */
static void resume_script(Game *game, Timer *timer) {
    g_autoptr(Script) script = script_retain(timer->script);
    ObjectIds granted_ids = {.items = g_memdup2(timer->pinned_ids.items, timer->granted_count * sizeof(ObjectId)),
                             .count = timer->granted_count};
    Call call = {.signature = CALL_RESUME,
                 .script = script,
                 .property = timer->property,
                 .self = world_get_object(game->world, timer->self),
                 .granted_objects = &granted_ids,
                 .context.latest_zone = (Zone)value_as_integer(timer->data)};
    timer_queue_remove(game->timers, timer);
    shared_string_release(vm_call(game->vm, &call).text);
    array_free(&granted_ids);
    /* @profile counts the steps after a wait as the original script's. */
    Script *original_script = value_as_script(object_get_property(call.self, call.property));
    if (original_script && original_script->digest == script->digest) original_script->step_count += script->step_count;
}

static void run_script(Game *game, Timer *timer) {
    (timer->period ? run_repeating_command : resume_script)(game, timer);
}

static void advance_queue(Game *game, Timer *timer) {
    command_queue_advance(game, world_get_object(game->world, timer->self), timer->zone, (CallContext){});
}

static void deliver_wire(Game *game, Timer *timer) {
    Object *source = world_get_object(game->world, timer->self);
    Value data = value_retain(timer->data);
    timer_queue_remove(game->timers, timer);
    wire_dispatch_deliver_delayed(game, source, value_as_table(data));
    value_release(data);
}

/* Returns the steps to charge to the timer's zone. */
static int64_t run_timer(Game *game, Timer *timer) {
    static void (*const HANDLERS[TIMER_KIND_COUNT])(Game *,
                                                    Timer *) = {[TIMER_SCRIPT] = run_script,
                                                                [TIMER_COMMAND_QUEUE] = advance_queue,
                                                                [TIMER_WIRE] = deliver_wire,
                                                                [TIMER_INPUT_FRAME] = input_frames_handle_timer};
    if (timer->kind == TIMER_PHYSICS_STEP) return physics_events_run_step(game, timer);
    chain_begin(game);
    chain_set_player(game, timer->player);
    HANDLERS[timer->kind](game, timer);
    chain_finish(game);
    return chain_get_charged_steps(game);
}

/* Returns the budget of the zone whose due timer is earliest, or nullptr. Removes the zones that have no due timer
 * or no steps left. */
static ZoneBudget *find_next_zone(const Game *game, ZoneBudgets *budgets) {
    ZoneBudget *earliest = nullptr;
    uint32_t kept_count = 0;
    array_each (budget, budgets) {
        const Timer *timer = timer_queue_get_earliest(game->timers, budget->zone);
        if (!timer || timer->due > game->now || budget->remaining_steps <= 0) continue;
        budgets->items[kept_count] = *budget;
        if (!earliest || timer_precedes(timer, timer_queue_get_earliest(game->timers, earliest->zone)))
            earliest = &budgets->items[kept_count];
        kept_count++;
    }
    budgets->count = kept_count;
    return earliest;
}

void timer_dispatch_run_due(Game *game) {
    if (timer_queue_get_next_due(game->timers) > game->now) return;
    ZoneBudgets budgets = {};
    for (uint32_t zone = 0; zone < timer_queue_get_zone_count(game->timers); zone++)
        array_push(&budgets, (ZoneBudget){(Zone)zone, game->settings.max_zone_steps_per_turn});
    for (ZoneBudget *budget; (budget = find_next_zone(game, &budgets));)
        budget->remaining_steps -= run_timer(game, timer_queue_get_earliest(game->timers, budget->zone));
    array_free(&budgets);
}

void timer_dispatch_advance(Game *game, Milliseconds now) {
    game->now = MAX(game->now, now);
    timer_dispatch_run_due(game);
}
