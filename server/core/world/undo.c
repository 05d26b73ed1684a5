#include "core/world/undo.h"

#include <assert.h>

static void release_values(const UndoEntry *entry) {
    value_release(entry->key);
    value_release(entry->old_value);
}

void undo_entry_commit(const UndoEntry *entry) {
    if (entry->commit) entry->commit(entry);
    release_values(entry);
}

void undo_log_commit_all(UndoLog *log) {
    assert(!log->open_savepoint_count);
    array_each (entry, &log->entries) undo_entry_commit(entry);
    log->entries.count = 0;
}

void undo_log_roll_back(UndoLog *log, Savepoint savepoint) {
    assert(log->open_savepoint_count > 0 && savepoint <= log->entries.count);
    while (log->entries.count > savepoint) {
        const UndoEntry *entry = &array_pop(&log->entries);
        entry->revert(entry);
        release_values(entry);
    }
    undo_log_release_savepoint(log);
}
