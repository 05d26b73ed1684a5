/* The protocol layers between a socket and telnet: a PROXY header, then TLS, then HTTP and WebSocket, each only where
 * it applies. A Transport performs no I/O. A direct telnet connection has no Transport. */
#pragma once

#include "protocol/http_routes.h"

/* The kinds of listening port. */
typedef enum : uint8_t { SERVICE_TELNET, SERVICE_TLS, SERVICE_WEB, SERVICE_METRICS, SERVICE_COUNT } Service;

typedef struct Transport Transport;

/* Creates the transport for a connection from `peer_address` to `service`, or returns nullptr if the connection needs
 * none. `context` must outlive the transport. */
[[nodiscard]] Transport *transport_new(const HttpContext *context, Service service, const char *peer_address);
void transport_free(Transport *transport);

typedef enum : uint8_t {
    TRANSPORT_HANDSHAKING, /* does not carry telnet yet; a plain HTTP connection never will */
    TRANSPORT_OPEN,        /* carries telnet */
    TRANSPORT_PASSTHROUGH, /* all further bytes are plain telnet, so the caller frees the transport */
    TRANSPORT_CLOSED,      /* closed by the peer, by a protocol error, or after a final HTTP response */
} TransportState;

/* Decodes `bytes`. Appends the telnet that they carry to `stream`, and any response to `reply`. Returns the new state.
 */
[[nodiscard]] TransportState transport_receive(Transport *transport, Slice bytes, Buffer *stream, Buffer *reply);

/* Returns a static description of the TLS or WebSocket error that closed `transport`, or nullptr if there was none. */
const char *transport_get_error(const Transport *transport);

/* Returns the client's IP address, or nullptr while a trusted proxy has not stated it. Valid until the next
 * transport_receive. */
const char *transport_get_client_address(const Transport *transport);

/* Encodes the telnet `bytes`, and appends the result to `out`. The transport must have reached TRANSPORT_OPEN. */
void transport_send(Transport *transport, Slice bytes, Buffer *out);

/* Appends each layer's closing message to `out`. `is_going_away` is passed to websocket_close. */
void transport_close(Transport *transport, bool is_going_away, Buffer *out);
