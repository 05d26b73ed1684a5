#include "game/session/builder_state.h"

BuilderSessionState *builder_state_get_or_create(Session *session) {
    if (!session->builder_state) session->builder_state = g_new0(BuilderSessionState, 1);
    return session->builder_state;
}

void builder_state_free(Session *session) {
    if (!session->builder_state) return;
    array_free(&session->builder_state->traced_object_ids);
    array_free(&session->builder_state->shown_script_digests);
    buffer_free(&session->builder_state->last_command_trace);
    g_clear_pointer(&session->builder_state, g_free);
}
