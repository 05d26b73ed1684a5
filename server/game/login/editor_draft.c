#include "game/login/editor_draft.h"

#include "core/world/engine_names.h"
#include "core/world/table_fields.h"
#include "game/session/account.h"
#include "game/session/builder_state.h"
#include "game/session/output.h"

const Table *editor_draft_get(const Object *account) { return object_get_own_table(account, ENGINE_draft); }

Slice editor_draft_get_text_field(const Session *session, const char *field) {
    return slice_from_string(table_get_string_field(editor_draft_get(session->account), field));
}

void editor_draft_handle_login(Game *game, Session *session) {
    if (account_get_role(session->account) == ACCOUNT_ROLE_PLAYER) return;
    builder_state_get_or_create(session);
    if (editor_draft_get(session->account))
        output_printf(game, session, "You have a draft of %s on %s. @edit takes it up again.",
                      editor_draft_get_text_field(session, "name").data,
                      editor_draft_get_text_field(session, "label").data);
}
