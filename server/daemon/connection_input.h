/* The receiving side of a connection: the transport handshake, admission, and decoding into the telnet queue. The
 * socket handlers only queue commands; scheduler.c runs them. */
#pragma once

#include "daemon/connection.h"

/* Initialises the connection lists and the epoll set of `server`. Call it before creating any connection. */
void connections_init(Server *server);

/* Starts the transport handshake of a newly accepted `connection`, or its session if it needs no transport. Refuses the
 * connection if its address is over the connection limit. */
void connection_open(Connection *connection, Service service);

/* Releases the memory of the items that have been run, and resumes reading once a full input queue is half empty. */
void connection_compact_input(Connection *connection);
