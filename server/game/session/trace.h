/* Tracing for builders: the scripts that each chain runs, for @trace and @why, and the latest script errors, for
 * @errors. Entries are made only while a session is tracing, and never hold text that a player typed. */
#pragma once

#include "game/session/game_state.h"

/* A script error that @errors lists. */
typedef struct {
    Zone zone;
    Milliseconds time; /* the game time of the latest occurrence */
    int64_t count;     /* the number of occurrences */
    SharedString *report;
} RecentError;

typedef Array(RecentError) RecentErrors;

[[nodiscard]] Tracer *tracer_new();
void tracer_free(Tracer *tracer);

/* Starts or stops tracing for `session`, which must have a builder state. Call it after changing what the session
 * traces. */
void trace_update_session(Game *game, Session *session);

/* Stops all tracing for `session`. Call it before the session is freed. */
void trace_remove_session(Game *game, Session *session);

/* Collects the trace of the following chains for the @why of `session`, which must have a builder state. nullptr
 * stops that. */
void trace_set_why_session(Game *game, Session *session);

/* Empties the @why of `session`, which must have a builder state, at the start of a command. */
void trace_clear_why(Session *session);

/* Adds `line`, which concerns `object` in `zone`, to the running chain's trace. Callers skip this unless
 * `vm->observer` is set. */
void trace_add_line(Game *game, Zone zone, Object *object, Slice line);

/* Shows the running chain's trace to the sessions that may see it, and empties it. Call it as the chain ends. */
void trace_flush(Game *game);

/* Adds `failure` to the recent errors, merging it with an identical one and evicting the oldest of its zone. */
void trace_add_error(Game *game, const ScriptFailure *failure);

/* Returns whether `session` may see the traces and errors of `zone`. */
bool trace_is_zone_visible(const Session *session, Zone zone);

/* Returns the latest script errors of all zones, oldest first. */
const RecentErrors *trace_get_errors(const Game *game);
