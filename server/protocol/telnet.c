#include "protocol/telnet.h"

#include <assert.h>

#include "core/text/sanitize.h"
#include "protocol/key_decoder.h"
#include "protocol/telnet_options.h"

constexpr int DELETE = 0x7f;

/* Applies to every subnegotiation except GMCP. */
constexpr size_t MAX_SUBNEGOTIATION_BYTES = 256;

/* A line is queued as its text alone. No line contains a NUL, so any other item is queued as a NUL, its kind and its
 * text. */
constexpr size_t ITEM_HEADER_BYTES = 2;

void telnet_free(Telnet *telnet) {
    buffer_free(&telnet->input);
    buffer_free(&telnet->subnegotiation);
}

static bool is_in_character_mode(const Telnet *telnet) {
    return telnet->is_key_mode && !telnet->has_refused_character_mode;
}

/* Inserts an item before the partial line. Each LF in `text` becomes a space, because LF terminates items. */
static void queue_item(Telnet *telnet, TelnetItemKind kind, Slice text) {
    Buffer *input = &telnet->input;
    size_t item_bytes = ITEM_HEADER_BYTES + text.length + 1;
    buffer_reserve(input, item_bytes);
    char *cursor = input->data + telnet->partial_line_offset;
    memmove(cursor + item_bytes, cursor, input->length - telnet->partial_line_offset);
    *cursor++ = '\0';
    *cursor++ = (char)kind;
    for (size_t i = 0; i < text.length; i++) *cursor++ = (char)(text.data[i] == '\n' ? ' ' : text.data[i]);
    *cursor = '\n';
    input->length += item_bytes;
    telnet->partial_line_offset += (uint32_t)item_bytes;
}

static void queue_key(Telnet *telnet, Slice name) {
    if (name.length) queue_item(telnet, TELNET_ITEM_KEY, name);
}

static void append_to_line(Telnet *telnet, Slice text, const Settings *settings) {
    telnet->is_line_too_long |=
        telnet->input.length - telnet->partial_line_offset + text.length > (size_t)settings->max_line_bytes;
    if (!telnet->is_line_too_long) buffer_append(&telnet->input, text);
}

static void erase_line(Telnet *telnet) {
    telnet->input.length = telnet->partial_line_offset;
    telnet->is_line_too_long = false;
}

static void end_line(Telnet *telnet) {
    if (telnet->is_line_too_long) {
        erase_line(telnet);
        queue_item(telnet, TELNET_ITEM_OVERSIZED_LINE, SLICE(""));
        return;
    }
    buffer_append_byte(&telnet->input, '\n');
    telnet->partial_line_offset = (uint32_t)telnet->input.length;
}

static void erase_character(Telnet *telnet) {
    Buffer *input = &telnet->input;
    if (input->length == telnet->partial_line_offset) return;
    const char *end = input->data + input->length,
               *last = g_utf8_find_prev_char(input->data + telnet->partial_line_offset, end);
    /* If the line does not end in valid UTF-8, the client uses a single-byte encoding, so one byte is erased. */
    input->length -= last && g_utf8_validate_len(last, (size_t)(end - last), nullptr) ? (size_t)(end - last) : 1;
}

static void on_text_byte(Telnet *telnet, uint8_t byte, const Settings *settings) {
    if (!byte) return;
    bool completes_line_end = byte == telnet->pending_line_end;
    telnet->pending_line_end = 0;
    if (completes_line_end) return;
    if (byte == '\r' || byte == '\n') telnet->pending_line_end = byte == '\r' ? '\n' : '\r';
    if (is_in_character_mode(telnet))
        queue_key(telnet, key_decoder_feed_byte(&telnet->key_decoder, byte));
    else if (telnet->pending_line_end)
        end_line(telnet);
    else if (byte == '\b' || byte == DELETE)
        erase_character(telnet);
    else
        append_to_line(telnet, (Slice){(const char *)&byte, 1}, settings);
}

static void on_command_byte(Telnet *telnet, uint8_t byte, const Settings *settings) {
    telnet->state = byte == SB                     ? TELNET_IN_SUBNEGOTIATION
                    : byte >= WILL && byte <= DONT ? TELNET_AFTER_VERB
                                                   : TELNET_IN_TEXT;
    telnet->verb = byte;
    if (byte == IAC) on_text_byte(telnet, byte, settings);
    if (byte == EC) erase_character(telnet);
    if (byte == EL || byte == IP) erase_line(telnet);
    if (byte == IP && is_in_character_mode(telnet)) queue_key(telnet, SLICE("escape"));
}

static bool is_in_gmcp_message(const Telnet *telnet) {
    return (uint8_t)*buffer_get_slice(&telnet->subnegotiation).data == TELOPT_GMCP &&
           telnet->enabled_options & TELNET_OPTION_GMCP;
}

/* Drops bytes over the limit. For GMCP, keeps the option code and one byte over the limit, which marks the message
 * as oversized. */
static void append_subnegotiation_byte(Telnet *telnet, uint8_t byte, const Settings *settings) {
    size_t max_bytes = is_in_gmcp_message(telnet) ? (size_t)settings->max_message_bytes + 2 : MAX_SUBNEGOTIATION_BYTES;
    if (telnet->subnegotiation.length < max_bytes) buffer_append_byte(&telnet->subnegotiation, byte);
}

static void end_subnegotiation(Telnet *telnet, const Settings *settings, Buffer *reply) {
    if (!is_in_gmcp_message(telnet))
        telnet_handle_subnegotiation(telnet, reply);
    else if (telnet->subnegotiation.length - 1 > (size_t)settings->max_message_bytes)
        queue_item(telnet, TELNET_ITEM_OVERSIZED_GMCP, SLICE(""));
    else
        queue_item(telnet, TELNET_ITEM_GMCP, slice_skip(buffer_get_slice(&telnet->subnegotiation), 1));
    buffer_free(&telnet->subnegotiation);
    telnet->state = TELNET_IN_TEXT;
}

static void on_subnegotiation_byte(Telnet *telnet, uint8_t byte, const Settings *settings, Buffer *reply) {
    bool is_after_iac = telnet->state == TELNET_IN_SUBNEGOTIATION_AFTER_IAC;
    telnet->state = byte == IAC && !is_after_iac ? TELNET_IN_SUBNEGOTIATION_AFTER_IAC : TELNET_IN_SUBNEGOTIATION;
    /* Some clients do not escape a 255 in their window size. As the last byte, that 255 pairs with the IAC before
     * SE. */
    if (byte == SE && (is_after_iac || telnet_has_window_size(telnet))) {
        end_subnegotiation(telnet, settings, reply);
        return;
    }
    if (is_after_iac && byte != IAC) append_subnegotiation_byte(telnet, IAC, settings);
    if (is_after_iac || byte != IAC) append_subnegotiation_byte(telnet, byte, settings);
}

void telnet_receive(Telnet *telnet, Slice bytes, const Settings *settings, Buffer *reply) {
    while (bytes.length) {
        size_t plain_bytes = telnet->state == TELNET_IN_TEXT && !is_in_character_mode(telnet)
                                 ? sanitize_get_ascii_prefix_length(bytes)
                                 : 0;
        uint8_t byte = (uint8_t)*bytes.data;
        if (plain_bytes) {
            append_to_line(telnet, (Slice){bytes.data, plain_bytes}, settings);
            telnet->pending_line_end = 0;
        } else if (telnet->state == TELNET_IN_TEXT && byte == IAC) {
            telnet->state = TELNET_AFTER_IAC;
        } else if (telnet->state == TELNET_IN_TEXT) {
            on_text_byte(telnet, byte, settings);
        } else if (telnet->state == TELNET_AFTER_IAC) {
            on_command_byte(telnet, byte, settings);
        } else if (telnet->state == TELNET_AFTER_VERB) {
            telnet->state = TELNET_IN_TEXT;
            telnet_handle_negotiation(telnet, telnet->verb, byte, reply);
        } else {
            on_subnegotiation_byte(telnet, byte, settings, reply);
        }
        bytes = slice_skip(bytes, MAX(plain_bytes, 1));
    }
    if (is_in_character_mode(telnet)) queue_key(telnet, key_decoder_flush(&telnet->key_decoder));
}

TelnetItem telnet_pop_item(Telnet *telnet) {
    assert(telnet_get_queued_bytes(telnet));
    Slice queued = {telnet->input.data + telnet->read_offset, telnet_get_queued_bytes(telnet)};
    Slice text = slice_pop_token(&queued, '\n');
    telnet->read_offset += (uint32_t)text.length + 1;
    if (!text.length || *text.data) return (TelnetItem){TELNET_ITEM_LINE, text};
    return (TelnetItem){(TelnetItemKind)text.data[1], slice_skip(text, ITEM_HEADER_BYTES)};
}

void telnet_compact_input(Telnet *telnet) {
    Buffer *input = &telnet->input;
    if (telnet->read_offset < input->length - telnet->read_offset) return;
    input->length -= telnet->read_offset;
    if (input->length) memmove(input->data, input->data + telnet->read_offset, input->length);
    telnet->partial_line_offset -= telnet->read_offset;
    telnet->read_offset = 0;
}
