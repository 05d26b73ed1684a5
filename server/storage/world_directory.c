#include "storage/world_directory.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "base/text_encoding.h"

constexpr int MAX_DIRECTORY_DEPTH = 16;

typedef struct {
    const char *root_directory;
    const Settings *settings;
    SourceFiles *files;
    Buffer *error;
} DirectoryWalk;

static void read_file(const DirectoryWalk *walk, const char *path, const char *relative_path,
                      const struct stat *status) {
    g_autoptr(GError) file_error = nullptr;
    g_autofree char *text = nullptr;
    gsize length;
    if (status->st_size > walk->settings->max_file_bytes)
        buffer_printf(walk->error, "%s:1: a world file can be at most %" PRId64 " bytes long (file.bytes).\n",
                      relative_path, walk->settings->max_file_bytes);
    else if (!g_file_get_contents(path, &text, &length, &file_error))
        buffer_printf(walk->error, "%s\n", file_error->message);
    else
        source_files_add(walk->files, slice_from_string(relative_path), (Slice){text, length});
}

static void read_directory(const DirectoryWalk *walk, const char *relative_directory, int depth) {
    g_autofree char *directory = g_build_filename(walk->root_directory, relative_directory, nullptr);
    g_autoptr(GError) file_error = nullptr;
    g_autoptr(GDir) entries = g_dir_open(directory, 0, &file_error);
    if (!entries) {
        buffer_printf(walk->error, "%s\n", file_error->message);
        return;
    }
    if (depth > MAX_DIRECTORY_DEPTH) {
        buffer_printf(walk->error, "%s is nested more than %d directories deep. Check for a symbolic link cycle.\n",
                      directory, MAX_DIRECTORY_DEPTH);
        return;
    }
    for (const char *name; (name = g_dir_read_name(entries));) {
        if (*name == '.') continue;
        g_autofree char *relative_path = g_build_filename(relative_directory, name, nullptr);
        g_autofree char *path = g_build_filename(directory, name, nullptr);
        bool is_source_file = source_file_is_lua_path(slice_from_string(name)) ||
                              slice_equals_ignore_case(slice_from_string(name), SLICE(TUNING_FILE_NAME));
        size_t error_length = walk->error->length;
        struct stat status;
        if (stat(path, &status)) {
            if (is_source_file) buffer_printf(walk->error, "Cannot read %s: %s.\n", path, g_strerror(errno));
        } else if (S_ISDIR(status.st_mode)) {
            read_directory(walk, relative_path, depth + 1);
            if (walk->error->length > error_length && depth) return;
        } else if (is_source_file && S_ISREG(status.st_mode)) {
            read_file(walk, path, relative_path, &status);
        }
    }
}

/* Returns whether `directory` has the layout that `belfry init` creates. Loaded as a world, its type stubs would be
 * read as a zone and cause misleading errors. */
static bool is_game_directory(const char *directory) {
    g_autofree char *types_path = g_build_filename(directory, "types", "api.lua", nullptr);
    g_autofree char *world_path = g_build_filename(directory, "world", nullptr);
    return g_file_test(types_path, G_FILE_TEST_EXISTS) && g_file_test(world_path, G_FILE_TEST_IS_DIR);
}

bool world_directory_read(const char *directory, const Settings *settings, SourceFiles *files, Buffer *error) {
    if (is_game_directory(directory)) {
        buffer_printf(error, "%s is a game directory. Specify its subdirectory \"world\".\n", directory);
        return false;
    }
    size_t error_length = error->length;
    read_directory(&(DirectoryWalk){.root_directory = directory, .settings = settings, .files = files, .error = error},
                   "", 0);
    return error->length == error_length;
}

typedef enum : uint8_t { FILE_ABSENT, FILE_SAME, FILE_DIFFERENT } FileComparison;

static FileComparison compare_file(const char *path, const SharedString *expected_text) {
    g_autofree char *text = nullptr;
    gsize length;
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) return FILE_ABSENT;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &length, nullptr))
        return FILE_DIFFERENT;
    g_autoptr(SharedString) normalized = text_encoding_normalize((Slice){text, length});
    bool is_same = slice_equals(shared_string_get_slice(normalized), shared_string_get_slice(expected_text));
    return is_same ? FILE_SAME : FILE_DIFFERENT;
}

static bool write_file(const char *path, const SharedString *text, Buffer *error) {
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(GError) file_error = nullptr;
    if (g_mkdir_with_parents(parent, 0777))
        buffer_printf(error, "Cannot create the directory %s: %s.\n", parent, g_strerror(errno));
    else if (!g_file_set_contents(path, text->bytes, text->length, &file_error))
        buffer_printf(error, "%s\n", file_error->message);
    else
        return true;
    return false;
}

bool world_directory_write(const char *directory, const SourceFiles *files, bool allow_overwrite, Buffer *error) {
    size_t error_length = error->length;
    array_each (file, files) {
        g_autofree char *path = g_build_filename(directory, file->path->bytes, nullptr);
        /* The paths may come from an untrusted database. */
        if (g_str_has_prefix(file->path->bytes, "../") || strstr(file->path->bytes, "/../"))
            buffer_printf(error, "%s is outside the output directory.\n", file->path->bytes);
        else if (!allow_overwrite && compare_file(path, file->text) == FILE_DIFFERENT)
            buffer_printf(error, "%s already exists with different contents.\n", path);
    }
    if (error->length > error_length) {
        buffer_append_string(error, "Nothing was written.\n");
        return false;
    }
    array_each (file, files) {
        g_autofree char *path = g_build_filename(directory, file->path->bytes, nullptr);
        if (compare_file(path, file->text) != FILE_SAME && !write_file(path, file->text, error)) return false;
    }
    return true;
}
