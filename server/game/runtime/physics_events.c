#include "game/runtime/physics_events.h"

#include <assert.h>

#include "core/catalog/required_definitions.h"
#include "core/script/budget.h"
#include "core/signal/hook_name.h"
#include "core/signal/verb.h"
#include "core/space/body_placement.h"
#include "core/space/collision_world.h"
#include "core/space/contact.h"
#include "core/space/geometry.h"
#include "core/space/physics.h"
#include "core/text/object_names.h"
#include "core/world/table.h"
#include "game/runtime/action.h"
#include "game/runtime/chain.h"
#include "game/runtime/command_invocation.h"
#include "game/runtime/physics_timer.h"

constexpr double ONE_STOREY_FALL_METRES_PER_SECOND = 7;

/* A room with no player pauses after ten minutes: a body with no friction, or a perfect bounce, would otherwise be
 * saved at every step for ever. */
constexpr int64_t MAX_UNOBSERVED_STEP_COUNT = 10 * 60 * 1000 / PHYSICS_STEP_MS;

static void raise_contact(Game *game, const char *signal, Object *body, const Object *other, double speed) {
    Verb *verb = verb_table_find_by_name(&game->catalog->verbs, slice_from_string(signal));
    g_auto(Args) args = {};
    args_set(&args, NAME_what, value_from_object(other));
    /* The speed is rounded to two decimal places. */
    args_set(&args, NAME_speed, value_from_float((double)length_from_metres(speed / 100) / 100));
    assert(verb);
    action_run(game, verb, body, &args, (CallContext){});
}

/* The `fall` verb moves `object` through `exit`. In a sized room it continues to fall, and in any other room it
 * lands at once. */
static void handle_fall(Game *game, const Contact *contact, Object *object, const Object *exit) {
    g_auto(CollisionWorld) upper_room = {};
    const Body *body_before_fall = collision_world_load_single_body(&upper_room, game->world, object);
    if (!body_before_fall) return;
    raise_contact(game, REQUIRED_SIGNAL_FALL, object, exit, contact->speed);
    if (object_exists(object) && object->location == world_get_referenced_object(game->world, exit, NAME_to) &&
        !body_place_under_ceiling(game->world, object, body_before_fall))
        raise_contact(game, REQUIRED_SIGNAL_LAND, object, nullptr,
                      MAX(contact->speed, ONE_STOREY_FALL_METRES_PER_SECOND));
}

static void handle_volume_contact(Game *game, const Contact *contact, Object *volume) {
    Table *params = table_new();
    ObjectId body_id = contact->body;
    table_set_by_text(params, SLICE("activator"), value_from_id(body_id));
    const char *command = contact->kind == CONTACT_ENTER ? COMMAND_PREFIX "start_touch" : COMMAND_PREFIX "end_touch";
    invoke_command(game, volume,
                   &(CommandInvocation){.command = game_find_name(game, command),
                                        .params = value_from_table(params),
                                        .granted_ids = &(ObjectIds){.items = &body_id, .count = 1}});
    value_release(value_from_table(params));
}

/* The scripts of earlier contacts may have moved or destroyed either object of `contact`. */
static void handle_contact(Game *game, const Contact *contact, ObjectId room_id) {
    Object *body = world_get_object(game->world, contact->body), *other = world_get_object(game->world, contact->other);
    if (contact_is_with_volume(contact)) {
        handle_volume_contact(game, contact, other);
        return;
    }
    if (!object_exists(body) || !body->location || body->location->id != room_id ||
        (contact->other && !object_exists(other)))
        return;
    if (contact->kind == CONTACT_FALL)
        handle_fall(game, contact, body, other);
    else
        raise_contact(game, contact->kind == CONTACT_LAND ? REQUIRED_SIGNAL_LAND : REQUIRED_SIGNAL_COLLIDE, body, other,
                      contact->speed);
}

static void report_work_limit(Game *game, const Object *room) {
    g_auto(Buffer) text = {};
    buffer_append_string(&text, SCRIPT_ERROR_PREFIX " in the physics of ");
    object_names_append_with_id(&text, room);
    buffer_append_string(&text, ":\n  too many bodies are in one place, so they have stopped. Spread them out.");
    chain_begin(game);
    array_push(&game->vm->failures,
               (ScriptFailure){.zone = room->zone, .report = shared_string_new(buffer_get_slice(&text))});
    chain_finish(game);
}

int64_t physics_events_run_step(Game *game, Timer *timer) {
    ObjectId room_id = timer->self, player_id = timer->player;
    int64_t unobserved_step_count = value_as_integer(timer->data) + 1;
    /* The interval is measured from the previous due time, unless the timer is a whole interval late. */
    Milliseconds next_due = timer->due + PHYSICS_STEP_MS;
    if (next_due <= game->now) next_due = game->now + PHYSICS_STEP_MS;
    physics_timer_update(game);
    timer_queue_remove(game->timers, timer);
    g_auto(CollisionWorld) collision_world = {};
    if (!collision_world_load(&collision_world, game->world, world_get_object(game->world, room_id))) return COST_CALL;
    Contacts contacts = {};
    PhysicsStatus status = physics_step(&collision_world, &contacts);
    game->world->physics_dirty_ids.count = 0;
    if (object_get_contents(collision_world.room)->players.count) unobserved_step_count = 0;
    if (status == PHYSICS_MOVING && unobserved_step_count < MAX_UNOBSERVED_STEP_COUNT)
        physics_timer_schedule(
            game, collision_world.room,
            (Timer){.due = next_due, .player = player_id, .data = value_from_integer(unobserved_step_count)});
    if (status == PHYSICS_WORK_LIMIT_EXCEEDED) report_work_limit(game, collision_world.room);
    int64_t steps = (int64_t)collision_world.work_count;
    array_each (contact, &contacts) {
        chain_begin(game);
        chain_set_player(game, player_id);
        handle_contact(game, contact, room_id);
        chain_finish(game);
        steps += chain_get_charged_steps(game);
    }
    array_free(&contacts);
    return steps;
}
