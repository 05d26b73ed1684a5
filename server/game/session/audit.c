#include "game/session/audit.h"

#include "game/session/output.h"

void audit_log_event(Game *game, const Session *session, LogLevel level, const char *format, ...) {
    if (!game->driver.log_session_event) return;
    g_auto(Buffer) text = {};
    buffer_append(&text, session->account ? object_get_text(session->account, NAME_name) : SLICE("Someone"));
    const char *address = session->address;
    if (*address) buffer_printf(&text, " (%s)", address);
    buffer_append_string(&text, ": ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    game->driver.log_session_event(game->driver.context, level, buffer_get_string(&text));
}

void audit_log_and_reply(Game *game, Session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    audit_log_event(game, session, LOG_AUDIT, "%s", text);
    output_write_line(game, session, slice_from_string(text));
}
