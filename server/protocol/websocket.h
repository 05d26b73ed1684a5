/* Server-side WebSocket without a socket, using wslay. Message boundaries are ignored: the payloads form one byte
 * stream. */
#pragma once

#include "base/buffer.h"

typedef struct WebSocket WebSocket;

/* Creates the state for a connection whose HTTP upgrade is done. A message over `max_message_bytes` closes the
 * connection. */
[[nodiscard]] WebSocket *websocket_new(size_t max_message_bytes);
void websocket_free(WebSocket *websocket);

/* Decodes `bytes`. Appends their payload to `stream`, and pong and close frames to `reply`. Returns false once the
 * connection is closed. */
[[nodiscard]] bool websocket_receive(WebSocket *websocket, Slice bytes, Buffer *stream, Buffer *reply);

/* Returns a static description of the error with which the server closed `websocket`, or nullptr if there was none. */
const char *websocket_get_error(const WebSocket *websocket);

/* Appends `bytes` to `out` as one binary message. */
void websocket_send(WebSocket *websocket, Slice bytes, Buffer *out);

/* Appends a close frame to `out`. `is_going_away` selects status 1001 instead of 1000, which tells the browser client
 * that the server is stopping and that it may reconnect. */
void websocket_close(WebSocket *websocket, bool is_going_away, Buffer *out);

/* Appends to `out` the Sec-WebSocket-Accept value for the Sec-WebSocket-Key value `key`. */
void websocket_write_accept_key(Slice key, Buffer *out);
