#include "storage/store_writer.h"

#include <assert.h>
#include <malloc.h>

/* Idle compaction runs at startup, and after this long without a commit. */
constexpr uint64_t IDLE_TIMEOUT_NS = 5000000000;

struct StoreWriter {
    uv_async_t completion_signal; /* wakes the event loop after a commit or a failure */
    uv_thread_t thread;
    Store *store;
    CommitCallback *on_commit;
    void *context;
    Buffer error;            /* only the writer thread uses it until `has_failed` is set */
    bool is_idle_compacting; /* only the writer thread uses it */

    uv_mutex_t mutex;         /* protects the fields below */
    uv_cond_t work_available; /* signalled when `changes` or `is_stopping` is set */
    Slice changes;            /* submitted, and not yet taken by the thread; otherwise empty */
    bool has_committed;       /* a commit has finished, and `on_commit` has not been called for it */
    bool has_failed;
    bool is_stopping;
};

static void begin_idle_compaction(StoreWriter *writer) {
    writer->is_idle_compacting = true;
    store_begin_compaction(writer->store);
}

/* Starts the next pass if the writer is still idle and a backlog remains. When the last pass ends, returns the freed
 * memory to the operating system. */
static void continue_idle_compaction(StoreWriter *writer, bool is_idle) {
    if (is_idle) store_begin_compaction(writer->store);
    writer->is_idle_compacting = store_is_compacting(writer->store);
    if (!writer->is_idle_compacting) malloc_trim(0);
}

/* Waits for a change set or a compaction step to run. The caller holds the mutex. Returns false if the thread must
 * stop. */
static bool wait_for_work(StoreWriter *writer) {
    while (!writer->changes.length && !writer->is_stopping && !store_is_compacting(writer->store)) {
        if (!store_has_backlog(writer->store))
            uv_cond_wait(&writer->work_available, &writer->mutex);
        else if (uv_cond_timedwait(&writer->work_available, &writer->mutex, IDLE_TIMEOUT_NS) == UV_ETIMEDOUT)
            begin_idle_compaction(writer);
    }
    return !writer->is_stopping;
}

static void run_writer_thread(void *data) {
    StoreWriter *writer = data;
    begin_idle_compaction(writer);
    uv_mutex_lock(&writer->mutex);
    while (!writer->has_failed && wait_for_work(writer)) {
        Slice changes = writer->changes;
        writer->changes.length = 0;
        uv_mutex_unlock(&writer->mutex);
        bool has_committed = store_commit(writer->store, changes, &writer->error);
        if (writer->is_idle_compacting || !store_has_backlog(writer->store))
            continue_idle_compaction(writer, !changes.length);
        uv_mutex_lock(&writer->mutex);
        writer->has_failed = !has_committed;
        if (has_committed && !changes.length) continue;
        writer->has_committed = has_committed;
        /* Signal without holding the mutex, which the event loop locks as soon as it wakes. */
        uv_mutex_unlock(&writer->mutex);
        uv_async_send(&writer->completion_signal);
        uv_mutex_lock(&writer->mutex);
    }
    uv_mutex_unlock(&writer->mutex);
}

static void on_completion(uv_async_t *handle) {
    StoreWriter *writer = handle->data;
    uv_mutex_lock(&writer->mutex);
    bool has_committed = writer->has_committed, has_failed = writer->has_failed;
    writer->has_committed = false;
    uv_mutex_unlock(&writer->mutex);
    if (has_committed || has_failed)
        writer->on_commit(writer->context, has_failed ? buffer_get_string(&writer->error) : nullptr);
}

StoreWriter *store_writer_start(uv_loop_t *loop, Store *store, CommitCallback *on_commit, void *context) {
    StoreWriter *writer = g_new(StoreWriter, 1);
    *writer = (StoreWriter){.store = store, .on_commit = on_commit, .context = context};
    if (uv_async_init(loop, &writer->completion_signal, on_completion) || uv_mutex_init(&writer->mutex) ||
        uv_cond_init(&writer->work_available) || uv_thread_create(&writer->thread, run_writer_thread, writer))
        g_error("cannot start the thread that writes to the database");
    writer->completion_signal.data = writer;
    return writer;
}

void store_writer_submit(StoreWriter *writer, Slice changes) {
    assert(changes.length);
    uv_mutex_lock(&writer->mutex);
    assert(!writer->changes.length && !writer->has_committed);
    writer->changes = changes;
    uv_mutex_unlock(&writer->mutex);
    uv_cond_signal(&writer->work_available);
}

static void on_closed(uv_handle_t *handle) {
    StoreWriter *writer = handle->data;
    uv_cond_destroy(&writer->work_available);
    uv_mutex_destroy(&writer->mutex);
    buffer_free(&writer->error);
    g_free(writer);
}

void store_writer_stop(StoreWriter *writer) {
    uv_mutex_lock(&writer->mutex);
    writer->is_stopping = true;
    uv_mutex_unlock(&writer->mutex);
    uv_cond_signal(&writer->work_available);
    uv_thread_join(&writer->thread);
    uv_close((uv_handle_t *)&writer->completion_signal, on_closed);
}
