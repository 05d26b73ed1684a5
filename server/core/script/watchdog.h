/* Interrupts scripts that use much CPU time in few steps, as when comparing huge strings. The timer counts the CPU
 * time of one thread, so it costs nothing while the server is idle. The driver owns the watchdog, because the core
 * has no clock. */
#pragma once

#include "core/script/vm_state.h"

typedef struct Watchdog Watchdog;

/* Starts a timer that sends SIGVTALRM to the calling thread, which must be the thread that runs `vm`. Aborts the
 * process if the timer cannot be created. */
[[nodiscard]] Watchdog *watchdog_start(Vm *vm);

/* Stops and frees `watchdog`. Call it before vm_free. */
void watchdog_stop(Watchdog *watchdog);
