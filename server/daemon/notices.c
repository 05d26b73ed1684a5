#include "daemon/notices.h"

#include "engine/event_dispatch.h"

void notice_send(Server *server, const Connection *connection, Slice text) {
    if (connection && connection->session) game_send_notice(server->game, connection->session, text);
    server_wake(server);
}

void notice_broadcast(Server *server, Slice text) {
    connections_each (connection, server)
        if (connection->session) game_send_notice(server->game, connection->session, text);
}

void notice_report_to_admin(Server *server, LogLevel level, const char *format, ...) {
    va_list format_arguments;
    va_start(format_arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, format_arguments);
    va_end(format_arguments);
    log_message(level, "%s", text);
    notice_send(server, server->admin.requester, slice_from_string(text));
}
