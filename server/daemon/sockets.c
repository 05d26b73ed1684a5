#include "daemon/sockets.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

constexpr int KEEPALIVE_IDLE_SECONDS = 300;
constexpr int KEEPALIVE_INTERVAL_SECONDS = 1;
constexpr int KEEPALIVE_PROBE_COUNT = 10;
constexpr int MAX_EVENT_COUNT = 1024;

static void fail_socket(SocketSet *sockets, Socket *socket, int error) {
    socket_abort_io(sockets, socket);
    sockets->handlers.on_failed(socket, error);
}

/* A socket with no requested events is removed from the set, because epoll would report its hang-up endlessly. */
static void update_epoll_events(SocketSet *sockets, Socket *socket) {
    uint8_t requested_events = (socket->is_reading ? EPOLLIN : 0) | (socket->unsent.length ? EPOLLOUT : 0);
    if (requested_events == socket->registered_events) return;
    int operation = !requested_events ? EPOLL_CTL_DEL : socket->registered_events ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    if (epoll_ctl(sockets->epoll_descriptor, operation, socket->descriptor,
                  &(struct epoll_event){requested_events, {.ptr = socket}}) &&
        requested_events)
        fail_socket(sockets, socket, errno);
    else
        socket->registered_events = requested_events;
}

void socket_enable_reading(SocketSet *sockets, Socket *socket, bool is_enabled) {
    socket->is_reading = is_enabled;
    update_epoll_events(sockets, socket);
}

void socket_abort_io(SocketSet *sockets, Socket *socket) {
    buffer_free(&socket->unsent);
    socket_enable_reading(sockets, socket, false);
}

void socket_close(SocketSet *sockets, Socket *socket) {
    socket_abort_io(sockets, socket);
    close(socket->descriptor);
    socket->descriptor = -1;
}

/* Returns the number of bytes that the kernel accepted, or -1 after reporting a failure. */
static ssize_t try_send(SocketSet *sockets, Socket *socket, Slice bytes) {
    ssize_t sent_bytes = send(socket->descriptor, bytes.data, bytes.length, 0);
    if (sent_bytes >= 0 || errno == EAGAIN || errno == ENOBUFS) return MAX(sent_bytes, 0);
    fail_socket(sockets, socket, errno);
    return -1;
}

void socket_send(SocketSet *sockets, Socket *socket, Slice bytes) {
    ssize_t sent_bytes = socket->unsent.length ? 0 : try_send(sockets, socket, bytes);
    if (sent_bytes < 0 || (size_t)sent_bytes == bytes.length) return;
    buffer_append(&socket->unsent, slice_skip(bytes, (size_t)sent_bytes));
    update_epoll_events(sockets, socket);
}

static void on_writable(SocketSet *sockets, Socket *socket) {
    Buffer *unsent = &socket->unsent;
    ssize_t sent_bytes = try_send(sockets, socket, buffer_get_slice(unsent));
    if (sent_bytes < 0) return;
    unsent->length -= (size_t)sent_bytes;
    memmove(unsent->data, unsent->data + sent_bytes, unsent->length);
    if (unsent->length) return;
    buffer_free(unsent);
    update_epoll_events(sockets, socket);
    sockets->handlers.on_drained(socket);
}

static void on_readable(SocketSet *sockets, Socket *socket) {
    ssize_t length = recv(socket->descriptor, sockets->receive_buffer, sizeof sockets->receive_buffer, 0);
    if (!length) socket_enable_reading(sockets, socket, false);
    if (length >= 0)
        sockets->handlers.on_received(socket, (Slice){sockets->receive_buffer, (size_t)length});
    else if (errno != EAGAIN)
        fail_socket(sockets, socket, errno);
}

static void on_epoll_readable(uv_poll_t *poll_handle, int, int) {
    SocketSet *sockets = poll_handle->data;
    struct epoll_event events[MAX_EVENT_COUNT];
    int event_count = epoll_wait(sockets->epoll_descriptor, events, MAX_EVENT_COUNT, 0);
    for (int i = 0; i < event_count; i++) {
        Socket *socket = events[i].data.ptr;
        if (socket->is_reading && events[i].events & ~EPOLLOUT) on_readable(sockets, socket);
        if (socket->unsent.length && events[i].events & ~EPOLLIN) on_writable(sockets, socket);
    }
}

/* Any kind of descriptor serves as the spare; an eventfd needs no file system. */
void socket_set_reserve_spare(SocketSet *sockets) {
    if (sockets->spare_descriptor < 0) sockets->spare_descriptor = eventfd(0, EFD_CLOEXEC);
}

void socket_set_init(SocketSet *sockets, uv_loop_t *loop, SocketHandlers handlers) {
    sockets->spare_descriptor = -1;
    socket_set_reserve_spare(sockets);
    sockets->epoll_descriptor = epoll_create1(EPOLL_CLOEXEC);
    sockets->handlers = handlers;
    sockets->poll_handle.data = sockets;
    if (sockets->epoll_descriptor < 0 || uv_poll_init(loop, &sockets->poll_handle, sockets->epoll_descriptor) ||
        uv_poll_start(&sockets->poll_handle, UV_READABLE, on_epoll_readable))
        g_error("cannot watch sockets: %s", g_strerror(errno));
}

void socket_set_clear(SocketSet *sockets) {
    close(sockets->epoll_descriptor);
    if (sockets->spare_descriptor >= 0) close(sockets->spare_descriptor);
}

static void set_option(int descriptor, int level, int option, int value) {
    setsockopt(descriptor, level, option, &value, sizeof value);
}

int socket_bind(const struct sockaddr *address) {
    int descriptor = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0) return -1;
    bool is_ipv6 = address->sa_family == AF_INET6;
    set_option(descriptor, SOL_SOCKET, SO_REUSEADDR, true);
    if (is_ipv6) set_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, false);
    if (!bind(descriptor, address, is_ipv6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in)))
        return descriptor;
    int error = errno;
    close(descriptor);
    errno = error;
    return -1;
}

/* Calls accept4, skipping clients that reset their connection while they were pending. */
static int accept_next(int listener, struct sockaddr_storage *peer) {
    int descriptor;
    do
        descriptor =
            accept4(listener, (struct sockaddr *)peer, &(socklen_t){sizeof *peer}, SOCK_NONBLOCK | SOCK_CLOEXEC);
    while (descriptor < 0 && (errno == ECONNABORTED || errno == EINTR));
    return descriptor;
}

int socket_accept(int listener, char address[static INET6_ADDRSTRLEN]) {
    struct sockaddr_storage peer;
    int descriptor = accept_next(listener, &peer);
    if (descriptor < 0) return -1;
    uv_ip_name((struct sockaddr *)&peer, address, INET6_ADDRSTRLEN);
    set_option(descriptor, IPPROTO_TCP, TCP_NODELAY, true);
    set_option(descriptor, SOL_SOCKET, SO_KEEPALIVE, true);
    set_option(descriptor, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS);
    set_option(descriptor, IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_INTERVAL_SECONDS);
    set_option(descriptor, IPPROTO_TCP, TCP_KEEPCNT, KEEPALIVE_PROBE_COUNT);
    return descriptor;
}

bool socket_set_reject_pending(SocketSet *sockets, int listener) {
    if (sockets->spare_descriptor >= 0) close(sockets->spare_descriptor);
    sockets->spare_descriptor = -1;
    for (;;) {
        int descriptor = accept_next(listener, &(struct sockaddr_storage){});
        if (descriptor < 0) break;
        close(descriptor);
    }
    int error = errno;
    socket_set_reserve_spare(sockets);
    errno = error;
    return error == EAGAIN;
}
