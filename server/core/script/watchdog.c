#include "core/script/watchdog.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "core/script/budget.h"

constexpr int PERIOD_MS = 4;
constexpr int MAX_OVERRUN_COUNT = 2;

struct Watchdog {
    timer_t timer;
};

/* Timer overruns count only up to MAX_OVERRUN_COUNT, so that one long stall of the machine does not fail a script. */
static void on_tick(int, siginfo_t *info, void *) {
    if (info->si_code == SI_TIMER)
        budget_charge_cpu_time(info->si_value.sival_ptr, PERIOD_MS * (1 + MIN(info->si_overrun, MAX_OVERRUN_COUNT)));
}

Watchdog *watchdog_start(Vm *vm) {
    Watchdog *watchdog = g_new(Watchdog, 1);
    struct sigaction action = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM, .sigev_value.sival_ptr = vm};
    event._sigev_un._tid = gettid();
    struct timespec period = {.tv_nsec = PERIOD_MS * 1000000L};
    if (sigaction(SIGVTALRM, &action, nullptr) || timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &watchdog->timer) ||
        timer_settime(watchdog->timer, 0, &(struct itimerspec){period, period}, nullptr))
        g_error("cannot start the script watchdog: %s", g_strerror(errno));
    return watchdog;
}

void watchdog_stop(Watchdog *watchdog) {
    timer_delete(watchdog->timer);
    g_free(watchdog);
}
