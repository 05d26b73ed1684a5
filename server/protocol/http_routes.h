/* HTTP routing. The web port serves the browser client's files and the WebSocket that carries telnet; the metrics port
 * serves /metrics and /health. Both refuse a request whose Host header is not allowed. */
#pragma once

#include "config/settings.h"
#include "protocol/http.h"
#include "protocol/tls.h"

/* What all connections share. It must outlive every Transport that refers to it. */
typedef struct {
    const Settings *settings;
    Certificate *certificate; /* for new TLS connections; nullptr if none is configured */
    /* Unix time of process start. It is also the ETag of the embedded files, which cannot change after it. */
    int64_t start_time_ms;
    const void *server; /* passed to the callbacks */
    /* Appends the body of /metrics to `out`. */
    void (*write_metrics)(const void *server, Buffer *out);
    /* Returns the body of a failing /health, or nullptr if the server is healthy. */
    const char *(*get_health_error)(const void *server);
} HttpContext;

/* What happens to the connection after a response. */
typedef enum : uint8_t { HTTP_ROUTE_KEEP_ALIVE, HTTP_ROUTE_CLOSE, HTTP_ROUTE_UPGRADE } HttpRouteResult;

/* Appends to `out` the response to a complete `request` on the web port. */
[[nodiscard]] HttpRouteResult http_route_web_request(const HttpContext *context, const HttpRequest *request,
                                                     Buffer *out);

/* Appends to `out` the response to a complete `request` on the metrics port. */
[[nodiscard]] HttpRouteResult http_route_metrics_request(const HttpContext *context, const HttpRequest *request,
                                                         Buffer *out);
