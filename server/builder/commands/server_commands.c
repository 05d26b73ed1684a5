#include "builder/commands/server_commands.h"

/* Passes `request_kind` to the host, if the host accepts requests. These commands take no arguments. */
static bool send_host_request(Game *game, Session *session, Slice arguments, AdminRequestKind request_kind) {
    if (arguments.length) return false;
    if (game->driver.handle_admin_request)
        game->driver.handle_admin_request(game->driver.context, session->connection_handle, request_kind);
    return true;
}

static bool handle_status(Game *game, Session *session, Slice arguments) {
    return send_host_request(game, session, arguments, ADMIN_REQUEST_STATUS);
}

static bool handle_backup(Game *game, Session *session, Slice arguments) {
    return send_host_request(game, session, arguments, ADMIN_REQUEST_BACKUP);
}

static bool handle_restart(Game *game, Session *session, Slice arguments) {
    return send_host_request(game, session, arguments, ADMIN_REQUEST_RESTART);
}

static bool handle_shutdown(Game *game, Session *session, Slice arguments) {
    return send_host_request(game, session, arguments, ADMIN_REQUEST_SHUTDOWN);
}

const BuilderCommand SERVER_COMMANDS[] = {
    {"@status", "", "Show how the server is doing.", handle_status, ACCOUNT_ROLE_ADMIN},
    {"@backup", "", "Make a verified backup now.", handle_backup, ACCOUNT_ROLE_ADMIN},
    {"@restart", "", "Run the executable afresh, keeping telnet players connected.", handle_restart,
     ACCOUNT_ROLE_ADMIN},
    {"@shutdown", "", "Stop the server. Only someone with a shell can start it again.", handle_shutdown,
     ACCOUNT_ROLE_ADMIN},
    {},
};
