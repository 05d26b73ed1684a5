#include "daemon/admin.h"

#include "daemon/backups.h"
#include "daemon/metrics.h"
#include "daemon/notices.h"
#include "daemon/restart.h"
#include "daemon/shutdown.h"

void admin_queue_request(Server *server, Connection *connection, AdminRequestKind kind) {
    array_push(&server->admin.requests, (AdminRequest){.connection = connection, .kind = kind});
}

static void run_request(Server *server, AdminRequest request) {
    if (request.kind == ADMIN_REQUEST_STATUS) {
        g_auto(Buffer) status = {};
        metrics_format_status(server, &status);
        notice_send(server, request.connection, buffer_get_slice(&status));
    } else if (request.kind == ADMIN_REQUEST_SHUTDOWN) {
        shutdown_begin(server);
    } else if (server->admin.subprocess.exit_callback) {
        notice_send(server, request.connection,
                    SLICE("A backup or a restart is under way. Try again when it has finished."));
    } else {
        server->admin.requester = request.connection;
        if (request.kind == ADMIN_REQUEST_BACKUP)
            backups_start(server);
        else
            restart_begin(server);
    }
}

void admin_run_requests(Server *server) {
    array_each (request, &server->admin.requests) run_request(server, *request);
    server->admin.requests.count = 0;
}
