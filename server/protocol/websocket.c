#include "protocol/websocket.h"

#include <wslay/wslay.h>

struct WebSocket {
    wslay_event_context_ptr context;
    uint64_t max_message_bytes;
    uint64_t message_bytes; /* total payload of the current message's frames so far */
    bool is_in_data_frame;  /* false in a control frame */

    /* These point into the caller's arguments, and are valid only during a call. */
    Slice unread;
    Buffer *stream;
    Buffer *out;
};

static ssize_t on_input_request(wslay_event_context_ptr context, uint8_t *destination, size_t capacity, int,
                                void *data) {
    WebSocket *websocket = data;
    size_t length = MIN(capacity, websocket->unread.length);
    if (!length) {
        wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(destination, websocket->unread.data, length);
    websocket->unread = slice_skip(websocket->unread, length);
    return (ssize_t)length;
}

static ssize_t on_output(wslay_event_context_ptr, const uint8_t *bytes, size_t length, int, void *websocket) {
    buffer_append(((WebSocket *)websocket)->out, (Slice){(const char *)bytes, length});
    return (ssize_t)length;
}

static void on_frame_start(wslay_event_context_ptr context, const struct wslay_event_on_frame_recv_start_arg *frame,
                           void *data) {
    WebSocket *websocket = data;
    websocket->is_in_data_frame = !wslay_is_ctrl_frame(frame->opcode);
    if (!websocket->is_in_data_frame) return;
    if (frame->opcode != WSLAY_CONTINUATION_FRAME) websocket->message_bytes = 0;
    websocket->message_bytes += frame->payload_length;
    if (websocket->message_bytes <= websocket->max_message_bytes) return;
    websocket->is_in_data_frame = false;
    wslay_event_shutdown_read(context);
    wslay_event_queue_close(context, WSLAY_CODE_MESSAGE_TOO_BIG, nullptr, 0);
}

static void on_frame_chunk(wslay_event_context_ptr, const struct wslay_event_on_frame_recv_chunk_arg *chunk,
                           void *data) {
    WebSocket *websocket = data;
    if (websocket->is_in_data_frame)
        buffer_append(websocket->stream, (Slice){(const char *)chunk->data, chunk->data_length});
}

WebSocket *websocket_new(size_t max_message_bytes) {
    static const struct wslay_event_callbacks CALLBACKS = {.recv_callback = on_input_request,
                                                           .send_callback = on_output,
                                                           .on_frame_recv_start_callback = on_frame_start,
                                                           .on_frame_recv_chunk_callback = on_frame_chunk};
    WebSocket *websocket = g_new0(WebSocket, 1);
    websocket->max_message_bytes = max_message_bytes;
    if (wslay_event_context_server_init(&websocket->context, &CALLBACKS, websocket))
        g_error("out of memory for a WebSocket");
    wslay_event_config_set_no_buffering(websocket->context, true);
    return websocket;
}

void websocket_free(WebSocket *websocket) {
    wslay_event_context_free(websocket->context);
    g_free(websocket);
}

static void flush_frames(WebSocket *websocket, Buffer *out) {
    websocket->out = out;
    wslay_event_send(websocket->context);
}

bool websocket_receive(WebSocket *websocket, Slice bytes, Buffer *stream, Buffer *reply) {
    websocket->unread = bytes;
    websocket->stream = stream;
    bool succeeded = !wslay_event_recv(websocket->context);
    flush_frames(websocket, reply);
    return succeeded && wslay_event_want_read(websocket->context);
}

const char *websocket_get_error(const WebSocket *websocket) {
    if (websocket->message_bytes > websocket->max_message_bytes)
        return "a WebSocket message exceeds limits.message_bytes";
    bool has_failed = !wslay_event_want_read(websocket->context) && !wslay_event_get_close_received(websocket->context);
    return has_failed ? "a WebSocket protocol error" : nullptr;
}

void websocket_send(WebSocket *websocket, Slice bytes, Buffer *out) {
    wslay_event_queue_msg(websocket->context, &(struct wslay_event_msg){.opcode = WSLAY_BINARY_FRAME,
                                                                        .msg = (const uint8_t *)bytes.data,
                                                                        .msg_length = bytes.length});
    flush_frames(websocket, out);
}

void websocket_close(WebSocket *websocket, bool is_going_away, Buffer *out) {
    wslay_event_queue_close(websocket->context, is_going_away ? WSLAY_CODE_GOING_AWAY : WSLAY_CODE_NORMAL_CLOSURE,
                            nullptr, 0);
    flush_frames(websocket, out);
}

void websocket_write_accept_key(Slice key, Buffer *out) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(checksum, (const guchar *)key.data, (gssize)key.length);
    g_checksum_update(checksum, (const guchar *)"258EAFA5-E914-47DA-95CA-C5AB0DC85B11", -1);
    guint8 digest[20];
    g_checksum_get_digest(checksum, digest, &(gsize){sizeof digest});
    g_autofree char *encoded = g_base64_encode(digest, sizeof digest);
    buffer_append_string(out, encoded);
}
