/* @restart, which replaces the process and keeps its sockets. The new executable first does a dry run (`--rehearse`)
 * on a copy of the database. Nothing is torn down before the exec, so the game continues if the exec fails. To the
 * database, a restart looks like a crash just after a commit. */
#pragma once

#include "daemon/server_state.h"

/* Appends what a restart cannot change, one line each: the handoff format, and the settings that are read only at
 * start-up. The dry run prints these lines and the running process compares them, so releases must agree on the text.
 */
void restart_format_fixed_settings(const Settings *settings, Buffer *out);

/* Starts the dry run, which sets Server.is_restarting if it passes. No subprocess may be running. */
void restart_begin(Server *server);

/* Executes the new process. All changes must be committed, all output delivered, and the writer stopped. Returns only
 * on failure, after reporting it. */
void restart_execute(Server *server);
