#include "game/session/session.h"

#include <assert.h>

void session_registry_init(SessionRegistry *registry) { TAILQ_INIT(&registry->list); }

Session *session_new(SessionRegistry *registry, void *connection_handle, Slice address) {
    Session *session = g_new0(Session, 1);
    session->connection_handle = connection_handle;
    session->address = slice_duplicate(address);
    TAILQ_INSERT_TAIL(&registry->list, session, registry_entry);
    registry->count++;
    return session;
}

void session_free(SessionRegistry *registry, Session *session) {
    assert(!session->prompt && !session->builder_state && !session->key_state && !session->subscriber);
    assert(!session->pending_actions && !session->pending_commands);
    TAILQ_REMOVE(&registry->list, session, registry_entry);
    registry->count--;
    buffer_free(&session->output);
    g_free(session->address);
    shared_string_release(session->pending_account_name);
    shared_string_release(session->pending_password);
    shared_string_release(session->last_refusal);
    buffer_free(&session->last_line);
    if (session->pronoun_group_ids) array_free(session->pronoun_group_ids);
    g_free(session->pronoun_group_ids);
    g_free(session);
}

bool session_is_ready_for_input(const Session *session) {
    return session->state != SESSION_VERIFYING_PASSWORD && session->state != SESSION_HASHING_PASSWORD;
}

bool session_is_playing(const Session *session) { return session->state == SESSION_PLAYING; }
