#include "daemon/password_jobs.h"

#include <sodium.h>
#include <sys/resource.h>
#include <unistd.h>

#include "daemon/clock.h"
#include "engine/event_dispatch.h"
#include "game/session/session.h"

/* Runs on a worker thread, and so must not access the connection. */
static void run_password_job(uv_work_t *request) {
    constexpr int NICENESS = 10;
    PasswordJob *job = request->data;
    /* The workers may occupy every core, and the loop's thread must take priority over them. */
    if (!job->uses_min_cost) setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
    job->succeeded = job->is_new_password ? password_compute_hash(job->password, job->uses_min_cost, job->hash)
                                          : password_verify(job->password, job->hash);
}

static void on_password_job_done(uv_work_t *request, int) {
    PasswordJob *job = request->data;
    Connection *connection = job->connection;
    if (connection) connection->password_job = nullptr;
    if (connection && connection->session) {
        game_advance_time(connection->server->game, clock_get_unix_time_ms());
        game_handle_password_result(connection->server->game, connection->session, job->succeeded, job->hash);
        if (session_is_playing(connection->session)) connection_cancel_timeout(connection);
        connection_enqueue(connection);
    }
    sodium_memzero(job->password, strlen(job->password));
    g_free(job->password);
    g_free(job);
}

void password_job_start(Server *server, Connection *connection, const char *password, const char *hash) {
    PasswordJob *job = g_new(PasswordJob, 1);
    *job = (PasswordJob){.work.data = job,
                         .connection = connection,
                         .password = g_strdup(password),
                         .is_new_password = !hash,
                         .uses_min_cost = server->settings->uses_min_password_cost};
    if (hash) g_strlcpy(job->hash, hash, sizeof job->hash);
    job->connection->password_job = job;
    uv_queue_work(&server->loop, &job->work, run_password_job, on_password_job_done);
}
