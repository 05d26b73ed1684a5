/* HTTP/1.1 without a socket: parses GET and HEAD requests that have no body, and formats responses.
 *
 * The parser is Debian's http-parser, which is no longer maintained upstream and here reads unauthenticated input. It
 * is kept because its successor, llhttp, is not in Debian 12, and the project vendors no code. Only http.c calls the
 * parser, and tests/fuzz/web_fuzz.c fuzzes it. */
#pragma once

#include <http_parser.h>

#include "base/buffer.h"

/* One request. The Slices that its getters return are valid until it is parsed further or freed. */
typedef struct HttpRequest HttpRequest;

[[nodiscard]] HttpRequest *http_request_new();
void http_request_free(HttpRequest *request);

constexpr int HTTP_INCOMPLETE = 0;

/* Consumes `bytes` up to the end of the request, which may total `max_bytes` over all calls. Returns HTTP_INCOMPLETE if
 * more input is needed, HTTP_STATUS_OK if the request is complete, or the error status to respond with. */
[[nodiscard]] int http_request_parse(HttpRequest *request, Slice *bytes, size_t max_bytes);

/* Returns the request target without its query string. */
Slice http_request_get_path(const HttpRequest *request);

/* Returns the trimmed value of the last header called `name` (ignoring case), or an empty Slice if there is none. */
Slice http_request_get_header(const HttpRequest *request, const char *name);

/* Returns whether `request` is a GET with "Connection: upgrade". */
bool http_request_is_upgrade(const HttpRequest *request);

/* Returns whether the connection may carry another request. HTTP/1.0 connections never may. */
bool http_request_is_keep_alive(const HttpRequest *request);

typedef struct {
    enum http_status status;
    const char *content_type; /* nullptr for text/plain */
    Slice body;
    Slice headers;          /* additional header lines, each terminated by CR LF */
    bool closes_connection; /* adds "Connection: close" */
} HttpResponse;

/* Appends `response` to `out`, omitting the body if `request` is a HEAD. */
void http_write_response(const HttpRequest *request, HttpResponse response, Buffer *out);
