/* Passes listeners and connections to the next process across @restart, in a memory file. The file holds lines of
 * JSON: one for the listeners, then one for each connection, so that neither process holds them all as JSON at once.
 * Fields are read by name, and a missing field is zero. Byte strings are base64.
 *
 * The old process calls handoff_write and handoff_set_inheritable. The new one calls handoff_load, then
 * handoff_get_listener, then handoff_resume_connections. */
#pragma once

#include "daemon/connection.h"

/* The environment variable that holds the descriptor of the handoff file. */
#define HANDOFF_ENVIRONMENT_VARIABLE "BELFRY_HANDOVER"

/* Returns whether `connection` survives a restart: it must be plain telnet, compressed or not, with a session. */
bool handoff_can_transfer(const Connection *connection);

/* Writes the handoff file. Returns its descriptor, which the caller owns, or -1 with errno set. */
[[nodiscard]] int handoff_write(Server *server);

/* Sets whether the listeners and the transferable connections stay open across exec. */
void handoff_set_inheritable(Server *server, bool is_inheritable);

/* Maps the handoff file. Returns true if @restart started this process; the game must then boot as resuming. */
[[nodiscard]] bool handoff_load(Server *server);

/* Returns the descriptor of the inherited listener for the service called `name`, or 0 if there is none. */
int handoff_get_listener(const Server *server, const char *name);

/* Recreates the inherited connections and their sessions, and unmaps the file. Does nothing without a handoff file. */
void handoff_resume_connections(Server *server);
