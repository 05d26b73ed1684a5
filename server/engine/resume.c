#include "engine/resume.h"

#include "core/signal/hook_name.h"
#include "core/text/control_codes.h"
#include "engine/gmcp_dispatch.h"
#include "engine/timer_dispatch.h"
#include "game/gmcp/subscription.h"
#include "game/login/authentication.h"
#include "game/login/login.h"
#include "game/login/logout.h"
#include "game/runtime/command_invocation.h"
#include "game/session/account.h"
#include "game/session/builder_state.h"
#include "game/session/key_mode.h"
#include "game/session/output.h"
#include "game/session/trace.h"
#include "protocol/json.h"

void resume_serialize_session(const Session *session, Buffer *out) {
    json_t *packages = json_array();
    if (session->subscriber)
        array_each (name, &session->subscriber->package_names) json_array_append_new(packages, json_string(*name));
    json_t *fields = json_pack("{s:s, s:b, s:o}", "account",
                               session->account ? object_get_text(session->account, NAME_name).data : "", "prompted",
                               session->state != SESSION_PLAYING || session->prompt, "packages", packages);
    if (session_has_pending_work(session)) json_object_set_new(fields, "interrupted", json_true());
    const BuilderSessionState *builder_state = session->builder_state;
    if (builder_state)
        json_object_set_new(fields, "desk",
                            json_pack("{s:i, s:b, s:b}", "editor", builder_state->editor_mode, "mortal",
                                      builder_state->is_mortal, "traces", builder_state->is_tracing_zones));
    json_append(out, fields);
}

/* A builder who was in the editor must stay there, or the code that they type next would run as commands. */
static void restore_builder_state(Game *game, Session *session, const json_t *fields) {
    if (!fields) return;
    BuilderSessionState *builder_state = builder_state_get_or_create(session);
    builder_state->editor_mode = (EditorMode)json_integer_value(json_object_get(fields, "editor"));
    builder_state->is_mortal = json_is_true(json_object_get(fields, "mortal"));
    builder_state->is_tracing_zones = json_is_true(json_object_get(fields, "traces"));
    trace_update_session(game, session);
}

static void restore_subscription(Game *game, Session *session, const json_t *packages) {
    if (!json_array_size(packages)) return;
    g_auto(Buffer) message = {};
    buffer_append_string(&message, "Core.Supports.Set ");
    json_append(&message, json_deep_copy(packages));
    gmcp_dispatch_message(game, session, buffer_get_slice(&message));
}

void resume_session(Game *game, Session *session, Slice state) {
    g_autoptr(json_t) fields = json_loadb(state.data, state.length, 0, nullptr);
    Object *account = account_find_by_name(game, json_get_slice(json_object_get(fields, "account")));
    bool was_prompted = json_is_true(json_object_get(fields, "prompted"));
    if (was_prompted) output_write_control_code(game, session, CONTROL_CODE_SHOW_INPUT);
    output_write_line(game, session,
                      was_prompted ? SLICE("The server is back. What it was asking you is cancelled.")
                                   : SLICE("The server is back."));
    if (json_is_true(json_object_get(fields, "interrupted")))
        output_write_line(game, session, SLICE("The rest of the command that was running is cancelled."));
    if (account) {
        login_attach_account(game, session, account);
        restore_builder_state(game, session, json_object_get(fields, "desk"));
        key_mode_restore(game, session);
    } else {
        auth_show_login_screen(game, session);
    }
    restore_subscription(game, session, json_object_get(fields, "packages"));
}

void resume_world(Game *game) {
    logout_remove_orphaned_characters(game);
    invoke_message_handlers(game, game_find_name(game, MESSAGE_PREFIX "boot"), NIL);
    timer_dispatch_run_due(game);
}
