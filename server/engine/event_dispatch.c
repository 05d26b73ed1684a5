#include "engine/event_dispatch.h"

#include <assert.h>

#include "engine/gmcp_dispatch.h"
#include "engine/key_dispatch.h"
#include "engine/line_dispatch.h"
#include "engine/redaction.h"
#include "engine/resume.h"
#include "engine/timer_dispatch.h"
#include "game/login/authentication.h"
#include "game/login/logout.h"
#include "game/runtime/chain.h"
#include "game/runtime/physics_timer.h"
#include "game/session/output.h"
#include "game/session/preferences.h"
#include "game/session/recorder.h"

/* The third number of an EVENT_TERMINAL packs the colour depth in its low byte, and the screen reader flag above it. */
constexpr int SCREEN_READER_SHIFT = 8;
constexpr int COLOUR_DEPTH_MASK = (1 << SCREEN_READER_SHIFT) - 1;

static void on_time(Game *game, const Event *event) { timer_dispatch_advance(game, event->numbers[0]); }

static void on_connect(Game *game, const Event *event) { auth_show_login_screen(game, event->session); }

static void on_resume(Game *game, const Event *event) { resume_session(game, event->session, event->name); }

static void on_resumed(Game *game, const Event *) { resume_world(game); }

static void on_setting(Game *game, const Event *event) {
    g_auto(Buffer) error = {};
    const Setting *setting = setting_find(event->name, &error);
    /* The daemon sends only valid settings, so only a corrupt recording can have one that is ignored here. */
    if (setting) (void)setting_parse_value(setting, &game->settings, event->text, &error);
}

static void on_line(Game *game, const Event *event) { line_dispatch_handle_line(game, event->session, event->text); }

static void on_continue(Game *game, const Event *event) { line_dispatch_continue(game, event->session); }

static void on_notice(Game *game, const Event *event) { output_write_line(game, event->session, event->text); }

static void on_terminal(Game *game, const Event *event) {
    const int64_t *numbers = event->numbers;
    event->session->client_terminal = (Terminal){.width = (uint16_t)numbers[0],
                                                 .height = (uint16_t)numbers[1],
                                                 .colour_depth = MIN(numbers[2] & COLOUR_DEPTH_MASK, COLOUR_TRUE),
                                                 .uses_screen_reader = numbers[2] >> SCREEN_READER_SHIFT};
    preferences_apply(game, event->session);
}

void game_set_terminal(Game *game, Session *session, Terminal terminal) {
    if (terminal_equals(terminal, session->client_terminal)) return;
    int64_t capabilities = terminal.colour_depth | terminal.uses_screen_reader << SCREEN_READER_SHIFT;
    game_handle_event(game, &(Event){.kind = EVENT_TERMINAL,
                                     .session = session,
                                     .numbers = {terminal.width, terminal.height, capabilities}});
}

static void on_gmcp(Game *game, const Event *event) { gmcp_dispatch_message(game, event->session, event->text); }

static void on_password_result(Game *game, const Event *event) {
    g_autofree char *hash = slice_duplicate(event->text);
    if (event->name.length && !session_is_ready_for_input(event->session)) {
        shared_string_release(event->session->pending_account_name);
        event->session->pending_account_name = shared_string_new(event->name);
    }
    auth_handle_password_result(game, event->session, event->numbers[0], hash);
}

static void on_key(Game *game, const Event *event) {
    key_dispatch_handle_key(game, event->session, event->name, event->numbers[0]);
}

static void on_disconnect(Game *game, const Event *event) {
    g_autofree char *cause = event->text.length ? slice_duplicate(event->text) : nullptr;
    if (cause)
        logout_force_disconnect(game, event->session, cause);
    else
        logout_close_session(game, event->session);
}

static const struct {
    void (*handle)(Game *game, const Event *event);
    EventScope scope;
    bool is_input; /* the event may run commands */
} EVENT_HANDLERS[EVENT_KIND_COUNT] = {
    [EVENT_TIME] = {.handle = on_time, .scope = EVENT_SCOPE_GAME},
    [EVENT_CONNECT] = {.handle = on_connect, .scope = EVENT_SCOPE_NEW_SESSION},
    [EVENT_LINE] = {.handle = on_line, .scope = EVENT_SCOPE_SESSION, .is_input = true},
    [EVENT_NOTICE] = {.handle = on_notice, .scope = EVENT_SCOPE_SESSION},
    [EVENT_TERMINAL] = {.handle = on_terminal, .scope = EVENT_SCOPE_SESSION},
    [EVENT_PASSWORD_RESULT] = {.handle = on_password_result, .scope = EVENT_SCOPE_SESSION},
    [EVENT_DISCONNECT] = {.handle = on_disconnect, .scope = EVENT_SCOPE_SESSION},
    [EVENT_KEY] = {.handle = on_key, .scope = EVENT_SCOPE_SESSION, .is_input = true},
    [EVENT_GMCP] = {.handle = on_gmcp, .scope = EVENT_SCOPE_SESSION, .is_input = true},
    [EVENT_RESUME] = {.handle = on_resume, .scope = EVENT_SCOPE_NEW_SESSION},
    [EVENT_RESUMED] = {.handle = on_resumed, .scope = EVENT_SCOPE_GAME},
    [EVENT_SETTING] = {.handle = on_setting, .scope = EVENT_SCOPE_GAME},
    [EVENT_CONTINUE] = {.handle = on_continue, .scope = EVENT_SCOPE_SESSION},
};

EventScope event_get_scope(EventKind kind) { return EVENT_HANDLERS[kind].scope; }

Session *game_handle_event(Game *game, const Event *event) {
    assert(!game->is_handling_event); /* a replay would handle a nested event twice */
    Event event_copy = *event;
    if (EVENT_HANDLERS[event_copy.kind].scope == EVENT_SCOPE_NEW_SESSION) {
        event_copy.session = session_new(&game->sessions, event_copy.connection_handle, event_copy.text);
    }
    /* A driver passes in no input while its session has pending work, but the replay of an edited world can: there, a
     * line may expand to more than was recorded. */
    if (EVENT_HANDLERS[event_copy.kind].is_input) game_finish_pending_work(game, event_copy.session);
    if (event_copy.session && event_copy.session->state == SESSION_CLOSED) return event_copy.session;
    game->is_handling_event = true;
    if (game->recorder) recorder_begin_event(game, &event_copy, redact_event);
    EVENT_HANDLERS[event_copy.kind].handle(game, &event_copy);
    physics_timer_update(game);
    if (game->recorder) recorder_finish_event(game, &event_copy);
    assert(!chain_is_running(game) && !game->world->undo.open_savepoint_count);
    game->is_handling_event = false;
    return event_copy.session;
}
