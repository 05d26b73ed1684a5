/* Passes a client's bytes through the web port's layers: PROXY, HTTP and WebSocket. The first byte selects the size
 * of each read, whether the peer is a proxy, and whether a WebSocket handshake precedes the bytes. */
#include <assert.h>

#include "fuzz.h"
#include "protocol/transport.h"

/* The fields of the first byte. */
constexpr int READ_SIZE_MASK = 0x3f;
constexpr int PROXIED_FLAG = 0x40;
constexpr int HANDSHAKE_FLAG = 0x80;

static const char HANDSHAKE[] =
    "GET /socket HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

void fuzz_one_input(Slice input) {
    if (!input.length) return;
    uint8_t mode = (uint8_t)input.data[0];
    const Settings settings = {.proxy_addresses =
                                   (mode & (PROXIED_FLAG | HANDSHAKE_FLAG)) == PROXIED_FLAG ? "192.0.2.1" : "",
                               .web_proxies = "192.0.2.1",
                               .web_hosts = "game.example",
                               .web_origins = "https://other.example",
                               .max_message_bytes = 300,
                               .max_header_bytes = 600};
    const HttpContext context = {.settings = &settings};
    Transport *transport = transport_new(&context, SERVICE_WEB, "192.0.2.1");
    g_auto(Buffer) stream = {}, output = {};
    TransportState state = TRANSPORT_HANDSHAKING;
    if (mode & HANDSHAKE_FLAG) state = transport_receive(transport, slice_from_string(HANDSHAKE), &stream, &output);
    assert(state == (mode & HANDSHAKE_FLAG ? TRANSPORT_OPEN : TRANSPORT_HANDSHAKING));
    size_t read_bytes = 1 + (mode & READ_SIZE_MASK) * (size_t)(mode & READ_SIZE_MASK);
    for (size_t offset = 1; offset < input.length && state != TRANSPORT_CLOSED; offset += read_bytes) {
        Slice bytes = {input.data + offset, MIN(read_bytes, input.length - offset)};
        output.length = 0;
        state = transport_receive(transport, bytes, &stream, &output);
        if (state == TRANSPORT_HANDSHAKING)
            assert(!stream.length &&
                   (!output.length || slice_starts_with(buffer_get_slice(&output), SLICE("HTTP/1.1 "))));
        if (state != TRANSPORT_OPEN) continue;
        assert(g_hostname_is_ip_address(transport_get_client_address(transport)));
        transport_send(transport, bytes, &output);
    }
    assert(stream.length <= input.length);
    transport_close(transport, false, &output);
    transport_free(transport);
}
