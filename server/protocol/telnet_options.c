#include "protocol/telnet_options.h"

#include <stdlib.h>

#include "core/text/control_codes.h"
#include "core/text/terminal.h"

constexpr size_t NAWS_BYTES = 5;      /* the option code, then a 16-bit width and height */
constexpr int MIN_WIDTH_COLUMNS = 20; /* a narrower window is treated as of unknown width */
constexpr int MAX_TERMINAL_TYPE_REQUEST_COUNT = 5;

enum CharsetCommand : uint8_t { CHARSET_REQUEST = 1, CHARSET_ACCEPTED = 2, CHARSET_REJECTED = 3 };
enum MsspMarker : uint8_t { MSSP_VARIABLE = 1, MSSP_VALUE = 2 };

/* Capability bits of the Mud Terminal Type Standard. */
enum MttsFlag : uint16_t { MTTS_ANSI = 1, MTTS_256_COLOURS = 8, MTTS_SCREEN_READER = 64, MTTS_TRUE_COLOUR = 256 };

/* Element i is the code of the TelnetOption whose bit is 1 << i. */
static const uint8_t OPTION_CODES[] = {TELOPT_ECHO, TELOPT_SGA,   TELOPT_EOR, TELOPT_CHARSET,
                                       TELOPT_MSSP, TELOPT_MCCP2, TELOPT_GMCP};
static_assert(TELNET_OPTION_GMCP == 1 << (sizeof OPTION_CODES - 1));

/* Enabled together, these options put a terminal in character mode. */
constexpr int CHARACTER_MODE_OPTIONS = TELNET_OPTION_ECHO | TELNET_OPTION_SGA;

/* Returns the TelnetOption for `code`, or 0 if the server does not support that option. */
static int get_option_bit(uint8_t code) {
    const uint8_t *found = memchr(OPTION_CODES, code, sizeof OPTION_CODES);
    return found ? 1 << (found - OPTION_CODES) : 0;
}

static void write_command(Buffer *out, int code) {
    buffer_append_byte(out, IAC);
    buffer_append_byte(out, code);
}

static void write_option_command(Buffer *out, int verb, int option) {
    write_command(out, verb);
    buffer_append_byte(out, option);
}

static void write_subnegotiation(Buffer *out, int option, int subcommand, const char *text) {
    write_option_command(out, SB, option);
    buffer_append_byte(out, subcommand);
    buffer_append_string(out, text);
    write_command(out, SE);
}

/* Sends WILL or WONT if that changes the offer. Does not wait for a response, because some clients never acknowledge
 * WONT. */
static void set_option_offered(Telnet *telnet, uint8_t code, bool is_enabled, Buffer *out) {
    int bit = get_option_bit(code);
    if (is_enabled == (bool)(telnet->offered_options & bit)) return;
    telnet->offered_options ^= bit;
    telnet->enabled_options &= telnet->offered_options;
    write_option_command(out, is_enabled ? WILL : WONT, code);
}

void telnet_start_negotiation(Telnet *telnet, Buffer *out) {
    write_option_command(out, DO, TELOPT_NAWS);
    write_option_command(out, DO, TELOPT_TTYPE);
    for (size_t i = 0; i < sizeof OPTION_CODES; i++)
        set_option_offered(telnet, OPTION_CODES[i], !(get_option_bit(OPTION_CODES[i]) & CHARACTER_MODE_OPTIONS), out);
}

/* Sets application keypad mode, in which a terminal distinguishes keypad digits from the other digits. */
static void set_keypad_mode(const Telnet *telnet, bool is_enabled, Buffer *out) {
    if (telnet->enabled_options & TELNET_OPTION_SGA && telnet->terminal.colour_depth)
        buffer_append_string(out, is_enabled ? "\33=" : "\33>");
}

static void on_do(Telnet *telnet, uint8_t code, Buffer *reply) {
    int bit = get_option_bit(code);
    /* After key mode has been used, a DO for a character-mode option may be a late response to a withdrawn offer. */
    int needs_offer_mask = telnet->has_used_key_mode ? CHARACTER_MODE_OPTIONS : TELNET_OPTION_ECHO;
    if (!(bit & (telnet->offered_options | ~needs_offer_mask))) {
        write_option_command(reply, WONT, code); /* also answers each TIMING-MARK, which Ctrl-C depends on */
        return;
    }
    if (bit == TELNET_OPTION_SGA) telnet->has_refused_character_mode = false;
    if (telnet->enabled_options & bit) return;
    set_option_offered(telnet, code, true, reply);
    telnet->enabled_options |= bit;
    if (bit == TELNET_OPTION_CHARSET) write_subnegotiation(reply, code, CHARSET_REQUEST, ";UTF-8");
    if (bit == TELNET_OPTION_MSSP) telnet->is_mssp_requested = true;
    if (bit == TELNET_OPTION_SGA && telnet->is_key_mode) set_keypad_mode(telnet, true, reply);
}

/* Acknowledges only a change of state, which prevents negotiation loops. A DONT for a character-mode option may be a
 * late response, so it does not withdraw the offer. */
static void on_dont(Telnet *telnet, uint8_t code, Buffer *reply) {
    int bit = get_option_bit(code) & ~CHARACTER_MODE_OPTIONS;
    if (telnet->enabled_options & bit) set_option_offered(telnet, code, false, reply);
    telnet->offered_options &= ~bit;
    telnet->has_refused_character_mode |= code == TELOPT_SGA;
}

static void request_terminal_type(Telnet *telnet, Buffer *reply) {
    telnet->terminal_type_request_count++;
    write_subnegotiation(reply, TELOPT_TTYPE, TELQUAL_SEND, "");
}

static void on_will(Telnet *telnet, uint8_t code, Buffer *reply) {
    if (code == TELOPT_TTYPE) {
        if (!telnet->terminal_type_request_count) request_terminal_type(telnet, reply);
    } else if (code == TELOPT_CHARSET) {
        if (!telnet->has_offered_charset) write_option_command(reply, DO, code);
        telnet->has_offered_charset = true;
    } else if (code != TELOPT_NAWS) {
        write_option_command(reply, DONT, code);
    }
}

void telnet_handle_negotiation(Telnet *telnet, uint8_t verb, uint8_t option, Buffer *reply) {
    if (verb == DO) on_do(telnet, option, reply);
    if (verb == DONT) on_dont(telnet, option, reply);
    if (verb == WILL) on_will(telnet, option, reply);
}

bool telnet_has_window_size(const Telnet *telnet) {
    return telnet->subnegotiation.length == NAWS_BYTES && *telnet->subnegotiation.data == TELOPT_NAWS;
}

static ColourDepth get_colour_depth_from_name(const char *name) {
    static const char *const MONOCHROME_PREFIXES[] = {"dumb", "unknown", "network", "vt52"};
    for (size_t i = 0; i < G_N_ELEMENTS(MONOCHROME_PREFIXES); i++)
        if (g_str_has_prefix(name, MONOCHROME_PREFIXES[i])) return COLOUR_NONE;
    if (strstr(name, "truecolor") || g_str_has_suffix(name, "-direct")) return COLOUR_TRUE;
    return strstr(name, "256color") ? COLOUR_256 : COLOUR_16;
}

static ColourDepth get_colour_depth_from_mtts(unsigned long bits) {
    if (bits & MTTS_TRUE_COLOUR) return COLOUR_TRUE;
    return bits & MTTS_256_COLOURS ? COLOUR_256 : bits & MTTS_ANSI ? COLOUR_16 : COLOUR_NONE;
}

/* Handles one TTYPE response. An MTTS client sends its own name, then its terminal's, then "MTTS" and a number.
 * Other clients repeat a name to end the list. */
static void handle_terminal_type(Telnet *telnet, Slice type, Buffer *reply) {
    g_autofree char *name = g_ascii_strdown(type.data, (gssize)type.length);
    Terminal *terminal = &telnet->terminal;
    if (g_str_has_prefix(name, "mtts ")) {
        unsigned long bits = strtoul(name + strlen("mtts "), nullptr, 10);
        terminal->colour_depth = get_colour_depth_from_mtts(bits);
        terminal->uses_screen_reader = bits & MTTS_SCREEN_READER;
        return;
    }
    terminal->colour_depth = MAX(terminal->colour_depth, get_colour_depth_from_name(name));
    /* Windows telnet starts with ANSI, and switches to each less capable terminal type that it is asked to name
     * next. */
    uint16_t name_hash = (uint16_t)g_str_hash(name);
    bool is_final = name_hash == telnet->last_terminal_type_hash ||
                    (telnet->terminal_type_request_count == 1 && g_str_equal(name, "ansi"));
    telnet->last_terminal_type_hash = name_hash;
    if (!is_final && telnet->terminal_type_request_count &&
        telnet->terminal_type_request_count < MAX_TERMINAL_TYPE_REQUEST_COUNT)
        request_terminal_type(telnet, reply);
}

/* Accepts UTF-8 if `list` has it, and rejects the request otherwise. The first byte of `list` is its separator. */
static void handle_charset_request(Slice list, Buffer *reply) {
    bool has_utf8 = false;
    for (Slice rest = list; rest.length && !has_utf8;)
        has_utf8 = slice_equals_ignore_case(slice_pop_token(&rest, *list.data), SLICE("UTF-8"));
    write_subnegotiation(reply, TELOPT_CHARSET, has_utf8 ? CHARSET_ACCEPTED : CHARSET_REJECTED,
                         has_utf8 ? "UTF-8" : "");
}

void telnet_handle_subnegotiation(Telnet *telnet, Buffer *reply) {
    if (telnet->subnegotiation.length < 2) return;
    const uint8_t *payload = (const uint8_t *)telnet->subnegotiation.data;
    Slice text = slice_skip(buffer_get_slice(&telnet->subnegotiation), 2);
    if (telnet_has_window_size(telnet)) {
        int width = payload[1] << 8 | payload[2];
        telnet->terminal.width = (uint16_t)(width < MIN_WIDTH_COLUMNS ? 0 : width);
        telnet->terminal.height = (uint16_t)(payload[3] << 8 | payload[4]);
    } else if (payload[0] == TELOPT_TTYPE && payload[1] == TELQUAL_IS && text.length) {
        handle_terminal_type(telnet, text, reply);
    } else if (payload[0] == TELOPT_CHARSET && payload[1] == CHARSET_REQUEST) {
        handle_charset_request(text, reply);
    }
}

static void set_key_mode(Telnet *telnet, bool is_enabled, Buffer *out) {
    if (is_enabled != telnet->is_key_mode) set_keypad_mode(telnet, is_enabled, out);
    telnet->is_key_mode = is_enabled;
    telnet->has_used_key_mode |= is_enabled;
    telnet->key_decoder.length = 0;
    set_option_offered(telnet, TELOPT_SGA, is_enabled, out);
}

static void write_control_code(Telnet *telnet, uint8_t control_code, Buffer *out) {
    if (control_code == CONTROL_CODE_PROMPT && telnet->enabled_options & TELNET_OPTION_EOR)
        write_command(out, EOR);
    else if (control_code == CONTROL_CODE_PROMPT && !(telnet->enabled_options & TELNET_OPTION_SGA))
        write_command(out, GA);
    if (control_code == CONTROL_CODE_HIDE_INPUT || control_code == CONTROL_CODE_SHOW_INPUT)
        telnet->is_input_hidden = control_code == CONTROL_CODE_HIDE_INPUT;
    if (control_code == CONTROL_CODE_KEY_MODE_ON || control_code == CONTROL_CODE_KEY_MODE_OFF)
        set_key_mode(telnet, control_code == CONTROL_CODE_KEY_MODE_ON, out);
    /* A client turns local echo off when the server offers to echo, and the server then echoes nothing. */
    set_option_offered(telnet, TELOPT_ECHO, telnet->is_input_hidden || telnet->is_key_mode, out);
}

static void write_gmcp_message(const Telnet *telnet, Slice message, Buffer *out) {
    if (!(telnet->enabled_options & TELNET_OPTION_GMCP)) return;
    write_option_command(out, SB, TELOPT_GMCP);
    buffer_append(out, message);
    write_command(out, SE);
}

void telnet_encode_output(Telnet *telnet, Slice output, Buffer *out) {
    while (output.length) {
        size_t text_bytes = 0;
        while (text_bytes < output.length && (uint8_t)output.data[text_bytes] < CONTROL_CODE_PROMPT) text_bytes++;
        buffer_append(out, (Slice){output.data, text_bytes});
        if (text_bytes == output.length) return;
        uint8_t control_code = (uint8_t)output.data[text_bytes];
        output = slice_skip(output, text_bytes + 1);
        if (control_code == CONTROL_CODE_GMCP_DELIMITER)
            write_gmcp_message(telnet, slice_pop_token(&output, (char)CONTROL_CODE_GMCP_DELIMITER), out);
        else
            write_control_code(telnet, control_code, out);
    }
}

void telnet_write_mssp(Buffer *out, Slice variables) {
    write_option_command(out, SB, TELOPT_MSSP);
    while (variables.length) {
        Slice value = slice_pop_token(&variables, '\n');
        buffer_append_byte(out, MSSP_VARIABLE);
        buffer_append(out, slice_pop_token(&value, '\t'));
        buffer_append_byte(out, MSSP_VALUE);
        terminal_format_text(out, value, (Terminal){});
    }
    write_command(out, SE);
}

void telnet_write_compression_start(Buffer *out) {
    write_option_command(out, SB, TELOPT_MCCP2);
    write_command(out, SE);
}
