/* Runs slow work in a child process at low priority, one at a time, while the game continues. A child that runs for
 * over 30 minutes is killed. */
#pragma once

#include <uv.h>

#include "base/buffer.h"

/* `output` is the start of the child's standard output and error, followed by the reason if it was killed or could not
 * be started. It is valid only during the call. */
typedef void SubprocessExitCallback(void *context, bool succeeded, Slice output);

typedef struct {
    uv_process_t process;
    uv_timer_t timeout_timer;
    SubprocessExitCallback *exit_callback; /* nullptr unless a child is running */
    void *context;                         /* passed to `exit_callback` */
    int output_descriptor;                 /* a memory file that collects the child's output */
    bool succeeded;                        /* the child exited with status 0 */
    Buffer error;                          /* why the child was killed or could not be started */
} Subprocess;

/* Initialises `subprocess`, which must not move afterwards. */
void subprocess_init(Subprocess *subprocess, uv_loop_t *loop, void *context);

/* Starts `executable`; no child may be running. `callback` is called later from the loop, even if the child cannot be
 * started. */
void subprocess_start(Subprocess *subprocess, const char *executable, char **arguments,
                      SubprocessExitCallback *callback);

/* Kills and reaps the running child, if any, without calling its callback. */
void subprocess_cancel(Subprocess *subprocess);
