/* The thread that commits change sets, so that the event loop never waits for the disk. It has exclusive use of the
 * Store until store_writer_stop returns, and compacts the change log while it is idle. */
#pragma once

#include <uv.h>

#include "storage/store.h"

typedef struct StoreWriter StoreWriter;

/* Called on the event loop after each commit, with `error` set to nullptr. If a commit or a compaction step fails,
 * `error` is the message, and the writer does no more work. */
typedef void CommitCallback(void *context, const char *error);

/* Starts the thread. `store` must have been loaded. Aborts the process if the thread cannot be created. */
[[nodiscard]] StoreWriter *store_writer_start(uv_loop_t *loop, Store *store, CommitCallback *on_commit, void *context);

/* Starts a commit of `changes`, which must not be empty. Until the callback runs, the bytes must not change and
 * nothing else may be submitted. */
void store_writer_submit(StoreWriter *writer, Slice changes);

/* Joins the thread. `writer` is freed when the event loop next runs. */
void store_writer_stop(StoreWriter *writer);
