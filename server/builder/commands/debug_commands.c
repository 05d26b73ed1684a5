#include "builder/commands/debug_commands.h"

#include <inttypes.h>

#include "builder/commands/profile_command.h"
#include "builder/commands/reply.h"
#include "builder/commands/timer_commands.h"
#include "builder/operations/object_lookup.h"
#include "builder/operations/request.h"
#include "builder/operations/world_lint.h"
#include "game/session/account.h"
#include "game/session/builder_state.h"
#include "game/session/output.h"
#include "game/session/session.h"
#include "game/session/trace.h"

static constexpr int MAX_TRACED_OBJECT_COUNT = 32;

static bool handle_why(Game *game, Session *session, Slice arguments) {
    const Object *account = arguments.length ? account_find_by_name(game, arguments) : session->account;
    Session *target_session = account ? session_find_by_character(account_get_character(game, account)) : nullptr;
    if (!target_session) {
        output_write_line(game, session, SLICE("No one of that name is online."));
        return true;
    }
    g_auto(Buffer) text = {};
    const BuilderSessionState *builder_state = builder_state_get_or_create(target_session);
    if (builder_state->has_last_command_trace)
        buffer_printf(&text,
                      builder_state->last_command_trace.length ? "The last command ran these, in order:\n%.*s"
                                                               : "The last command ran no script.\n%.*s",
                      SLICE_ARGS(buffer_get_slice(&builder_state->last_command_trace)));
    buffer_append(&text, target_session->last_refusal ? shared_string_get_slice(target_session->last_refusal)
                                                      : SLICE("Nothing has been refused."));
    if (!builder_state->has_last_command_trace)
        buffer_append_string(&text, "\nFrom the next command on, this lists every script that ran.");
    return reply_send_paged_text(game, session, &text);
}

/* Starts or stops tracing the object that `object_phrase` names, and puts the result in the request's message. */
static void set_object_traced(BuilderRequest *request, BuilderSessionState *builder_state, Slice object_phrase,
                              bool is_enabled) {
    Object *object = lookup_find_object(request, object_phrase);
    /* Any player may be traced, because the trace shows only events in the builder's zones. */
    if (!object || (!(object->flags & OBJECT_PLAYER) && !request_check_editable(request, object))) return;
    for (uint32_t i = builder_state->traced_object_ids.count; i--;)
        if (builder_state->traced_object_ids.items[i] == object_get_state_holder(object)->id)
            array_remove(&builder_state->traced_object_ids, i);
    if (is_enabled && builder_state->traced_object_ids.count == MAX_TRACED_OBJECT_COUNT) {
        request_refuse(request, "You can follow at most %d objects. \"@trace off\" stops them all.",
                       MAX_TRACED_OBJECT_COUNT);
        return;
    }
    if (is_enabled) array_push(&builder_state->traced_object_ids, object_get_state_holder(object)->id);
    buffer_printf(&request->message, is_enabled ? "Following %s%s. \"@trace off\" stops." : "No longer following %s%s.",
                  request_format_label(request, object), object->flags & OBJECT_ROOM ? " and all that is in it" : "");
}

static bool handle_trace(Game *game, Session *session, Slice arguments) {
    g_auto(BuilderRequest) request = {.game = game, .account = session->account};
    BuilderSessionState *builder_state = builder_state_get_or_create(session);
    Slice object_phrase = arguments;
    Slice last_word = slice_pop_last_word(&object_phrase);
    bool is_tracing = builder_state->is_tracing_zones || builder_state->traced_object_ids.count;
    bool is_disabled = arguments.length ? slice_equals_ignore_case(last_word, SLICE("off")) : is_tracing;
    if (!is_disabled && !slice_equals_ignore_case(last_word, SLICE("on"))) object_phrase = arguments;
    if (object_phrase.length) {
        set_object_traced(&request, builder_state, object_phrase, !is_disabled);
    } else {
        builder_state->is_tracing_zones = !is_disabled;
        builder_state->traced_object_ids.count = 0;
        buffer_append_string(&request.message, is_disabled
                                                   ? "Tracing is off."
                                                   : "You will see each script and wire that runs in your zones.");
    }
    trace_update_session(game, session);
    return reply_send_result(&request, session);
}

static bool handle_errors(Game *game, Session *session, Slice arguments) {
    if (arguments.length) return false;
    g_auto(Buffer) text = {};
    array_each (error, trace_get_errors(game)) {
        if (!account_can_edit_zone(session->account, error->zone)) continue;
        duration_format(game->now - error->time, &text);
        buffer_printf(&text, error->count > 1 ? " ago, and %" PRId64 " times in all: " : " ago: ", error->count);
        buffer_printf(&text, "%s\n", error->report->bytes);
    }
    if (!text.length) buffer_append_string(&text, "No script of your zones has failed since the server started.");
    return reply_send_paged_text(game, session, &text);
}

static bool handle_check(Game *game, Session *session, Slice arguments) {
    if (arguments.length) return false;
    g_auto(Buffer) text = {};
    int error_count = lint_report_load_warnings(game, session->account, &text);
    error_count += lint_check_world(game, session->account, &text);
    buffer_printf(&text, error_count ? "Errors: %d." : "No errors.", error_count);
    return reply_send_paged_text(game, session, &text);
}

static bool handle_mortal(Game *game, Session *session, Slice arguments) {
    if (arguments.length) return false;
    BuilderSessionState *builder_state = builder_state_get_or_create(session);
    builder_state->is_mortal = !builder_state->is_mortal;
    output_write_line(game, session,
                      builder_state->is_mortal
                          ? SLICE("You are now an ordinary player: no @ commands, errors or traces. @mortal ends that.")
                          : SLICE("You are a builder again. @errors and @why show what you missed."));
    return true;
}

const BuilderCommand DEBUG_COMMANDS[] = {
    {"@why", "[PLAYER]", "List each script that your last command ran, or that player's, and which one refused.",
     handle_why, ACCOUNT_ROLE_BUILDER},
    {"@trace", "[OBJECT] [on|off]",
     "Watch scripts, wires, timers and messages as they run: on an object, in a room, or in all your zones.",
     handle_trace, ACCOUNT_ROLE_BUILDER},
    {"@errors", "", "List the latest script errors of your zones.", handle_errors, ACCOUNT_ROLE_BUILDER},
    {"@profile", "[reset]", "List the costliest scripts of your zones.", profile_command_run, ACCOUNT_ROLE_BUILDER},
    {"@timers", "[OBJECT]", "List what is waiting in your zones, or on one object.", timer_commands_list_timers,
     ACCOUNT_ROLE_BUILDER},
    {"@cancel", "NUMBER|OBJECT", "Cancel a timer, or all of an object's. This cannot be undone.",
     timer_commands_cancel_timers, ACCOUNT_ROLE_BUILDER},
    {"@check", "", "Check your zones, and list errors and advice.", handle_check, ACCOUNT_ROLE_BUILDER},
    {"@mortal", "", "Play as an ordinary player, until you type it again.", handle_mortal, ACCOUNT_ROLE_BUILDER},
    {},
};
