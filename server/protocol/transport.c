#include "protocol/transport.h"

#include <assert.h>

#include "base/address.h"
#include "protocol/http.h"
#include "protocol/proxy.h"
#include "protocol/tls.h"
#include "protocol/websocket.h"

#define TLS_HANDSHAKE_RECORD "\x16" /* the first byte that a TLS client sends */

struct Transport {
    const HttpContext *context;
    Service service;
    char *address;       /* the peer's, until a trusted proxy states the client's */
    Buffer proxy_header; /* input held until the PROXY header is complete */
    bool awaits_proxy_header;
    bool awaits_first_byte;    /* which decides whether the connection uses TLS */
    bool awaits_forwarded_for; /* the peer is a trusted HTTP proxy, and has not upgraded to WebSocket yet */
    bool is_closed;
    Tls *tls;             /* nullptr if unencrypted */
    HttpRequest *request; /* the request being parsed, or nullptr */
    WebSocket *websocket; /* nullptr before the upgrade */
};

Transport *transport_new(const HttpContext *context, Service service, const char *peer_address) {
    bool is_proxied =
        service != SERVICE_METRICS && address_list_contains(context->settings->proxy_addresses, peer_address);
    if (service == SERVICE_TELNET && !is_proxied) return nullptr;
    Transport *transport = g_new(Transport, 1);
    *transport =
        (Transport){.context = context,
                    .service = service,
                    .address = g_strdup(peer_address),
                    .awaits_proxy_header = is_proxied,
                    .awaits_first_byte = true,
                    .awaits_forwarded_for =
                        service == SERVICE_WEB && address_list_contains(context->settings->web_proxies, peer_address)};

    return transport;
}

void transport_free(Transport *transport) {
    g_clear_pointer(&transport->tls, tls_free);
    g_clear_pointer(&transport->request, http_request_free);
    g_clear_pointer(&transport->websocket, websocket_free);
    buffer_free(&transport->proxy_header);
    g_free(transport->address);
    g_free(transport);
}

const char *transport_get_error(const Transport *transport) {
    /* A fatal error returns OpenSSL to the handshake state. */
    if (transport->tls && !tls_is_ready(transport->tls)) return "a TLS protocol error";
    return transport->websocket ? websocket_get_error(transport->websocket) : nullptr;
}

const char *transport_get_client_address(const Transport *transport) {
    return transport->awaits_proxy_header || transport->awaits_forwarded_for ? nullptr : transport->address;
}

static void set_address(Transport *transport, Slice address) {
    g_free(transport->address);
    transport->address = slice_duplicate(address);
}

/* Reads the last address in X-Forwarded-For, which the proxy added. The client may have forged the earlier ones. */
static bool read_forwarded_for(const HttpRequest *request, Buffer *address) {
    Slice last = SLICE("");
    for (Slice list = http_request_get_header(request, "X-Forwarded-For"), next;
         (next = address_list_pop_entry(&list)).length;)
        last = next;
    return proxy_normalize_address(last, address);
}

/* The forwarded address is adopted only on an upgrade: a proxy may multiplex many clients' requests over one
 * connection, but dedicates a WebSocket connection to one client. */
static HttpRouteResult respond_to_request(Transport *transport, Buffer *reply) {
    if (transport->service == SERVICE_METRICS)
        return http_route_metrics_request(transport->context, transport->request, reply);
    HttpRouteResult route_result = http_route_web_request(transport->context, transport->request, reply);
    if (route_result != HTTP_ROUTE_UPGRADE) return route_result;
    g_auto(Buffer) address = {};
    if (transport->awaits_forwarded_for && read_forwarded_for(transport->request, &address))
        set_address(transport, buffer_get_slice(&address));
    transport->awaits_forwarded_for = false;
    transport->websocket = websocket_new((size_t)transport->context->settings->max_message_bytes);
    return route_result;
}

/* Each receive_* function decodes one layer and passes the rest on. It returns false if the connection must close. */

static bool receive_http(Transport *transport, Slice bytes, Buffer *stream, Buffer *reply) {
    if (transport->websocket) return websocket_receive(transport->websocket, bytes, stream, reply);
    if (!transport->request) transport->request = http_request_new();
    int status = http_request_parse(transport->request, &bytes, (size_t)transport->context->settings->max_header_bytes);
    if (status == HTTP_INCOMPLETE) return true;
    if (status != HTTP_STATUS_OK) {
        http_write_response(transport->request,
                            (HttpResponse){.status = status,
                                           .body = slice_from_string(http_status_str(status)),
                                           .closes_connection = true},
                            reply);
        return false;
    }
    HttpRouteResult route_result = respond_to_request(transport, reply);
    g_clear_pointer(&transport->request, http_request_free);
    if (route_result == HTTP_ROUTE_UPGRADE) return websocket_receive(transport->websocket, bytes, stream, reply);
    /* Pipelined requests close the connection: one read full of them could request hundreds of megabytes. */
    return route_result == HTTP_ROUTE_KEEP_ALIVE && !bytes.length;
}

static bool receive_tls(Transport *transport, Slice bytes, Buffer *stream, Buffer *reply) {
    if (transport->service != SERVICE_WEB) return tls_receive(transport->tls, bytes, stream, reply);
    g_auto(Buffer) plaintext = {}, response = {};
    bool is_open = tls_receive(transport->tls, bytes, &plaintext, reply);
    if (plaintext.length) is_open &= receive_http(transport, buffer_get_slice(&plaintext), stream, &response);
    tls_send(transport->tls, buffer_get_slice(&response), reply);
    return is_open;
}

static bool receive_from_client(Transport *transport, Slice bytes, Buffer *stream, Buffer *reply) {
    if (!bytes.length) return true;
    Certificate *certificate = transport->context->certificate;
    /* The web port serves both HTTP and HTTPS. */
    if (transport->awaits_first_byte && certificate &&
        (transport->service == SERVICE_TLS ||
         (transport->service == SERVICE_WEB && slice_starts_with(bytes, SLICE(TLS_HANDSHAKE_RECORD)))))
        transport->tls = tls_new(certificate);
    transport->awaits_first_byte = false;
    if (transport->tls) return receive_tls(transport, bytes, stream, reply);
    if (transport->service == SERVICE_WEB || transport->service == SERVICE_METRICS)
        return receive_http(transport, bytes, stream, reply);
    buffer_append(stream, bytes);
    return transport->service == SERVICE_TELNET;
}

static bool receive_proxy_header(Transport *transport, Slice bytes, Buffer *stream, Buffer *reply) {
    g_auto(Buffer) address = {};
    buffer_append(&transport->proxy_header, bytes);
    int length = proxy_parse_header(buffer_get_slice(&transport->proxy_header), &address);
    if (length <= 0) return length == PROXY_INCOMPLETE;
    transport->awaits_proxy_header = transport->awaits_forwarded_for = false;
    if (address.length) set_address(transport, buffer_get_slice(&address));
    bool is_open = receive_from_client(
        transport, slice_skip(buffer_get_slice(&transport->proxy_header), (size_t)length), stream, reply);
    buffer_free(&transport->proxy_header);
    return is_open;
}

TransportState transport_receive(Transport *transport, Slice bytes, Buffer *stream, Buffer *reply) {
    if (transport->is_closed) return TRANSPORT_CLOSED;
    transport->is_closed = transport->awaits_proxy_header ? !receive_proxy_header(transport, bytes, stream, reply)
                                                          : !receive_from_client(transport, bytes, stream, reply);
    if (transport->is_closed) return TRANSPORT_CLOSED;
    if (transport->awaits_proxy_header) return TRANSPORT_HANDSHAKING;
    if (transport->service == SERVICE_TELNET) return TRANSPORT_PASSTHROUGH;
    bool is_open = transport->service == SERVICE_WEB ? transport->websocket != nullptr
                                                     : transport->tls && tls_is_ready(transport->tls);
    return is_open ? TRANSPORT_OPEN : TRANSPORT_HANDSHAKING;
}

void transport_send(Transport *transport, Slice bytes, Buffer *out) {
    assert(transport->tls || transport->websocket);
    g_auto(Buffer) framed = {};
    if (transport->websocket) websocket_send(transport->websocket, bytes, transport->tls ? &framed : out);
    if (transport->tls) tls_send(transport->tls, transport->websocket ? buffer_get_slice(&framed) : bytes, out);
}

void transport_close(Transport *transport, bool is_going_away, Buffer *out) {
    g_auto(Buffer) framed = {};
    if (transport->websocket) websocket_close(transport->websocket, is_going_away, transport->tls ? &framed : out);
    if (!transport->tls) return;
    tls_send(transport->tls, buffer_get_slice(&framed), out);
    tls_shutdown(transport->tls, out);
}
