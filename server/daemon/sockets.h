/* Non-blocking TCP sockets. Client sockets share one epoll set, which the loop polls as a single handle. Compared with
 * a libuv stream for each client, this saves memory, and keeps unsent output in one buffer that @restart can pass on.
 */
#pragma once

#include <uv.h>

#include "base/buffer.h"

/* A client's socket. It must not move in memory while it is in the epoll set. */
typedef struct {
    Buffer unsent;             /* output that the kernel has not accepted yet; owns no memory while empty */
    int descriptor;            /* -1 once closed */
    uint8_t registered_events; /* the epoll events registered for the socket; 0 if it is not in the set */
    bool is_reading;           /* whether input is read */
} Socket;

/* A handler may close any socket, but must not free one. */
typedef struct {
    void (*on_received)(Socket *socket, Slice bytes); /* `bytes` is empty, once, at the end of input */
    void (*on_drained)(Socket *socket);               /* the unsent output has been flushed */
    void (*on_failed)(Socket *socket, int error);     /* `error` is an errno value; the socket's I/O has been aborted */
} SocketHandlers;

typedef struct {
    uv_poll_t poll_handle; /* polls `epoll_descriptor` */
    int epoll_descriptor;
    int spare_descriptor; /* held in reserve for socket_set_reject_pending; -1 if it could not be opened */
    SocketHandlers handlers;
    char receive_buffer[16 * 1024]; /* shared by all sockets; valid only during SocketHandlers.on_received */
} SocketSet;

void socket_set_init(SocketSet *sockets, uv_loop_t *loop, SocketHandlers handlers);

/* Closes the descriptors that `sockets` owns. The loop must have closed its handles. */
void socket_set_clear(SocketSet *sockets);

/* Returns a new socket that is bound to the IPv4 or IPv6 `address`, or -1 with errno set. */
[[nodiscard]] int socket_bind(const struct sockaddr *address);

/* Accepts a client from the descriptor `listener`, and writes its IP address to `address`. Returns the client's
 * descriptor, or -1 with errno set (EAGAIN if no client is pending). */
[[nodiscard]] int socket_accept(int listener, char address[static INET6_ADDRSTRLEN]);

/* Accepts and closes all pending clients of `listener` when the process has no free descriptor, by briefly giving up
 * the spare one. Left pending, they would keep `listener` readable and the loop spinning. Returns false, with errno
 * set, if clients are still pending. */
[[nodiscard]] bool socket_set_reject_pending(SocketSet *sockets, int listener);

/* Opens the spare descriptor, unless it is open. Call it before accepting again after socket_set_reject_pending has
 * failed. */
void socket_set_reserve_spare(SocketSet *sockets);

/* Starts or stops reading from `socket`. */
void socket_enable_reading(SocketSet *sockets, Socket *socket, bool is_enabled);

/* Sends `bytes`, and buffers what the kernel does not accept at once. */
void socket_send(SocketSet *sockets, Socket *socket, Slice bytes);

/* Stops reading and discards unsent output, but leaves the descriptor open. */
void socket_abort_io(SocketSet *sockets, Socket *socket);
void socket_close(SocketSet *sockets, Socket *socket);
