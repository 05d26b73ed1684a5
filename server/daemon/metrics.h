/* Reports the server's statistics: /metrics and /health on the metrics port, and @status. */
#pragma once

#include "daemon/server_state.h"

void histogram_add_sample(Histogram *histogram, uint64_t duration_ns);
void metrics_count_script_error(Server *server);

/* Implements HttpContext.write_metrics, in the Prometheus text format. `context` is the Server. */
void metrics_write_prometheus(const void *context, Buffer *out);

/* Implements HttpContext.get_health_error. `context` is the Server. */
const char *metrics_get_health_error(const void *context);

/* Appends the text of @status. */
void metrics_format_status(const Server *server, Buffer *out);
