#include "game/runtime/command_queue.h"

#include "core/script/vm_state.h"
#include "core/world/property.h"
#include "game/runtime/chain.h"
#include "game/runtime/command_invocation.h"

/* The fields of a step. These values are stored. */
typedef enum : uint8_t {
    STEP_START_TIME = 0,
    STEP_END_TIME = 1,
    STEP_COMMAND = 2,       /* the name of the command's property, or NIL */
    STEP_PLAYER = 3,        /* the player whose chain queued the command, or NIL */
    STEP_TARGET_VALUES = 4, /* for a tween, a table from property name to number */
    STEP_START_VALUES = 5,  /* for a tween, the values that the properties had at its first update */
    STEP_FIELD_COUNT
} StepField;

/* A tween updates its properties a bounded number of times, so its cost does not depend on its duration. */
constexpr int MAX_TWEEN_UPDATE_COUNT = 100;
constexpr Milliseconds MIN_TWEEN_INTERVAL_MS = 50;

/* Returns the first or last entry of the queue of `object`, or nullptr if the queue is empty. */
static const TableEntry *get_end_entry(const Object *object, bool is_last) {
    const Table *queue = object_get_own_table(object, ENGINE_queue);
    return table_get_count(queue) ? &queue->entries.items[is_last ? queue->entries.count - 1 : 0] : nullptr;
}

static Table *get_step(const TableEntry *entry) { return entry ? value_as_table(entry->value) : nullptr; }

/* Replaces the queue's timer with one for its first step, if it has any. */
static void reschedule_timer(Game *game, const Object *object, Zone zone) {
    Timer *old_timer = timer_queue_find_owned(game->timers, object->id, TIMER_COMMAND_QUEUE);
    if (old_timer) timer_queue_remove(game->timers, old_timer);
    const Table *step = get_step(get_end_entry(object, false));
    if (!step || !object_exists(object)) return;
    Milliseconds due = table_get_item_integer(step, STEP_END_TIME);
    Milliseconds duration = due - table_get_item_integer(step, STEP_START_TIME);
    if (table_get_item(step, STEP_TARGET_VALUES).type != VALUE_NIL)
        due = MIN(due, game->now + MAX(duration / MAX_TWEEN_UPDATE_COUNT, MIN_TWEEN_INTERVAL_MS));
    timer_queue_add(
        game->timers,
        (Timer){.kind = TIMER_COMMAND_QUEUE, .due = MAX(due, game->now + 1), .zone = zone, .self = object->id});
}

/* Appends a step to the queue of `object`, and takes ownership of `command`. Returns the time at which the step
 * ends. */
static Milliseconds append_step(Game *game, Object *object, Milliseconds duration, Value command, bool is_tween,
                                Zone zone) {
    const TableEntry *last = get_end_entry(object, true);
    Milliseconds start_time = MAX(game->now, table_get_item_integer(get_step(last), STEP_END_TIME));
    ObjectId player = command.type == VALUE_NIL ? 0 : chain_get_player(game);
    Value fields[STEP_FIELD_COUNT] = {value_from_integer(start_time),
                                      value_from_integer(start_time + duration),
                                      command,
                                      player ? value_from_id(player) : NIL,
                                      is_tween ? value_from_table(table_new()) : NIL,
                                      is_tween ? value_from_table(table_new()) : NIL};
    world_set_property_entry(game->world, object, ENGINE_queue,
                             value_from_integer(last ? value_as_integer(last->key) + 1 : 1),
                             value_from_table(table_new_record(fields, STEP_FIELD_COUNT)), zone);
    if (command_queue_get_length(object) == 1) reschedule_timer(game, object, zone);
    return start_time + duration;
}

void command_queue_add_pause(Game *game, Object *object, Milliseconds duration, bool is_tween, Zone zone) {
    append_step(game, object, duration, NIL, is_tween, zone);
}

static void advance_deferred(Game *game, const DeferredCall *deferred) {
    const Timer *timer = timer_queue_find_owned(game->timers, deferred->subject->id, TIMER_COMMAND_QUEUE);
    if (timer) command_queue_advance(game, deferred->subject, timer->zone, deferred->call_context);
}

void command_queue_add_command(Game *game, Object *object, Name command, Zone zone) {
    Value command_name = value_new_text(world_get_name_string(game->world, command));
    Milliseconds end_time = append_step(game, object, 0, command_name, false, zone);
    if (end_time <= game->now)
        chain_defer_call(
            game,
            (DeferredCall){.run = advance_deferred, .subject = object, .call_context = vm_get_child_context(game->vm)});
}

void command_queue_set_property(Game *game, Object *object, Name property, Value number, Zone zone) {
    if (!command_queue_get_length(object)) {
        world_set_property(game->world, object, property, number, zone);
        return;
    }
    if (table_get_item(get_step(get_end_entry(object, true)), STEP_TARGET_VALUES).type == VALUE_NIL)
        append_step(game, object, 0, NIL, true, zone);
    world_set_table_entry(game->world,
                          table_get_item(get_step(get_end_entry(object, true)), STEP_TARGET_VALUES).as.table,
                          value_new_text(world_get_name_string(game->world, property)), number, zone);
}

/* Sets the properties of the tween `step` to their values at `time`. Each starts from the value that it has at the
 * first update. */
static void apply_tween(World *world, Object *object, const Table *step, Milliseconds time, Zone zone) {
    Table *target_values = table_get_item_table(step, STEP_TARGET_VALUES);
    Table *start_values = table_get_item_table(step, STEP_START_VALUES);
    Milliseconds start_time = table_get_item_integer(step, STEP_START_TIME);
    Milliseconds end_time = table_get_item_integer(step, STEP_END_TIME);
    for (uint32_t i = 0; start_values && time >= start_time && i < table_get_count(target_values); i++) {
        const TableEntry *target = &target_values->entries.items[i];
        Name property = name_table_intern(world->names, value_as_slice(target->key));
        Value value = target->value;
        if (time < end_time) {
            if (table_get(start_values, table_key_from_value(target->key)).type == VALUE_NIL)
                world_set_table_entry(world, start_values, value_retain(target->key),
                                      value_from_float(value_as_real(object_get_property(object, property))), zone);
            double start_value = value_as_real(table_get(start_values, table_key_from_value(target->key)));
            value = value_from_float(start_value + (value_as_real(target->value) - start_value) *
                                                       (double)(time - start_time) / (double)(end_time - start_time));
        }
        world_set_property(world, object, property, value, zone);
    }
}

void command_queue_clear(Game *game, Object *object, bool should_finish_tweens, Zone zone) {
    const Table *queue = object_get_own_table(object, ENGINE_queue);
    for (uint32_t i = 0; i < table_get_count(queue); i++)
        if (should_finish_tweens || !i)
            apply_tween(game->world, object, get_step(&queue->entries.items[i]),
                        should_finish_tweens ? NEVER : game->now, zone);
    world_set_property(game->world, object, ENGINE_queue, NIL, zone);
    reschedule_timer(game, object, zone);
}

void command_queue_advance(Game *game, Object *object, Zone zone, CallContext call_context) {
    ObjectId outer_player = chain_set_player(game, 0);
    /* Steps that these commands append are not run here, but by a deferred call one level deeper in the chain. */
    for (uint32_t remaining_count = command_queue_get_length(object);
         remaining_count && command_queue_get_length(object) && object_exists(object); remaining_count--) {
        const TableEntry *first = get_end_entry(object, false);
        const Table *step = get_step(first);
        apply_tween(game->world, object, step, game->now, zone);
        if (table_get_item_integer(step, STEP_END_TIME) > game->now) break;
        Name command = name_table_find(game->world->names, table_get_item_text(step, STEP_COMMAND));
        chain_set_player(game, (ObjectId)table_get_item(step, STEP_PLAYER).as.integer);
        world_set_property_entry(game->world, object, ENGINE_queue, first->key, NIL, zone);
        if (command)
            invoke_command_with_parts(game, object,
                                      &(CommandInvocation){.command = command, .call_context = call_context});
    }
    chain_set_player(game, outer_player);
    reschedule_timer(game, object, zone);
}
