#include "faulty_disk.h"

#include <errno.h>
#include <sqlite3.h>
#include <string.h>

constexpr size_t SECTOR_BYTES = 512;

typedef struct {
    GByteArray *synced;        /* the contents on the simulated disk */
    GByteArray *cached;        /* the contents in the simulated page cache */
    GHashTable *dirty_sectors; /* the numbers of sectors that are cached but not synced */
} FileImage;

struct FaultyDisk {
    sqlite3_vfs vfs, *real;
    char *directory;
    DiskFaults *faults;
    GHashTable *images; /* keyed by relative name, so that iteration order does not depend on `directory` */
};

/* Stored after the real VFS's file struct. That struct's pMethods points at `methods`, a copy of the real methods
 * with xWrite, xTruncate and xSync replaced. */
typedef struct {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *real;
    FaultyDisk *disk;
    FileImage *image; /* nullptr for a file outside the tracked directory */
} FileWrapper;

static FileWrapper *get_wrapper(sqlite3_file *file) { return (FileWrapper *)file->pMethods; }

static void resize_zero_filled(GByteArray *bytes, size_t length) {
    size_t old_length = bytes->len;
    g_byte_array_set_size(bytes, (guint)length);
    if (length > old_length) memset(bytes->data + old_length, 0, length - old_length);
}

static void copy_sector(GByteArray *destination, const GByteArray *source, size_t sector) {
    size_t start = sector * SECTOR_BYTES, end = MIN(start + SECTOR_BYTES, source->len);
    if (start >= end) return;
    resize_zero_filled(destination, MAX(destination->len, end));
    memcpy(destination->data + start, source->data + start, end - start);
}

static int write_file(sqlite3_file *file, const void *data, int length, sqlite3_int64 offset) {
    const FileWrapper *wrapper = get_wrapper(file);
    if (!wrapper->image) return wrapper->real->xWrite(file, data, length, offset);
    const DiskFaults *faults = wrapper->disk->faults;
    if (faults->before_io) faults->before_io(faults->context);
    if (faults->write_error) length /= 2;
    size_t end = (size_t)(offset + length);
    resize_zero_filled(wrapper->image->cached, MAX(wrapper->image->cached->len, end));
    memcpy(wrapper->image->cached->data + offset, data, (size_t)length);
    for (size_t sector = (size_t)offset / SECTOR_BYTES; sector * SECTOR_BYTES < end; sector++)
        g_hash_table_add(wrapper->image->dirty_sectors, GSIZE_TO_POINTER(sector));
    int result = wrapper->real->xWrite(file, data, length, offset);
    errno = EIO;
    return faults->write_error ? faults->write_error : result;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 length) {
    if (get_wrapper(file)->image) resize_zero_filled(get_wrapper(file)->image->cached, (size_t)length);
    return get_wrapper(file)->real->xTruncate(file, length);
}

/* Copies the dirty sectors of `image` to `destination`: all of them if `random` is nullptr, otherwise none, about
 * half, or nearly all. */
static void persist_dirty_sectors(const FileImage *image, GByteArray *destination, GRand *random) {
    GHashTableIter sectors;
    g_hash_table_iter_init(&sectors, image->dirty_sectors);
    double probability = random ? g_rand_int_range(random, 0, 3) * 0.499 : 1;
    for (gpointer sector; g_hash_table_iter_next(&sectors, &sector, nullptr);)
        if (!random || g_rand_double(random) < probability)
            copy_sector(destination, image->cached, GPOINTER_TO_SIZE(sector));
}

static int sync_file(sqlite3_file *file, int) {
    FileImage *image = get_wrapper(file)->image;
    DiskFaults *faults = get_wrapper(file)->disk->faults;
    if (!image) return SQLITE_OK;
    if (faults->before_io) faults->before_io(faults->context);
    if (faults->ignores_syncs) return SQLITE_OK;
    if (!faults->sync_failure_count) {
        persist_dirty_sectors(image, image->synced, nullptr);
        resize_zero_filled(image->synced, image->cached->len);
    }
    g_hash_table_remove_all(image->dirty_sectors);
    if (!faults->sync_failure_count) return SQLITE_OK;
    faults->sync_failure_count--;
    errno = EIO;
    return SQLITE_IOERR_FSYNC;
}

static void free_image(void *data) {
    FileImage *image = data;
    g_byte_array_unref(image->synced);
    g_byte_array_unref(image->cached);
    g_hash_table_destroy(image->dirty_sectors);
    g_free(image);
}

static FileImage *get_or_create_image(FaultyDisk *disk, const char *path) {
    if (!path || !g_str_has_prefix(path, disk->directory)) return nullptr;
    const char *name = path + strlen(disk->directory);
    FileImage *image = g_hash_table_lookup(disk->images, name);
    if (image) return image;
    image = g_new(FileImage, 1);
    *image = (FileImage){.synced = g_byte_array_new(),
                         .cached = g_byte_array_new(),
                         .dirty_sectors = g_hash_table_new(nullptr, nullptr)};
    g_hash_table_insert(disk->images, g_strdup(name), image);
    return image;
}

static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *output_flags) {
    FaultyDisk *disk = (FaultyDisk *)vfs;
    int result = disk->real->xOpen(disk->real, path, file, flags, output_flags);
    if (result) return result;
    FileWrapper *wrapper = (FileWrapper *)((char *)file + disk->real->szOsFile);
    *wrapper = (FileWrapper){
        .methods = *file->pMethods, .real = file->pMethods, .disk = disk, .image = get_or_create_image(disk, path)};
    wrapper->methods.xWrite = write_file;
    wrapper->methods.xTruncate = truncate_file;
    wrapper->methods.xSync = sync_file;
    file->pMethods = &wrapper->methods;
    return SQLITE_OK;
}

static int delete_file(sqlite3_vfs *vfs, const char *path, int) {
    FaultyDisk *disk = (FaultyDisk *)vfs;
    if (g_str_has_prefix(path, disk->directory)) g_hash_table_remove(disk->images, path + strlen(disk->directory));
    return disk->real->xDelete(disk->real, path, false);
}

FaultyDisk *faulty_disk_new(const char *directory, DiskFaults *faults) {
    FaultyDisk *disk = g_new(FaultyDisk, 1);
    sqlite3_vfs *real = sqlite3_vfs_find(nullptr);
    *disk = (FaultyDisk){.vfs = *real,
                         .real = real,
                         .directory = g_strconcat(directory, "/", nullptr),
                         .faults = faults,
                         .images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_image)};
    disk->vfs.zName = "faulty";
    disk->vfs.szOsFile += (int)sizeof(FileWrapper);
    disk->vfs.xOpen = open_file;
    disk->vfs.xDelete = delete_file;
    sqlite3_vfs_register(&disk->vfs, true);
    return disk;
}

void faulty_disk_free(FaultyDisk *disk) {
    sqlite3_vfs_unregister(&disk->vfs);
    sqlite3_vfs_register(disk->real, true);
    g_hash_table_destroy(disk->images);
    g_free(disk->directory);
    g_free(disk);
}

void faulty_disk_write_crash_state(FaultyDisk *disk, const char *output_directory, GRand *random) {
    GHashTableIter images;
    g_hash_table_iter_init(&images, disk->images);
    for (gpointer name, value; g_hash_table_iter_next(&images, &name, &value);) {
        const FileImage *image = value;
        g_autoptr(GByteArray) surviving_bytes =
            g_byte_array_append(g_byte_array_new(), image->synced->data, image->synced->len);
        persist_dirty_sectors(image, surviving_bytes, random);
        g_autofree char *output_path = g_build_filename(output_directory, name, nullptr);
        if (!g_file_set_contents_full(output_path, surviving_bytes->len ? (char *)surviving_bytes->data : "",
                                      surviving_bytes->len, G_FILE_SET_CONTENTS_NONE, 0600, nullptr))
            g_error("cannot write %s", output_path);
    }
}
