#include "builder/commands/timer_commands.h"

#include <inttypes.h>

#include "builder/commands/reply.h"
#include "builder/operations/change.h"
#include "builder/operations/object_lookup.h"
#include "builder/operations/request.h"
#include "game/runtime/command_queue.h"
#include "game/session/account.h"
#include "game/session/output.h"

static constexpr int MAX_LISTED_TIMER_COUNT = 20;

typedef Array(Timer *) Timers;

static int compare_by_due_time(const void *a, const void *b) {
    return timer_precedes(*(Timer *const *)a, *(Timer *const *)b) ? -1 : 1;
}

/* Returns the timers of the builder's zones, earliest first. If `object` is not nullptr, only its timers match; if
 * `timer_id` is not 0, only that timer matches. The caller frees the array. */
static Timers list_timers(const BuilderRequest *request, const Object *object, int64_t timer_id) {
    const TimerQueue *timer_queue = request->game->timers;
    Timers timers = {};
    for (uint32_t zone = 0; zone < timer_queue_get_zone_count(timer_queue); zone++) {
        if (!account_can_edit_zone(request->account, (Zone)zone)) continue;
        for (uint32_t i = 0; i < timer_queue_get_pending_count(timer_queue, (Zone)zone); i++) {
            Timer *timer = timer_queue_get_timer(timer_queue, (Zone)zone, i);
            bool is_listed =
                timer->kind == TIMER_SCRIPT || timer->kind == TIMER_COMMAND_QUEUE || timer->kind == TIMER_WIRE;
            if (is_listed && (!object || timer->self == object->id) && (!timer_id || timer->id == timer_id))
                array_push(&timers, timer);
        }
    }
    array_sort(&timers, compare_by_due_time);
    return timers;
}

static void format_timer(BuilderRequest *request, const Timer *timer, Buffer *text) {
    const World *world = request->game->world;
    const Object *owner = world_get_object(world, timer->self);
    buffer_printf(text, "%" PRId64 ". in ", timer->id);
    duration_format(MAX(timer->due - request->game->now, 0), text);
    if (timer->period) {
        buffer_append_string(text, ", and every ");
        duration_format(timer->period, text);
    }
    buffer_printf(text, ": %s on %s%s\n",
                  timer->kind == TIMER_SCRIPT          ? world_get_name_string(world, timer->property).data
                  : timer->kind == TIMER_COMMAND_QUEUE ? "the queue"
                                                       : "a delayed wire",
                  request_format_label(request, owner), object_exists(owner) ? "" : ", which is gone");
}

bool timer_commands_list_timers(Game *game, Session *session, Slice arguments) {
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    Object *object = arguments.length ? lookup_find_object(&request, arguments) : nullptr;
    if (arguments.length && !object) return reply_send_result(&request, session);
    Timers timers = list_timers(&request, object ? object_get_state_holder(object) : nullptr, 0);
    g_auto(Buffer) text = {};
    for (uint32_t i = 0; i < MIN(timers.count, MAX_LISTED_TIMER_COUNT); i++)
        format_timer(&request, timers.items[i], &text);
    if (timers.count > MAX_LISTED_TIMER_COUNT)
        buffer_printf(&text, "...and %u more.", timers.count - MAX_LISTED_TIMER_COUNT);
    if (!timers.count) buffer_append_string(&text, "No timer is waiting.");
    array_free(&timers);
    return reply_send_paged_text(game, session, &text);
}

bool timer_commands_cancel_timers(Game *game, Session *session, Slice arguments) {
    if (!arguments.length) return false;
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    int64_t timer_id = 0;
    Object *object =
        slice_parse_integer(arguments, &timer_id) && timer_id ? nullptr : lookup_find_object(&request, arguments);
    if (!timer_id && !object) return reply_send_result(&request, session);
    Timers timers = list_timers(&request, object ? object_get_state_holder(object) : nullptr, timer_id);
    if (!timers.count) {
        output_write_line(game, session, SLICE("Your zones have no such timer. @timers lists them."));
        return true;
    }
    const char *label = request_format_label(&request, world_get_object(game->world, timers.items[0]->self));
    Change change =
        change_begin(&request, timers.items[0]->zone ? timers.items[0]->zone : request_get_current_zone(&request));
    array_each (timer, &timers) {
        if ((*timer)->kind == TIMER_COMMAND_QUEUE)
            command_queue_clear(game, world_get_object(game->world, (*timer)->self), false, (*timer)->zone);
        else
            timer_queue_remove(game->timers, *timer);
    }
    change_end(&change, true, "Cancelled %u timer%s of %s.", timers.count, timers.count == 1 ? "" : "s", label);
    array_free(&timers);
    return reply_send_result(&request, session);
}
