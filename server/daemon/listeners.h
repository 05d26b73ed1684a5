/* The listening sockets, and the TLS certificate that they offer. Accepts clients, and refuses them when file
 * descriptors run short. */
#pragma once

#include "daemon/server_state.h"

/* Initialises the listeners of `server`, all closed. */
void listeners_init(Server *server);

/* Closes the listeners that are open. They cannot be reopened. */
void listeners_close(Server *server);

/* Loads the certificate that `settings` names, for use by new connections. On failure, returns false with a message in
 * `error`, and keeps the current certificate. */
[[nodiscard]] bool listeners_load_certificate(Server *server, const Settings *settings, Buffer *error);

/* Opens each configured listener that is not open yet. If the telnet port is 0, all of them get ephemeral ports. On
 * failure, returns false with a message in `error`; listeners inherited across @restart are opened regardless. */
[[nodiscard]] bool listeners_open(Server *server, Buffer *error);

/* Appends the machine-readable list of listeners: " telnet=127.0.0.1:4000 web=127.0.0.1:4001". */
void listeners_format_addresses(const Server *server, Buffer *out);

/* Appends instructions for connecting with a browser and with telnet. */
void listeners_format_instructions(const Server *server, Buffer *out);
