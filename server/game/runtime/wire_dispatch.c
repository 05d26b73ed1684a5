#include "game/runtime/wire_dispatch.h"

#include <inttypes.h>

#include "core/catalog/catalog.h"
#include "core/script/budget.h"
#include "core/script/call.h"
#include "core/text/object_names.h"
#include "core/wire/wire.h"
#include "core/wire/wire_input.h"
#include "core/world/table.h"
#include "game/runtime/chain.h"
#include "game/runtime/command_invocation.h"
#include "game/runtime/object_lifecycle.h"
#include "game/runtime/object_move.h"
#include "game/runtime/player_quota.h"
#include "game/session/session.h"
#include "game/session/trace.h"

/* The fields of a TIMER_WIRE's data. These values are stored. */
typedef enum : uint8_t {
    DELAYED_WIRE = 0,
    DELAYED_PARAMETER = 1,
    DELAYED_ACTIVATOR = 2,
    DELAYED_IS_ACTIVATOR_GRANTED = 3,
    DELAYED_IS_PLAYER_GRANTED = 4,
    DELAYED_FIELD_COUNT
} DelayedWireField;

/* A chain that has this many failures reports no further wire errors. */
constexpr uint32_t MAX_REPORT_COUNT = 8;

/* One delivery along one wire. */
typedef struct {
    Game *game;
    Object *source;
    Wire wire;
    OutputEvent event;
    bool is_player_granted; /* for a delayed wire: the chain's player was near the source when the output fired */
} WireDelivery;

static void format_delivery(const WireDelivery *delivery, Buffer *out) {
    object_names_append_with_id(out, delivery->source);
    buffer_append_byte(out, ' ');
    wire_format(&delivery->wire, out);
}

[[gnu::format(printf, 2, 3)]] static void report_wire_error(const WireDelivery *delivery, const char *format, ...) {
    ScriptFailures *failures = &delivery->game->vm->failures;
    if (failures->count >= MAX_REPORT_COUNT) return;
    g_auto(Buffer) text = {};
    buffer_append_string(&text, SCRIPT_ERROR_PREFIX " in the wire ");
    format_delivery(delivery, &text);
    buffer_append_string(&text, ":\n  ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    array_push(failures,
               (ScriptFailure){.zone = delivery->source->zone, .report = shared_string_new(buffer_get_slice(&text))});
}

static void trace_delivery(const WireDelivery *delivery, const char *outcome) {
    if (!delivery->game->vm->observer) return;
    g_auto(Buffer) line = {};
    WireDelivery redacted = *delivery;
    /* A text parameter may be something that a player typed, so it is not traced. */
    if (redacted.wire.parameter.type >= VALUE_TEXT) redacted.wire.parameter = NIL;
    format_delivery(&redacted, &line);
    buffer_printf(&line, ": %s", outcome);
    trace_add_line(delivery->game, delivery->source->zone, delivery->source, buffer_get_slice(&line));
}

/* Charges `steps` to the chain. Returns false, and reports it once, if the budget is exhausted. */
static bool try_charge_steps(const WireDelivery *delivery, int64_t steps) {
    ChainBudget *budget = vm_get_chain_budget(delivery->game->vm, delivery->event.call_context);
    budget_deduct_steps(budget, steps);
    if (!budget->halt_reason) return true;
    if (!budget->is_reported)
        report_wire_error(delivery, "it did not finish: %s",
                          budget_format_chain_halt(delivery->game->vm, (HaltReason)budget->halt_reason).text);
    budget->is_reported = true;
    return false;
}

/* Returns whether `player` is in the source's room, or in any room of the source's zone. */
static bool is_player_near(const WireDelivery *delivery, Object *player) {
    const Object *room = object_get_room(player);
    return room && (room->zone == delivery->source->zone || room == object_get_room(delivery->source));
}

/* Returns the target of `!player`: the chain's player, or else the first player in the source's room, or else the
 * first in its zone. */
static Object *find_player(const WireDelivery *delivery) {
    Game *game = delivery->game;
    Object *player = world_get_object(game->world, chain_get_player(game));
    const Objects *room_players = &object_get_contents(object_get_room(delivery->source))->players;
    if (!player && room_players->count) player = room_players->items[0];
    session_for_each (session, game) {
        if (player || !try_charge_steps(delivery, 1)) break;
        if (is_player_near(delivery, session->character)) player = session->character;
    }
    return player;
}

static void run_command(const WireDelivery *delivery, Object *target, Name command) {
    const OutputEvent *event = &delivery->event;
    Table *params = table_new();
    table_set_by_text(params, SLICE("activator"), value_from_object(event->activator));
    table_set_by_text(params, SLICE("caller"), value_from_object(delivery->source));
    table_set_by_text(params, SLICE("value"), value_retain(delivery->wire.parameter));
    ObjectIds granted = {.items = event->activator ? &event->activator->id : nullptr,
                         .count = event->activator && event->is_activator_granted};
    invoke_command(
        delivery->game, target,
        &(CommandInvocation){.command = command,
                             .params = value_from_table(params),
                             .granted_ids = &granted,
                             .call_context = call_context_add_zone(event->call_context, delivery->source->zone)});
    value_release(value_from_table(params));
}

static void destroy_target(const WireDelivery *delivery, Object *target) {
    const char *reason = lifecycle_validate_destroy(delivery->game, target);
    if (!reason) {
        try_charge_steps(delivery, (int64_t)lifecycle_destroy(delivery->game, target) * COST_CALL);
        return;
    }
    report_wire_error(delivery, "%s cannot be destroyed: %s.", object_get_text(target, NAME_name).data, reason);
}

static bool check_byte_quota(const WireDelivery *delivery) {
    if (world_get_zone_usage(delivery->game->world, delivery->source->zone)->used_bytes <=
        delivery->game->settings.max_zone_bytes)
        return true;
    report_wire_error(delivery, "zone exceeded zone.bytes (%" PRId64 ")", delivery->game->settings.max_zone_bytes);
    return false;
}

static void call_input(const WireDelivery *delivery, Object *target, bool is_granted) {
    if (!object_exists(target) || !try_charge_steps(delivery, COST_WRITE)) return;
    World *world = delivery->game->world;
    Zone zone = delivery->source->zone;
    g_auto(Buffer) reason = {};
    WireInput input = wire_input_resolve(world, &delivery->wire, zone, target, is_granted, &reason);
    if (input.kind == WIRE_INPUT_COMMAND)
        run_command(delivery, target, input.name);
    else if (input.kind == WIRE_INPUT_KILL)
        destroy_target(delivery, target);
    else if (input.kind != WIRE_INPUT_PROPERTY)
        report_wire_error(delivery, "%s", buffer_get_string(&reason));
    else if (input.value.type != VALUE_TEXT || check_byte_quota(delivery))
        game_set_property(delivery->game, object_get_state_holder(target), input.name, value_retain(input.value), zone);
}

static void deliver_wire(const WireDelivery *delivery) {
    Game *game = delivery->game;
    const OutputEvent *event = &delivery->event;
    WireTargetKind kind = wire_get_target_kind(&delivery->wire);
    if (kind != WIRE_TO_NAMED) {
        Object *target = kind == WIRE_TO_SELF        ? delivery->source
                         : kind == WIRE_TO_ACTIVATOR ? event->activator
                                                     : find_player(delivery);
        bool is_granted = (target == event->activator && event->is_activator_granted) ||
                          (kind == WIRE_TO_PLAYER && (delivery->is_player_granted || is_player_near(delivery, target)));
        trace_delivery(delivery, object_exists(target) ? "fires" : "no target");
        call_input(delivery, target, is_granted);
        return;
    }
    const ChainBudget *budget = vm_get_chain_budget(game->vm, event->call_context);
    TargetSearchOptions search_limit = {.max_count =
                                            (uint32_t)CLAMP(budget->remaining_steps / COST_WRITE + 1, 1, UINT32_MAX)};
    g_auto(ObjectIds) targets =
        catalog_find_targets(game->catalog, delivery->source->zone, delivery->wire.target, search_limit);
    trace_delivery(delivery, targets.count ? "fires" : "no target");
    array_each (id, &targets) call_input(delivery, world_get_object(game->world, *id), false);
}

static void schedule_delivery(const WireDelivery *delivery, const Table *stored_wire) {
    Game *game = delivery->game;
    Zone zone = delivery->source->zone;
    if (!object_exists(delivery->source) || !try_charge_steps(delivery, COST_ACTION) || !check_byte_quota(delivery))
        return;
    if (timer_queue_get_pending_count(game->timers, zone) >= game->settings.max_timers_per_zone) {
        report_wire_error(delivery, "zone exceeded zone.timers (%" PRId64 ")", game->settings.max_timers_per_zone);
        return;
    }
    PlayerQuotaError error;
    int64_t timer_count = player_quota_get_usage(game, zone, PLAYER_RESOURCE_TIMERS) + 1;
    if (!player_quota_check_usage(game, zone, PLAYER_RESOURCE_TIMERS, timer_count, &error)) {
        report_wire_error(delivery, "%s", error.text);
        return;
    }
    ObjectId player = chain_get_player(game);
    Value fields[DELAYED_FIELD_COUNT] = {
        value_from_table(table_copy(stored_wire)), value_retain(delivery->wire.parameter),
        value_from_object(delivery->event.activator), value_from_boolean(delivery->event.is_activator_granted),
        value_from_boolean(is_player_near(delivery, world_get_object(game->world, player)))};
    timer_queue_add(game->timers, (Timer){.kind = TIMER_WIRE,
                                          .due = game->now + MAX(delivery->wire.delay_ms, MIN_TIMER_DELAY_MS),
                                          .zone = zone,
                                          .self = delivery->source->id,
                                          .data = value_from_table(table_new_record(fields, DELAYED_FIELD_COUNT)),
                                          .player = player});
    trace_delivery(delivery, "waits");
}

void wire_dispatch_deliver_delayed(Game *game, Object *source, const Table *data) {
    Object *activator = world_resolve_object(game->world, table_get_item(data, DELAYED_ACTIVATOR));
    WireDelivery delivery = {.game = game,
                             .source = source,
                             .wire = wire_from_table(table_get_item_table(data, DELAYED_WIRE)),
                             .event = {.activator = object_exists(activator) ? activator : nullptr,
                                       .is_activator_granted = table_is_item_true(data, DELAYED_IS_ACTIVATOR_GRANTED)},
                             .is_player_granted = table_is_item_true(data, DELAYED_IS_PLAYER_GRANTED)};
    delivery.wire.parameter = table_get_item(data, DELAYED_PARAMETER);
    deliver_wire(&delivery);
}

void wire_dispatch_fire_output(Game *game, Object *source, Slice output, const OutputEvent *event) {
    source = object_get_state_holder(source);
    g_auto(StoredWires) wires = {};
    wires_collect(source, output, &wires);
    if (!wires.count || object_is_property_true(source, game_find_name(game, DISABLED_PROPERTY))) return;
    array_each (stored_wire, &wires) {
        WireDelivery delivery = {
            .game = game, .source = source, .wire = wire_from_table(*stored_wire), .event = *event};
        if (!try_charge_steps(&delivery, COST_CALL)) return;
        if (delivery.wire.parameter.type == VALUE_NIL) delivery.wire.parameter = event->value;
        if (!wire_try_count_firing(game->world, source, &delivery.wire))
            trace_delivery(&delivery, "used up");
        else if (delivery.wire.delay_ms)
            schedule_delivery(&delivery, *stored_wire);
        else
            deliver_wire(&delivery);
    }
}

/* Fills `sources` with the objects of `action` that may have wires, and returns their number. An object with several
 * roles, or a door with a role on each side, is listed once. */
static uint32_t list_wire_sources(const Game *game, const Action *action, Object *sources[MAX_ROLE_COUNT]) {
    uint32_t count = 0;
    array_each (role, &action->verb->roles) {
        Object *object = args_get_object(&action->args, game->world, role->name);
        if (!wires_may_exist_on(object)) continue;
        sources[count] = object_get_state_holder(object);
        uint32_t first = 0;
        while (sources[first] != sources[count]) first++;
        count += first == count;
    }
    return count;
}

/* Every verb raises `command`, and many raise `evoke`, so those two are not outputs of an object. */
static bool is_output(Slice signal) {
    return !slice_equals_string(signal, "command") && !slice_equals_string(signal, "evoke");
}

static bool has_action_wires(const Game *game, const Action *action) {
    Object *sources[MAX_ROLE_COUNT];
    for (uint32_t index = list_wire_sources(game, action, sources); index--;)
        array_each (signal, &action->verb->signals)
            if (wires_has_output(sources[index], world_get_name_string(game->world, *signal))) return true;
    return false;
}

static void fire_action_wires(Game *game, const DeferredCall *deferred) {
    const Action *action = deferred->action;
    Object *sources[MAX_ROLE_COUNT];
    uint32_t count = list_wire_sources(game, action, sources);
    array_each (signal, &action->verb->signals) {
        Slice output = world_get_name_string(game->world, *signal);
        for (uint32_t i = 0; i < count && is_output(output); i++)
            wire_dispatch_fire_output(game, sources[i], output,
                                      &(OutputEvent){.activator = action->actor,
                                                     .is_activator_granted = true,
                                                     .value = NIL,
                                                     .call_context = action->context});
    }
}

void wire_dispatch_queue_action(Game *game, Action *action) {
    if (has_action_wires(game, action))
        chain_defer_call(game, (DeferredCall){.run = fire_action_wires, .action = action});
}
