#include "daemon/subprocess.h"

#include <assert.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr uint64_t TIMEOUT_MS = 30 * 60 * 1000;
constexpr int NICENESS = 10;
constexpr size_t MAX_OUTPUT_BYTES = 8192;

void subprocess_init(Subprocess *subprocess, uv_loop_t *loop, void *context) {
    *subprocess = (Subprocess){.timeout_timer.data = subprocess, .context = context};
    uv_timer_init(loop, &subprocess->timeout_timer);
}

static void on_process_closed(uv_handle_t *process) {
    Subprocess *subprocess = process->data;
    SubprocessExitCallback *callback = subprocess->exit_callback;
    g_auto(Buffer) output = {};
    ssize_t length =
        pread(subprocess->output_descriptor, buffer_reserve(&output, MAX_OUTPUT_BYTES), MAX_OUTPUT_BYTES, 0);
    output.length = (size_t)MAX(length, 0);
    buffer_append(&output, buffer_get_slice(&subprocess->error));
    buffer_free(&subprocess->error);
    close(subprocess->output_descriptor);
    subprocess->exit_callback = nullptr;
    if (callback) callback(subprocess->context, subprocess->succeeded, slice_trim(buffer_get_slice(&output)));
}

static void on_process_exit(uv_process_t *process, int64_t status, int signal) {
    Subprocess *subprocess = process->data;
    subprocess->succeeded = !status && !signal;
    if (signal) buffer_printf(&subprocess->error, "The process was terminated by a signal: %s.", g_strsignal(signal));
    uv_timer_stop(&subprocess->timeout_timer);
    uv_close((uv_handle_t *)process, on_process_closed);
}

static void on_timeout(uv_timer_t *timer) { uv_process_kill(&((Subprocess *)timer->data)->process, SIGKILL); }

void subprocess_start(Subprocess *subprocess, const char *executable, char **arguments,
                      SubprocessExitCallback *callback) {
    assert(!subprocess->exit_callback);
    subprocess->exit_callback = callback;
    subprocess->succeeded = false;
    subprocess->process.data = subprocess;
    subprocess->output_descriptor = memfd_create("output", MFD_CLOEXEC);
    uv_stdio_container_t streams[] = {{UV_IGNORE},
                                      {UV_INHERIT_FD, .data.fd = subprocess->output_descriptor},
                                      {UV_INHERIT_FD, .data.fd = subprocess->output_descriptor}};
    int status = uv_spawn(subprocess->timeout_timer.loop, &subprocess->process,
                          &(uv_process_options_t){.exit_cb = on_process_exit,
                                                  .file = executable,
                                                  .args = arguments,
                                                  .stdio_count = G_N_ELEMENTS(streams),
                                                  .stdio = streams});
    if (status) {
        buffer_printf(&subprocess->error, "Cannot run %s: %s.", executable, uv_strerror(status));
        uv_close((uv_handle_t *)&subprocess->process, on_process_closed);
        return;
    }
    uv_os_setpriority(subprocess->process.pid, NICENESS);
    uv_timer_start(&subprocess->timeout_timer, on_timeout, TIMEOUT_MS, 0);
}

void subprocess_cancel(Subprocess *subprocess) {
    if (!subprocess->exit_callback) return;
    subprocess->exit_callback = nullptr;
    if (uv_is_closing((uv_handle_t *)&subprocess->process)) return;
    uv_process_kill(&subprocess->process, SIGKILL);
    waitpid(subprocess->process.pid, nullptr, 0);
    uv_close((uv_handle_t *)&subprocess->process, on_process_closed);
}
