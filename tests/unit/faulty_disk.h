/* A fault-injecting SQLite VFS, which is the default VFS while it exists. It forwards all I/O to real files, and tracks
 * which writes below one directory have been synced, so that it can produce the state that a power failure would leave.
 */
#pragma once

#include <glib.h>

typedef struct FaultyDisk FaultyDisk;

typedef struct {
    int write_error;        /* if not 0, each write stores half of its bytes and fails with this SQLite code */
    int sync_failure_count; /* this many more syncs fail and drop their dirty sectors, as fsync can on Linux */
    bool ignores_syncs;     /* syncs succeed but persist nothing */
    void (*before_io)(void *context); /* runs before each write and each sync; may be nullptr */
    void *context;
} DiskFaults;

/* `faults` is read at each operation, so the caller can change it at any time. It must outlive the disk. */
[[nodiscard]] FaultyDisk *faulty_disk_new(const char *directory, DiskFaults *faults);
void faulty_disk_free(FaultyDisk *disk);

/* Writes a copy of each tracked file to `output_directory`, with its synced contents and a random subset of its
 * unsynced sectors. */
void faulty_disk_write_crash_state(FaultyDisk *disk, const char *output_directory, GRand *random);
