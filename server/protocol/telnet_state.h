/* The telnet state of one connection, shared by the decoder (telnet.h) and option negotiation (telnet_options.h).
 * A zeroed Telnet is valid. Apart from its two buffers it is plain data, which lets @restart pass it to the next
 * process: the enumerators' values are part of that handoff format. */
#pragma once

#include "core/text/terminal.h"
#include "protocol/key_decoder.h"

/* The options that the server can enable on its own side, as bits of an option set. */
typedef enum : uint8_t {
    TELNET_OPTION_ECHO = 1 << 0,
    TELNET_OPTION_SGA = 1 << 1,
    TELNET_OPTION_EOR = 1 << 2,
    TELNET_OPTION_CHARSET = 1 << 3,
    TELNET_OPTION_MSSP = 1 << 4,
    TELNET_OPTION_MCCP2 = 1 << 5,
    TELNET_OPTION_GMCP = 1 << 6,
} TelnetOption;

typedef enum : uint8_t {
    TELNET_IN_TEXT = 0,
    TELNET_AFTER_IAC = 1,
    TELNET_AFTER_VERB = 2, /* after WILL, WONT, DO or DONT; the option code is next */
    TELNET_IN_SUBNEGOTIATION = 3,
    TELNET_IN_SUBNEGOTIATION_AFTER_IAC = 4,
} TelnetParserState;

typedef struct {
    Buffer input;                     /* complete items, each terminated by LF, followed by the partial line */
    Buffer subnegotiation;            /* the subnegotiation being received, from its option code on; otherwise empty */
    uint32_t read_offset;             /* offset in `input` of the next item to return */
    uint32_t partial_line_offset;     /* offset in `input` of the partial line */
    uint16_t last_terminal_type_hash; /* hash of the terminal type that the client sent last */
    Terminal terminal;                /* the capabilities that the client has reported */
    KeyDecoder key_decoder;           /* used in key mode */
    TelnetParserState state;
    uint8_t terminal_type_request_count; /* TTYPE requests sent */
    uint8_t verb;                        /* the command byte that followed the last IAC */
    uint8_t pending_line_end;            /* the byte that would complete a CR LF or LF CR pair, or 0 */
    uint8_t offered_options;             /* TelnetOption bits for which the server has sent WILL */
    uint8_t enabled_options;             /* the offered options that the client has accepted with DO */
    bool is_line_too_long;               /* the partial line has exceeded the length limit, and is being discarded */
    bool is_input_hidden;                /* the game has turned local echo off, for a password */
    bool is_key_mode;                    /* the game has requested single keys instead of lines */
    bool has_used_key_mode;              /* key mode has been requested at least once */
    bool has_offered_charset;            /* the client has sent WILL CHARSET */
    bool has_refused_character_mode;     /* the client has refused character mode with DONT SGA */
    bool is_mssp_requested;              /* the client has sent DO MSSP; the caller responds, and clears this */
} Telnet;
