/* The file that a recording is appended to. It is written through a shared memory mapping, so a record costs no
 * system call, and survives a crash of the server as soon as it is written. */
#pragma once

#include "base/buffer.h"

typedef struct RecordingFile RecordingFile;

/* Creates the file at `path`, or opens the recording in it for appending, and locks it. The recording will not grow
 * beyond `max_bytes`. Returns nullptr, and appends a message to `error`, if the file holds anything else or is not
 * writable. */
[[nodiscard]] RecordingFile *recording_file_open(const char *path, int64_t max_bytes, Buffer *error);

/* The recorder's output callback: appends `bytes` to the RecordingFile `context`. If the size limit is reached or
 * the disk is full, logs a warning and ignores all further writes. */
void recording_file_write(void *context, Slice bytes);

/* Truncates the file to the end of the recording, closes it, and frees `file`. */
void recording_file_close(RecordingFile *file);
