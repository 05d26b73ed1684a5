/* Passes a client's bytes through telnet and GMCP into a game, and the game's output back through telnet. The first
 * byte selects the size of each read, and whether the client is in key mode. */
#include <assert.h>

#include "core/text/control_codes.h"
#include "engine/event_dispatch.h"
#include "fuzz.h"
#include "protocol/telnet.h"
#include "protocol/telnet_options.h"

static void pop_items(Game *game, Session *session, Telnet *telnet, const Settings *settings) {
    while (telnet_get_queued_bytes(telnet)) {
        TelnetItem item = telnet_pop_item(telnet);
        assert(item.kind <= TELNET_ITEM_OVERSIZED_GMCP && !memchr(item.text.data, '\n', item.text.length));
        assert(item.text.length <=
               (size_t)(item.kind == TELNET_ITEM_LINE ? settings->max_line_bytes : settings->max_message_bytes));
        if (item.kind == TELNET_ITEM_KEY) assert(g_utf8_validate_len(item.text.data, item.text.length, nullptr));
        if (item.kind == TELNET_ITEM_GMCP) game_handle_gmcp(game, session, item.text);
    }
    telnet_compact_input(telnet);
    assert(telnet->input.length <= 2 * (size_t)settings->max_line_bytes);
    assert(telnet->subnegotiation.length <= (size_t)settings->max_message_bytes + 2);
}

void fuzz_one_input(Slice input) {
    static const Settings LIMITS = {.max_line_bytes = 64, .max_message_bytes = 300};
    static Game *game;
    static Session *session;
    if (!game) {
        game = fuzz_create_game();
        session = fuzz_create_player(game, "Ann");
    }
    if (!input.length) return;
    size_t read_bytes = 1 + (input.data[0] & 0x3f);
    Telnet telnet = {};
    g_auto(Buffer) output = {};
    telnet_start_negotiation(&telnet, &output);
    if (input.data[0] & 0x80)
        telnet_encode_output(&telnet, (Slice){&(char){(char)CONTROL_CODE_KEY_MODE_ON}, 1}, &output);
    for (size_t offset = 1; offset < input.length; offset += read_bytes) {
        telnet_receive(&telnet, (Slice){input.data + offset, MIN(read_bytes, input.length - offset)}, &LIMITS, &output);
        pop_items(game, session, &telnet, &LIMITS);
    }
    /* The size of the replies is bounded by a small multiple of the size of the input. */
    assert(output.length <= 64 + 5 * input.length);
    game_set_terminal(game, session, telnet.terminal);
    telnet_encode_output(&telnet, buffer_get_slice(&session->output), &output);
    game_handle_gmcp(game, session, SLICE("Core.Supports.Set []"));
    fuzz_finish_turn(game);
    telnet_free(&telnet);
}
