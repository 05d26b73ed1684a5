/* The only entry point of a running game, and shorthands for each kind of event. Only a driver calls these, and
 * never from one of its callbacks. */
#pragma once

#include "game/session/event.h"
#include "game/session/game_state.h"

typedef enum : uint8_t {
    EVENT_SCOPE_GAME,        /* the event has no session */
    EVENT_SCOPE_SESSION,     /* the event needs a session */
    EVENT_SCOPE_NEW_SESSION, /* the event creates its session */
} EventScope;

EventScope event_get_scope(EventKind kind);

/* Records and handles `event`. Returns its session, which may be new. An event for a closed session is ignored. */
Session *game_handle_event(Game *game, const Event *event);

/* Sets the game time to `now`, unless that is earlier, and runs the due timers, up to each zone's share of a turn. */
static inline void game_advance_time(Game *game, Milliseconds now) {
    game_handle_event(game, &(Event){.kind = EVENT_TIME, .numbers = {now}});
}

/* Returns a new session with no address, at the login screen. */
static inline Session *game_connect(Game *game, void *connection_handle) {
    return game_handle_event(game, &(Event){.kind = EVENT_CONNECT, .connection_handle = connection_handle});
}

/* Runs the next slice of the pending work of `session`; see session_has_pending_work. */
static inline void game_continue(Game *game, Session *session) {
    game_handle_event(game, &(Event){.kind = EVENT_CONTINUE, .session = session});
}

static inline void game_finish_pending_work(Game *game, Session *session) {
    while (session_has_pending_work(session)) game_continue(game, session);
}

/* Runs all of `line`. Like game_handle_key and game_handle_gmcp, it is for a driver that does not interleave sessions.
 */
static inline void game_handle_line(Game *game, Session *session, Slice line) {
    game_handle_event(game, &(Event){.kind = EVENT_LINE, .session = session, .text = line});
    game_finish_pending_work(game, session);
}

static inline void game_send_notice(Game *game, Session *session, Slice text) {
    game_handle_event(game, &(Event){.kind = EVENT_NOTICE, .session = session, .text = text});
}

/* `hash` is nullptr unless a new password was hashed. */
static inline void game_handle_password_result(Game *game, Session *session, bool has_succeeded, const char *hash) {
    game_handle_event(game, &(Event){.kind = EVENT_PASSWORD_RESULT,
                                     .session = session,
                                     .text = slice_from_string(hash ? hash : ""),
                                     .numbers = {has_succeeded}});
}

/* Closes `session` if it is open. The last SessionOutput of every session has `is_final` set. */
static inline void game_disconnect(Game *game, Session *session) {
    game_handle_event(game, &(Event){.kind = EVENT_DISCONNECT, .session = session});
}

/* Closes `session` like game_disconnect when its client has not asked for that. The non-empty `cause` is logged. */
static inline void game_force_disconnect(Game *game, Session *session, const char *cause) {
    game_handle_event(game, &(Event){.kind = EVENT_DISCONNECT, .session = session, .text = slice_from_string(cause)});
}

static inline void game_handle_key(Game *game, Session *session, Slice name, int value) {
    game_handle_event(game, &(Event){.kind = EVENT_KEY, .session = session, .name = name, .numbers = {value}});
    game_finish_pending_work(game, session);
}

static inline void game_handle_gmcp(Game *game, Session *session, Slice message) {
    game_handle_event(game, &(Event){.kind = EVENT_GMCP, .session = session, .text = message});
    game_finish_pending_work(game, session);
}

/* Sends an EVENT_TERMINAL if `terminal` differs from the last that the client reported. */
void game_set_terminal(Game *game, Session *session, Terminal terminal);
