#include "daemon/server_state.h"

#include <pthread.h>

/* An active idle handle is enough to make the loop poll without blocking. */
static void on_idle(uv_idle_t *) {}

void server_wake(Server *server) { uv_idle_start(&server->idle_handle, on_idle); }

void server_block_signals(int how) {
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(HANDLED_SIGNALS); i++) sigaddset(&signals, HANDLED_SIGNALS[i]);
    pthread_sigmask(how, &signals, nullptr);
}

const char *service_get_name(Service service) {
    static const char *const NAMES[SERVICE_COUNT] = {
        [SERVICE_TELNET] = "telnet", [SERVICE_TLS] = "tls", [SERVICE_WEB] = "web", [SERVICE_METRICS] = "metrics"};
    return NAMES[service];
}
