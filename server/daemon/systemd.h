/* The sd_notify protocol, which is one datagram. Linking libsystemd for it would add five libraries to the process. */
#pragma once

/* Sends `state`, such as "READY=1", to $NOTIFY_SOCKET if that is set. Logs a warning on failure. */
void systemd_notify(const char *state);
