#include "daemon/restart.h"

#include <assert.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/connection.h"
#include "daemon/notices.h"
#include "daemon/socket_handoff.h"
#include "daemon/subprocess.h"
#include "daemon/systemd.h"
#include "engine/event_dispatch.h"
#include "game/session/audit.h"

/* Increment this when a newer process would misread an older one's handoff. Adding a field needs no new version. */
#define HANDOFF_FORMAT_VERSION "1"

#define REFUSAL_PREFIX "The restart is refused, and the game goes on. "

void restart_format_fixed_settings(const Settings *settings, Buffer *out) {
    buffer_append_string(out, "hand-over format " HANDOFF_FORMAT_VERSION "\n");
    for (const Setting *setting = SETTINGS; setting->key; setting++) {
        if (!setting->requires_restart || setting->offset == offsetof(Settings, world_directory)) continue;
        buffer_printf(out, "%s=", setting->key);
        setting_format_value(setting, settings, out);
        buffer_append_byte(out, '\n');
    }
}

/* Returns a digest that changes when the file at `path` is replaced or modified. */
static uint64_t get_file_fingerprint(const char *path) {
    struct stat status = {};
    stat(path, &status);
    const int64_t attributes[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                                  status.st_mtim.tv_nsec};
    return slice_compute_digest((Slice){(const char *)attributes, sizeof attributes});
}

static bool has_line(Slice text, Slice line) {
    while (text.length)
        if (slice_equals(slice_pop_token(&text, '\n'), line)) return true;
    return false;
}

static void on_dry_run_exit(void *context, bool succeeded, Slice output) {
    Server *server = context;
    if (!succeeded) {
        notice_report_to_admin(server, LOG_ERROR, REFUSAL_PREFIX "%s would not start:\n%.*s",
                               server->admin.host.executable, SLICE_ARGS(output));
        return;
    }
    g_auto(Buffer) fixed_settings = {};
    restart_format_fixed_settings(server->settings, &fixed_settings);
    for (Slice rest = buffer_get_slice(&fixed_settings); rest.length;) {
        Slice setting_line = slice_pop_token(&rest, '\n');
        if (has_line(output, setting_line)) continue;
        notice_report_to_admin(server, LOG_ERROR,
                               REFUSAL_PREFIX "%s would not keep \"%.*s\". That change needs a full stop and start.",
                               server->admin.host.executable, SLICE_ARGS(setting_line));
        return;
    }
    if (server->is_stopping) return;
    log_info("Restarting.");
    server->is_restarting = true;
    connections_each (connection, server) {
        if (connection->session)
            game_send_notice(
                server->game, connection->session,
                handoff_can_transfer(connection)
                    ? SLICE("\nThe server is restarting. Stay connected.")
                    : SLICE("\nThe server is restarting. Everything is saved; connect again in a moment."));
    }
    server_wake(server);
}

void restart_begin(Server *server) {
    AdminState *admin = &server->admin;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **argument = admin->host.arguments; *argument; argument++) {
        g_strv_builder_add(builder, *argument);
        if (argument == admin->host.arguments + 1) g_strv_builder_add(builder, "--rehearse");
    }
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    notice_report_to_admin(server, LOG_INFO, "Trying %s on a copy of the game...", admin->host.executable);
    admin->executable_fingerprint = get_file_fingerprint(admin->host.executable);
    subprocess_start(&admin->subprocess, admin->host.executable, arguments, on_dry_run_exit);
}

/* Ends or restarts the MCCP2 streams of the transferable connections, because zlib's state cannot cross an exec. */
static void set_handoff_compression(Server *server, bool is_enabled) {
    connections_each (connection, server) {
        if (handoff_can_transfer(connection))
            connection_set_compression(connection,
                                       is_enabled && connection->telnet.enabled_options & TELNET_OPTION_MCCP2);
    }
}

/* Logs each session whose connection the exec closes. */
static void log_untransferable_sessions(Server *server) {
    connections_each (connection, server) {
        if (connection->session && !handoff_can_transfer(connection))
            audit_log_event(server->game, connection->session, LOG_INFO, "disconnected: the server is restarting");
    }
}

/* Returns only if the exec fails, with its errno value. Closes `handoff_descriptor`. */
static int exec_new_process(Server *server, int handoff_descriptor) {
    g_autofree char *descriptor_text = g_strdup_printf("%d", handoff_descriptor);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), HANDOFF_ENVIRONMENT_VARIABLE, descriptor_text, true);
    log_untransferable_sessions(server);
    handoff_set_inheritable(server, true);
    server_block_signals(SIG_BLOCK);
    systemd_notify("RELOADING=1");
    execve(server->admin.host.executable, server->admin.host.arguments, environment);
    int error = errno;
    systemd_notify("READY=1");
    server_block_signals(SIG_UNBLOCK);
    handoff_set_inheritable(server, false);
    close(handoff_descriptor);
    return error;
}

void restart_execute(Server *server) {
    assert(server->is_restarting && !server->is_committing);
    const char *executable = server->admin.host.executable;
    if (get_file_fingerprint(executable) != server->admin.executable_fingerprint) {
        notice_report_to_admin(server, LOG_ERROR, REFUSAL_PREFIX "%s changed while it was being tried.", executable);
        return;
    }
    set_handoff_compression(server, false);
    int handoff_descriptor = handoff_write(server);
    int error = handoff_descriptor < 0 ? errno : exec_new_process(server, handoff_descriptor);
    set_handoff_compression(server, true);
    notice_report_to_admin(server, LOG_ERROR, REFUSAL_PREFIX "Cannot %s %s: %s.",
                           handoff_descriptor < 0 ? "write the handoff file for" : "run", executable,
                           g_strerror(error));
}
