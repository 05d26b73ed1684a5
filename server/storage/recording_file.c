#include "storage/recording_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/log.h"
#include "format/recording_format.h"

/* The size and the alignment of the part of the file that is mapped. */
constexpr int WINDOW_BYTES = 1 << 20;

struct RecordingFile {
    char *path;
    int descriptor;
    int64_t length; /* of the recording in bytes; the file is longer while a window is mapped */
    int64_t max_bytes;
    char *window;    /* the mapping that contains the offset `length`, or nullptr */
    bool is_stopped; /* a write has failed or reached `max_bytes` */
};

/* Locks the file, and sets `length` to the end of its last complete record. Returns nullptr, or the reason why the
 * file is unusable. */
static const char *lock_and_find_end(RecordingFile *file) {
    struct stat status;
    if (fstat(file->descriptor, &status) || !S_ISREG(status.st_mode)) return "it is not a regular file";
    if (flock(file->descriptor, LOCK_EX | LOCK_NB)) return "another server is recording to it";
    if (!status.st_size) return nullptr;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file->descriptor, false, nullptr);
    Slice contents = mapped ? (Slice){g_mapped_file_get_contents(mapped), g_mapped_file_get_length(mapped)} : SLICE("");
    if (!slice_starts_with(contents, SLICE(RECORDING_MAGIC))) return "it holds something other than a recording";
    Slice rest = slice_skip(contents, strlen(RECORDING_MAGIC));
    RecordReadStatus read_status;
    Record record;
    while ((read_status = record_unpack(&rest, &record)) == READ_OK) continue;
    file->length = (int64_t)(contents.length - rest.length);
    return read_status == READ_CORRUPT ? "the recording in it is damaged" : nullptr;
}

/* Maps the window that contains `length`. Its space is allocated first, because a write to a mapping on a full disk
 * raises SIGBUS. Returns 0 or an errno value. */
static int map_window(RecordingFile *file) {
    off_t start = file->length / WINDOW_BYTES * WINDOW_BYTES;
    int error_number = posix_fallocate(file->descriptor, start, WINDOW_BYTES);
    if (error_number) return error_number;
    void *window = mmap(nullptr, WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file->descriptor, start);
    if (window == MAP_FAILED) return errno;
    file->window = window;
    return 0;
}

static void unmap_window(RecordingFile *file) {
    if (file->window) munmap(g_steal_pointer(&file->window), WINDOW_BYTES);
}

/* Locks the open file, removes any incomplete record from its end, and maps the window at that end. Returns nullptr,
 * or the reason why the file is unusable. */
static const char *prepare_for_append(RecordingFile *file) {
    const char *reason = lock_and_find_end(file);
    if (reason) return reason;
    if (fchmod(file->descriptor, 0600) || ftruncate(file->descriptor, file->length)) return g_strerror(errno);
    int error_number = map_window(file);
    return error_number ? g_strerror(error_number) : nullptr;
}

static void free_file(RecordingFile *file) {
    if (file->descriptor >= 0) close(file->descriptor);
    g_free(file->path);
    g_free(file);
}

RecordingFile *recording_file_open(const char *path, int64_t max_bytes, Buffer *error) {
    RecordingFile *file = g_new(RecordingFile, 1);
    *file = (RecordingFile){
        .path = g_strdup(path), .descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600), .max_bytes = max_bytes};
    const char *reason = file->descriptor < 0 ? g_strerror(errno) : prepare_for_append(file);
    if (reason) {
        buffer_printf(error, "Cannot record to %s: %s.", path, reason);
        free_file(file);
        return nullptr;
    }
    if (!file->length) recording_file_write(file, SLICE(RECORDING_MAGIC));
    return file;
}

static void stop_recording(RecordingFile *file, const char *reason) {
    log_message(LOG_WARNING, "The recording in %s has stopped, and the game continues: %s.", file->path, reason);
    file->is_stopped = true;
}

void recording_file_write(void *context, Slice bytes) {
    RecordingFile *file = context;
    if (!file->is_stopped && file->length + (int64_t)bytes.length > file->max_bytes) {
        g_autofree char *reason = g_strdup_printf("it has reached record.bytes (%" PRId64 ")", file->max_bytes);
        stop_recording(file, reason);
    }
    while (bytes.length && !file->is_stopped) {
        int error_number = file->window ? 0 : map_window(file);
        if (!file->window) {
            stop_recording(file, g_strerror(error_number));
            return;
        }
        size_t offset = (size_t)file->length % WINDOW_BYTES, chunk_bytes = MIN(bytes.length, WINDOW_BYTES - offset);
        memcpy(file->window + offset, bytes.data, chunk_bytes);
        file->length += (int64_t)chunk_bytes;
        bytes = slice_skip(bytes, chunk_bytes);
        if (offset + chunk_bytes == WINDOW_BYTES) unmap_window(file);
    }
}

void recording_file_close(RecordingFile *file) {
    unmap_window(file);
    if (ftruncate(file->descriptor, file->length)) stop_recording(file, g_strerror(errno));
    free_file(file);
}
