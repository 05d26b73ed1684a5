/* Hashes and verifies passwords on libuv's thread pool, so that a login never blocks the game. */
#pragma once

#include "daemon/connection.h"

/* Implements DriverCallbacks.check_password for `connection`. Verifies `password` against `hash`, or computes a hash
 * if `hash` is nullptr. Copies both strings. The result reaches the game as an event, unless the connection closes
 * first. */
void password_job_start(Server *server, Connection *connection, const char *password, const char *hash);
