/* Disk fault injection, preloaded into the daemon. Control files in the daemon's working directory select the fault:
 *
 *   fail-write   pwrite64 fails, with errno set to the file's size.
 *   fail-sync    fsync and fdatasync fail, with errno set to the file's size.
 *   kill-sync    Each sync shrinks the file by one byte. A sync that finds it empty raises SIGKILL.
 *   hold-sync    Syncs block while the file exists. */
#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

constexpr useconds_t POLL_INTERVAL_US = 10'000;

/* Returns the size of the file at `path` in bytes, or -1 if it does not exist. */
static int get_file_size(const char *path) {
    struct stat status;
    return stat(path, &status) ? -1 : (int)status.st_size;
}

/* Returns whether the control file at `path` requests a failure. If so, sets errno to the file's size. */
static bool inject_error(const char *path) {
    int error = get_file_size(path);
    if (error > 0) errno = error;
    return error > 0;
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset) {
    return inject_error("fail-write") ? -1 : syscall(SYS_pwrite64, fd, buf, n, offset);
}

int fdatasync(int fildes) {
    while (get_file_size("hold-sync") >= 0) usleep(POLL_INTERVAL_US);
    int remaining_sync_count = get_file_size("kill-sync");
    if (remaining_sync_count == 0) raise(SIGKILL);
    if (remaining_sync_count > 0 && truncate("kill-sync", remaining_sync_count - 1)) raise(SIGKILL);
    return inject_error("fail-sync") ? -1 : (int)syscall(SYS_fdatasync, fildes);
}

int fsync(int fd) { return fdatasync(fd); }
