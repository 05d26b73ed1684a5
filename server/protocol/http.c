#include "protocol/http.h"

/* Returned from on_headers_complete, tells http-parser that no body and no further message follows. */
constexpr int STOP_PARSING = 2;

struct HttpRequest {
    http_parser parser;
    Buffer target;
    Buffer headers; /* for each header: LF, its name, a colon and its value */
    size_t parsed_bytes;
    bool is_in_header_name; /* the last header fragment was part of a name */
    bool is_complete;
};

static int on_target(http_parser *parser, const char *bytes, size_t length) {
    buffer_append(&((HttpRequest *)parser->data)->target, (Slice){bytes, length});
    return 0;
}

/* http-parser may deliver a header's name or value in several fragments. */
static int append_header_fragment(HttpRequest *request, bool is_name, Slice bytes) {
    if (is_name != request->is_in_header_name) buffer_append_byte(&request->headers, is_name ? '\n' : ':');
    request->is_in_header_name = is_name;
    buffer_append(&request->headers, bytes);
    return 0;
}

static int on_header_name(http_parser *parser, const char *bytes, size_t length) {
    return append_header_fragment(parser->data, true, (Slice){bytes, length});
}

static int on_header_value(http_parser *parser, const char *bytes, size_t length) {
    return append_header_fragment(parser->data, false, (Slice){bytes, length});
}

static int on_headers_complete(http_parser *parser) {
    ((HttpRequest *)parser->data)->is_complete = true;
    return STOP_PARSING;
}

HttpRequest *http_request_new() {
    HttpRequest *request = g_new0(HttpRequest, 1);
    request->parser.data = request;
    http_parser_init(&request->parser, HTTP_REQUEST);
    return request;
}

void http_request_free(HttpRequest *request) {
    buffer_free(&request->target);
    buffer_free(&request->headers);
    g_free(request);
}

int http_request_parse(HttpRequest *request, Slice *bytes, size_t max_bytes) {
    static const http_parser_settings CALLBACKS = {.on_url = on_target,
                                                   .on_header_field = on_header_name,
                                                   .on_header_value = on_header_value,
                                                   .on_headers_complete = on_headers_complete};
    http_parser *parser = &request->parser;
    size_t length = MIN(bytes->length, max_bytes - MIN(max_bytes, request->parsed_bytes));
    /* http-parser treats a length of 0 as the end of the connection. */
    size_t consumed_bytes = length ? http_parser_execute(parser, &CALLBACKS, bytes->data, length) : 0;
    request->parsed_bytes += consumed_bytes;
    *bytes = slice_skip(*bytes, consumed_bytes);
    if (parser->http_errno) return HTTP_STATUS_BAD_REQUEST;
    if (!request->is_complete) return bytes->length ? HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE : HTTP_INCOMPLETE;
    if (parser->method != HTTP_GET && parser->method != HTTP_HEAD) return HTTP_STATUS_METHOD_NOT_ALLOWED;
    bool has_body = parser->uses_transfer_encoding || (parser->flags & F_CONTENTLENGTH && parser->content_length);
    return has_body ? HTTP_STATUS_BAD_REQUEST : HTTP_STATUS_OK;
}

Slice http_request_get_path(const HttpRequest *request) {
    Slice target = buffer_get_slice(&request->target);
    return slice_pop_token(&target, '?');
}

Slice http_request_get_header(const HttpRequest *request, const char *name) {
    Slice last_value = SLICE("");
    for (Slice rest = buffer_get_slice(&request->headers); rest.length;) {
        Slice value = slice_pop_token(&rest, '\n');
        if (slice_equals_ignore_case(slice_pop_token(&value, ':'), slice_from_string(name)))
            last_value = slice_trim(value);
    }
    return last_value;
}

bool http_request_is_upgrade(const HttpRequest *request) {
    return request->parser.method == HTTP_GET && request->parser.flags & F_CONNECTION_UPGRADE;
}

bool http_request_is_keep_alive(const HttpRequest *request) {
    return request->parser.http_minor > 0 && http_should_keep_alive(&request->parser);
}

void http_write_response(const HttpRequest *request, HttpResponse response, Buffer *out) {
    buffer_printf(out, "HTTP/1.1 %d %s\r\n", response.status, http_status_str(response.status));
    buffer_append(out, response.headers);
    if (response.status != HTTP_STATUS_SWITCHING_PROTOCOLS && response.status != HTTP_STATUS_NOT_MODIFIED)
        buffer_printf(out,
                      "Content-Type: %s; charset=utf-8\r\nContent-Length: %zu\r\nX-Content-Type-Options: nosniff\r\n",
                      response.content_type ? response.content_type : "text/plain", response.body.length);
    if (response.status == HTTP_STATUS_METHOD_NOT_ALLOWED) buffer_append_string(out, "Allow: GET, HEAD\r\n");
    buffer_append_string(out, response.closes_connection ? "Connection: close\r\n\r\n" : "\r\n");
    if (request->parser.method != HTTP_HEAD) buffer_append(out, response.body);
}
