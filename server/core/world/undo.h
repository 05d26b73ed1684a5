/* The undo log. Every change to game state while a savepoint is open records an entry that can revert it. Savepoints
 * nest, and each ends with either undo_log_release_savepoint or undo_log_roll_back, innermost first. Ending the
 * outermost savepoint commits the remaining entries and empties the log. */
#pragma once

#include <assert.h>

#include "core/world/value.h"

typedef struct UndoEntry UndoEntry;

/* Exactly one of the two callbacks runs. The other fields are their arguments. */
struct UndoEntry {
    void (*revert)(const UndoEntry *entry); /* runs if the change is rolled back */
    void (*commit)(const UndoEntry *entry); /* runs if the change becomes final; may be nullptr */
    void *owner;                            /* the structure that the change was made through, such as the World */
    void *subject;                          /* the changed item, such as an Object */
    int64_t number;
    Value key;       /* the log owns one reference */
    Value old_value; /* the log owns one reference */
};

typedef struct {
    Array(UndoEntry) entries; /* oldest first */
    int open_savepoint_count;
} UndoLog;

/* The length of the log when the savepoint was opened. */
typedef uint32_t Savepoint;

/* Runs the commit callback of `entry` and releases its values. This is the slow path of undo_log_record. */
void undo_entry_commit(const UndoEntry *entry);

/* Commits and removes all entries. This is the slow path of undo_log_release_savepoint. */
void undo_log_commit_all(UndoLog *log);

/* Reverts the changes since `savepoint`, newest first, and ends that savepoint, which must be the innermost. */
void undo_log_roll_back(UndoLog *log, Savepoint savepoint);

/* Opens a savepoint. */
static inline Savepoint undo_log_open_savepoint(UndoLog *log) {
    log->open_savepoint_count++;
    return log->entries.count;
}

/* Ends the innermost savepoint and keeps its changes. An enclosing savepoint can still roll them back. */
static inline void undo_log_release_savepoint(UndoLog *log) {
    assert(log->open_savepoint_count > 0);
    if (!--log->open_savepoint_count && log->entries.count) undo_log_commit_all(log);
}

/* Appends `entry`, and takes ownership of its values. If no savepoint is open, commits `entry` immediately. */
static inline void undo_log_record(UndoLog *log, UndoEntry entry) {
    if (log->open_savepoint_count)
        array_push(&log->entries, entry);
    else
        undo_entry_commit(&entry);
}
