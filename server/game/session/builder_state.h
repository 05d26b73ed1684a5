/* The state that a session needs for the @ commands: tracing, @why, @mortal and the editor's mode. */
#pragma once

#include "game/session/session.h"

/* These values are serialised across a @restart, and another release may read them. */
typedef enum : uint8_t { EDITOR_CLOSED = 0, EDITOR_LINES = 1, EDITOR_PASTE = 2 } EditorMode;

/* Allocated only for a builder's session, or for a session that a builder has asked about with @why. */
struct BuilderSessionState {
    bool is_tracing_zones;       /* @trace is on for every zone that the builder can edit */
    ObjectIds traced_object_ids; /* the objects that @trace is on for */
    Buffer last_command_trace;   /* the scripts that the last command ran, one on each line */
    bool has_last_command_trace; /* a command has run since this state was allocated */
    bool is_mortal;              /* @mortal is on: the session has the role of an ordinary player */
    EditorMode editor_mode;
    Array(uint64_t) shown_script_digests; /* digests of other builders' scripts that were displayed, oldest first */
};

/* Returns the builder state of `session`, and allocates it on the first call. */
BuilderSessionState *builder_state_get_or_create(Session *session);

/* Frees the builder state of `session`, if it has one. Call trace_remove_session first. */
void builder_state_free(Session *session);

static inline bool builder_state_is_editor_open(const Session *session) {
    return session->builder_state && session->builder_state->editor_mode != EDITOR_CLOSED;
}
