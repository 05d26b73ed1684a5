/* Telnet option negotiation, and the encoding of everything that the server sends. Each function appends its protocol
 * bytes to `out` or `reply`. */
#pragma once

#include <arpa/telnet.h>

#include "protocol/telnet_state.h"

/* Option codes that <arpa/telnet.h> lacks. */
constexpr uint8_t TELOPT_CHARSET = 42;
constexpr uint8_t TELOPT_MSSP = 70;
constexpr uint8_t TELOPT_MCCP2 = 86;
constexpr uint8_t TELOPT_GMCP = 201;

/* Writes the server's initial requests and offers. Call it once, before any other output. */
void telnet_start_negotiation(Telnet *telnet, Buffer *out);

/* Handles the client's `verb` (WILL, WONT, DO or DONT) for the option code `option`. */
void telnet_handle_negotiation(Telnet *telnet, uint8_t verb, uint8_t option, Buffer *reply);

/* Returns whether Telnet.subnegotiation holds a complete NAWS window size. */
bool telnet_has_window_size(const Telnet *telnet);

/* Handles the NAWS, TTYPE or CHARSET subnegotiation in Telnet.subnegotiation, and ignores any other. */
void telnet_handle_subnegotiation(Telnet *telnet, Buffer *reply);

/* Writes the game's `output`, converting its control codes to telnet commands. Text needs no escaping, because UTF-8
 * never contains the byte 255 (IAC). */
void telnet_encode_output(Telnet *telnet, Slice output, Buffer *out);

/* Writes an MSSP subnegotiation. `variables` has one line for each variable: its name, a tab, and its value. */
void telnet_write_mssp(Buffer *out, Slice variables);

/* Writes the MCCP2 start marker, after which all output must be compressed. The client must have accepted MCCP2. */
void telnet_write_compression_start(Buffer *out);
