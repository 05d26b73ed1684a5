#include "builder/commands/reply.h"

#include "game/command/pager.h"
#include "game/session/output.h"

bool reply_send_result(BuilderRequest *request, Session *session) {
    output_write_line(request->game, session, buffer_get_slice(&request->message));
    return true;
}

bool reply_send_save_result(BuilderRequest *request, Session *session, bool is_saved) {
    output_printf(request->game, session, "%s%s", is_saved ? "" : "Not saved: ", buffer_get_string(&request->message));
    return true;
}

bool reply_send_paged_text(Game *game, Session *session, const Buffer *text) {
    size_t start_offset = session->output.length;
    output_write_line(game, session, slice_trim(buffer_get_slice(text)));
    pager_paginate_output(game, session, start_offset);
    return true;
}
