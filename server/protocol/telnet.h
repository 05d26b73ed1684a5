/* The telnet decoder, without a socket: bytes go in, and a queue of lines, keys and GMCP messages comes out. The size
 * of a partial line or subnegotiation is bounded whatever the client sends; the caller bounds the queue by pausing
 * reads.
 *
 * Call telnet_receive, then telnet_pop_item while telnet_get_queued_bytes is nonzero, then telnet_compact_input. */
#pragma once

#include "config/settings.h"
#include "protocol/telnet_state.h"

/* The values are stored in Telnet.input, and so are part of the @restart handoff format. */
typedef enum : uint8_t {
    TELNET_ITEM_LINE = 0,
    TELNET_ITEM_KEY = 1,
    TELNET_ITEM_GMCP = 2,
    TELNET_ITEM_OVERSIZED_LINE = 3,
    TELNET_ITEM_OVERSIZED_GMCP = 4,
} TelnetItemKind;

typedef struct {
    TelnetItemKind kind;
    Slice text; /* the line, key name or GMCP message; empty for an oversized item */
} TelnetItem;

/* Frees the buffers of `telnet`. */
void telnet_free(Telnet *telnet);

/* Decodes `bytes` and queues the items that they complete. Appends negotiation responses to `reply`. `settings`
 * supplies the maximum sizes of a line and of a GMCP message. */
void telnet_receive(Telnet *telnet, Slice bytes, const Settings *settings, Buffer *reply);

/* Returns the size of the complete items that have not been popped. */
static inline size_t telnet_get_queued_bytes(const Telnet *telnet) {
    return telnet->partial_line_offset - telnet->read_offset;
}

/* Removes and returns the oldest item. The queue must not be empty. The item's text is valid until the next call that
 * modifies `telnet`. */
TelnetItem telnet_pop_item(Telnet *telnet);

/* Discards the popped items from the input buffer, if they make up at least half of it. */
void telnet_compact_input(Telnet *telnet);
