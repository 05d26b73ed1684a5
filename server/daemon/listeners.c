#include "daemon/listeners.h"

#include <sys/resource.h>
#include <unistd.h>

#include "daemon/connection.h"
#include "daemon/connection_input.h"
#include "daemon/socket_handoff.h"
#include "daemon/sockets.h"
#include "protocol/tls.h"

constexpr int LISTEN_BACKLOG = 4096;
constexpr uint64_t ACCEPT_RETRY_MS = 250;
constexpr uint64_t DESCRIPTOR_WARNING_PERIOD_MS = 60 * 1000;

/* Descriptors that clients may not use, which leaves them for the database, @reload, backups and @restart. */
constexpr rlim_t RESERVED_DESCRIPTOR_COUNT = 24;

/* How many of the reserved descriptors connections to the metrics port may use. */
constexpr rlim_t METRICS_DESCRIPTOR_COUNT = 2;

static const struct {
    const char *port_option; /* the command-line option that sets the port, for error messages */
    size_t port_offset;      /* of the port's field in Settings */
} SERVICES[SERVICE_COUNT] = {
    [SERVICE_TELNET] = {"--port", offsetof(Settings, telnet_port)},
    [SERVICE_TLS] = {"--set tls.port=N", offsetof(Settings, tls_port)},
    [SERVICE_WEB] = {"--set web.port=N", offsetof(Settings, web_port)},
    [SERVICE_METRICS] = {"--set metrics.port=N", offsetof(Settings, metrics_port)},
};

static const char *get_bind_address(const Settings *settings, Service service) {
    return service == SERVICE_METRICS ? settings->metrics_bind_address : settings->bind_address;
}

bool listeners_load_certificate(Server *server, const Settings *settings, Buffer *error) {
    const char *chain_path = settings->tls_certificate_path, *key_path = settings->tls_key_path;
    if (!*chain_path && *key_path) buffer_append_string(error, "tls.key is set, but tls.certificate is not.");
    if (!*chain_path) return !*key_path;
    Certificate *certificate = certificate_load(chain_path, *key_path ? key_path : chain_path, error);
    if (!certificate) return false;
    certificate_free(server->http_context.certificate);
    server->http_context.certificate = certificate;
    return true;
}

static rlim_t get_descriptor_limit() {
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) ? RLIM_INFINITY : limit.rlim_cur;
}

static void warn_about_descriptor_limit(Server *server) {
    uint64_t now_ms = uv_now(&server->loop);
    if (server->descriptor_warning_time_ms &&
        now_ms < server->descriptor_warning_time_ms + DESCRIPTOR_WARNING_PERIOD_MS)
        return;
    server->descriptor_warning_time_ms = now_ms;
    log_message(
        LOG_WARNING,
        "New connections are being refused: the limit of %ju open files is nearly reached. Raise it with ulimit -n, "
        "or LimitNOFILE.",
        (uintmax_t)get_descriptor_limit());
}

/* The kernel allocates the lowest free descriptor, so at least `descriptor` others are in use. */
static bool is_reserved_descriptor(int descriptor, Service service) {
    rlim_t reserved_count = RESERVED_DESCRIPTOR_COUNT - (service == SERVICE_METRICS ? METRICS_DESCRIPTOR_COUNT : 0);
    return (rlim_t)descriptor + reserved_count >= get_descriptor_limit();
}

static void handle_new_client(Server *server, Service service, int descriptor, const char *address) {
    Connection *connection = connection_new(server, descriptor, slice_from_string(address));
    server->metrics.accepted_count += service != SERVICE_METRICS;
    if (connection->is_broken) {
        connection_close(connection);
    } else if (is_reserved_descriptor(descriptor, service)) {
        server->metrics.refused_count++;
        if (service == SERVICE_TELNET)
            connection_send(connection, SLICE("The game is full. Please try again later.\r\n"));
        warn_about_descriptor_limit(server);
        connection_close(connection);
    } else {
        connection_open(connection, service);
    }
}

static void on_listener_readable(uv_poll_t *poll_handle, int, int);

static void on_retry_timer(uv_timer_t *timer) {
    TcpListener *listener = timer->data;
    socket_set_reserve_spare(&listener->server->sockets);
    uv_poll_start(&listener->poll_handle, UV_READABLE, on_listener_readable);
}

/* Handles the errno value `error` from accept4. */
static void handle_accept_error(TcpListener *listener, int error) {
    if (error == EMFILE || error == ENFILE) {
        warn_about_descriptor_limit(listener->server);
        if (socket_set_reject_pending(&listener->server->sockets, listener->descriptor)) return;
    } else {
        log_message(LOG_WARNING, "Cannot accept a connection: %s.", uv_strerror(uv_translate_sys_error(error)));
    }
    /* The listener may still be readable, so polling it again at once would spin. */
    uv_poll_stop(&listener->poll_handle);
    uv_timer_start(&listener->retry_timer, on_retry_timer, ACCEPT_RETRY_MS, 0);
}

static void on_listener_readable(uv_poll_t *poll_handle, int, int) {
    TcpListener *listener = poll_handle->data;
    for (;;) {
        char address[INET6_ADDRSTRLEN];
        int descriptor = socket_accept(listener->descriptor, address);
        if (descriptor < 0) break;
        handle_new_client(listener->server, listener->service, descriptor, address);
    }
    if (errno != EAGAIN) handle_accept_error(listener, errno);
}

void listeners_init(Server *server) {
    for (Service service = 0; service < SERVICE_COUNT; service++) {
        TcpListener *listener = &server->listeners[service];
        *listener = (TcpListener){.poll_handle.data = listener,
                                  .retry_timer.data = listener,
                                  .server = server,
                                  .descriptor = -1,
                                  .service = service};
        uv_timer_init(&server->loop, &listener->retry_timer);
    }
}

void listeners_close(Server *server) {
    for (Service service = 0; service < SERVICE_COUNT; service++) {
        TcpListener *listener = &server->listeners[service];
        if (listener->descriptor < 0) continue;
        uv_timer_stop(&listener->retry_timer);
        uv_close((uv_handle_t *)&listener->poll_handle, nullptr);
        close(listener->descriptor);
        listener->descriptor = -1;
    }
}

/* Opens `listener` on `address` and `port`, or on `inherited_descriptor` if that is nonzero. Returns 0 or a libuv
 * error. */
static int start_listening(TcpListener *listener, int inherited_descriptor, const char *address, int port) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } local;
    int status = uv_ip4_addr(address, port, &local.v4) ? uv_ip6_addr(address, port, &local.v6) : 0;
    if (status) return status;
    int descriptor = inherited_descriptor ? inherited_descriptor : socket_bind(&local.any);
    if (descriptor < 0) return uv_translate_sys_error(errno);
    if (listen(descriptor, LISTEN_BACKLOG) || getsockname(descriptor, &local.any, &(socklen_t){sizeof local}))
        status = uv_translate_sys_error(errno);
    else
        status = uv_poll_init(&listener->server->loop, &listener->poll_handle, descriptor);
    if (status) {
        close(descriptor);
        return status;
    }
    listener->descriptor = descriptor;
    listener->port = ntohs(local.any.sa_family == AF_INET6 ? local.v6.sin6_port : local.v4.sin_port);
    return uv_poll_start(&listener->poll_handle, UV_READABLE, on_listener_readable);
}

static bool open_listener(TcpListener *listener, int inherited_descriptor, const char *address, int port,
                          Buffer *error) {
    int status = start_listening(listener, inherited_descriptor, address, port);
    if (status) buffer_printf(error, "Cannot listen on %s port %d: %s.", address, port, uv_strerror(status));
    if (status == UV_EADDRINUSE)
        buffer_printf(error, " Stop what is using it, or choose another with %s.",
                      SERVICES[listener->service].port_option);
    return !status;
}

bool listeners_open(Server *server, Buffer *error) {
    const Settings *settings = server->settings;
    bool succeeded = true;
    for (Service service = 0; service < SERVICE_COUNT; service++) {
        int64_t port = G_STRUCT_MEMBER(int64_t, settings, SERVICES[service].port_offset);
        int inherited_descriptor = handoff_get_listener(server, service_get_name(service));
        if (port == PORT_OFF || (service == SERVICE_TLS && !server->http_context.certificate && !inherited_descriptor))
            continue;
        if (!server->listeners[service].port && (succeeded || inherited_descriptor))
            succeeded &=
                open_listener(&server->listeners[service], inherited_descriptor, get_bind_address(settings, service),
                              settings->telnet_port ? (int)port : 0, error);
    }
    return succeeded;
}

void listeners_format_addresses(const Server *server, Buffer *out) {
    static const Service ORDER[] = {SERVICE_TELNET, SERVICE_WEB, SERVICE_TLS, SERVICE_METRICS};
    for (size_t i = 0; i < G_N_ELEMENTS(ORDER); i++) {
        const char *address = get_bind_address(server->settings, ORDER[i]);
        if (server->listeners[ORDER[i]].port)
            buffer_printf(out, strchr(address, ':') ? " %s=[%s]:%d" : " %s=%s:%d", service_get_name(ORDER[i]), address,
                          server->listeners[ORDER[i]].port);
    }
}

void listeners_format_instructions(const Server *server, Buffer *out) {
    const char *address = server->settings->bind_address;
    int telnet_port = server->listeners[SERVICE_TELNET].port, web_port = server->listeners[SERVICE_WEB].port;
    if (web_port)
        buffer_printf(out, strchr(address, ':') ? "open http://[%s]:%d/" : "open http://%s:%d/", address, web_port);
    if (telnet_port) buffer_printf(out, "%stype: telnet %s %d", web_port ? " or " : "", address, telnet_port);
}
