/* The Mud Server Status Protocol, by which MUD listing sites query a game. */
#pragma once

#include "daemon/connection.h"

/* Sends the server's MSSP variables to `connection`. */
void mssp_send_status(Connection *connection);
