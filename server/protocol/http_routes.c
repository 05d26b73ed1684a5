#include "protocol/http_routes.h"

#include <inttypes.h>

#include "base/address.h"
#include "format/embedded_files.h"
#include "protocol/websocket.h"

#define SUBPROTOCOL "telnet.mudstandards.org"

static const char PAGE_HEADERS[] =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'\r\n"
    "Cross-Origin-Opener-Policy: same-origin\r\nCross-Origin-Resource-Policy: same-origin\r\n"
    "Referrer-Policy: no-referrer\r\nCache-Control: no-cache\r\n";

/* A request, and the buffer that receives its response. */
typedef struct {
    const HttpContext *context;
    const HttpRequest *request;
    Buffer *out;
} HttpExchange;

static HttpRouteResult send_response(const HttpExchange *exchange, HttpResponse response) {
    response.closes_connection = !http_request_is_keep_alive(exchange->request);
    http_write_response(exchange->request, response, exchange->out);
    return response.closes_connection ? HTTP_ROUTE_CLOSE : HTTP_ROUTE_KEEP_ALIVE;
}

static HttpRouteResult send_error(const HttpExchange *exchange, enum http_status status, const char *message) {
    return send_response(exchange, (HttpResponse){.status = status, .body = slice_from_string(message)});
}

/* Returns whether the comma- or space-separated `list` has `value`, ignoring case and an entry's trailing slash. */
static bool list_contains(Slice list, Slice value) {
    for (Slice entry; (entry = address_list_pop_entry(&list)).length;) {
        entry.length -= slice_ends_with(entry, SLICE("/"));
        if (slice_equals_ignore_case(entry, value)) return true;
    }
    return false;
}

/* Prevents DNS rebinding: any web site can point its own domain at this machine, so the only names allowed are
 * localhost, IP addresses and those in web.hosts. */
static bool is_allowed_host(const Settings *settings, Slice host) {
    if (list_contains(slice_from_string(settings->web_hosts), host)) return true;
    bool is_bracketed = slice_starts_with(host, SLICE("["));
    host = slice_skip(host, is_bracketed);
    Slice name = slice_pop_token(&host, is_bracketed ? ']' : ':');
    return !name.length || slice_equals_ignore_case(name, SLICE("localhost")) ||
           address_parse(name, &(AddressRange){}) || list_contains(slice_from_string(settings->web_hosts), name);
}

/* Prevents cross-site WebSocket connections. A request with no Origin is allowed: browsers always send one, and only
 * a browser can be made to connect by another site's page. */
static bool is_allowed_origin(const Settings *settings, const HttpRequest *request) {
    Slice origin = http_request_get_header(request, "Origin"), host = origin;
    slice_pop_token(&host, '/');
    slice_pop_token(&host, '/');
    return !origin.length ||
           (host.length && slice_equals_ignore_case(host, http_request_get_header(request, "Host"))) ||
           list_contains(slice_from_string(settings->web_origins), origin);
}

static HttpRouteResult upgrade_to_websocket(const HttpExchange *exchange) {
    constexpr size_t KEY_LENGTH = 24; /* 16 bytes in base64 */
    const HttpRequest *request = exchange->request;
    Slice key = http_request_get_header(request, "Sec-WebSocket-Key");
    if (!http_request_is_upgrade(request) ||
        !slice_equals_ignore_case(http_request_get_header(request, "Upgrade"), SLICE("websocket")) ||
        !slice_equals_string(http_request_get_header(request, "Sec-WebSocket-Version"), "13") ||
        key.length != KEY_LENGTH)
        return send_response(exchange,
                             (HttpResponse){.status = HTTP_STATUS_UPGRADE_REQUIRED,
                                            .body = SLICE("This is a WebSocket.\n"),
                                            .headers = SLICE("Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n")});
    if (!is_allowed_origin(exchange->context->settings, request))
        return send_error(exchange, HTTP_STATUS_FORBIDDEN,
                          "Pages from that site may not connect. An admin can list it in web.origins.\n");
    g_auto(Buffer) headers = {};
    if (list_contains(http_request_get_header(request, "Sec-WebSocket-Protocol"), SLICE(SUBPROTOCOL)))
        buffer_append_string(&headers, "Sec-WebSocket-Protocol: " SUBPROTOCOL "\r\n");
    buffer_append_string(&headers, "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: ");
    websocket_write_accept_key(key, &headers);
    buffer_append_string(&headers, "\r\n");
    http_write_response(
        request, (HttpResponse){.status = HTTP_STATUS_SWITCHING_PROTOCOLS, .headers = buffer_get_slice(&headers)},
        exchange->out);
    return HTTP_ROUTE_UPGRADE;
}

static const EmbeddedFile *find_file(Slice path, Slice prefix, const EmbeddedFile *files) {
    for (; files->path && slice_starts_with(path, prefix); files++)
        if (slice_equals_string(slice_skip(path, prefix.length), files->path)) return files;
    return nullptr;
}

static const char *get_content_type(const char *path) {
    static const char *const CONTENT_TYPES[][2] = {
        {".html", "text/html"}, {".css", "text/css"}, {".js", "text/javascript"}, {".svg", "image/svg+xml"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CONTENT_TYPES); i++)
        if (g_str_has_suffix(path, CONTENT_TYPES[i][0])) return CONTENT_TYPES[i][1];
    return nullptr;
}

static HttpRouteResult send_file(const HttpExchange *exchange, Slice path) {
    const EmbeddedFile *file =
        find_file(slice_equals_string(path, "/") ? SLICE("/index.html") : path, SLICE("/"), EMBEDDED_WEB);
    if (!file) file = find_file(path, SLICE("/codemirror/"), EMBEDDED_CODEMIRROR);
    if (!file) return send_error(exchange, HTTP_STATUS_NOT_FOUND, "There is no such page.\n");
    g_autofree char *etag = g_strdup_printf("\"%" PRIx64 "\"", exchange->context->start_time_ms);
    g_autofree char *headers = g_strdup_printf("%sETag: %s\r\n", PAGE_HEADERS, etag);
    if (slice_ends_with(http_request_get_header(exchange->request, "If-None-Match"), slice_from_string(etag)))
        return send_response(exchange,
                             (HttpResponse){.status = HTTP_STATUS_NOT_MODIFIED, .headers = slice_from_string(headers)});
    return send_response(exchange, (HttpResponse){.status = HTTP_STATUS_OK,
                                                  .content_type = get_content_type(file->path),
                                                  .body = file->contents,
                                                  .headers = slice_from_string(headers)});
}

static HttpRouteResult send_host_error(const HttpExchange *exchange) {
    return send_error(exchange, HTTP_STATUS_MISDIRECTED_REQUEST,
                      "This game is not served under that name. An admin can list the name in web.hosts.\n");
}

HttpRouteResult http_route_metrics_request(const HttpContext *context, const HttpRequest *request, Buffer *out) {
    HttpExchange exchange = {.context = context, .request = request, .out = out};
    if (!is_allowed_host(context->settings, http_request_get_header(request, "Host")))
        return send_host_error(&exchange);
    if (slice_equals_string(http_request_get_path(request), "/health")) {
        const char *health_error = context->get_health_error(context->server);
        return send_response(&exchange,
                             (HttpResponse){.status = health_error ? HTTP_STATUS_SERVICE_UNAVAILABLE : HTTP_STATUS_OK,
                                            .body = slice_from_string(health_error ? health_error : "ok\n")});
    }
    if (!slice_equals_string(http_request_get_path(request), "/metrics"))
        return send_error(&exchange, HTTP_STATUS_NOT_FOUND, "This port has /metrics and /health.\n");
    g_auto(Buffer) body = {};
    context->write_metrics(context->server, &body);
    return send_response(&exchange, (HttpResponse){.status = HTTP_STATUS_OK,
                                                   .content_type = "text/plain; version=0.0.4",
                                                   .body = buffer_get_slice(&body)});
}

HttpRouteResult http_route_web_request(const HttpContext *context, const HttpRequest *request, Buffer *out) {
    HttpExchange exchange = {.context = context, .request = request, .out = out};
    if (!is_allowed_host(context->settings, http_request_get_header(request, "Host")))
        return send_host_error(&exchange);
    Slice path = http_request_get_path(request);
    return slice_equals_string(path, "/socket") ? upgrade_to_websocket(&exchange) : send_file(&exchange, path);
}
