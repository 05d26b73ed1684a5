#include "format/source_files.h"

#include "base/text_encoding.h"
#include "format/row.h"

/* The cells of a file row: path and text. */
constexpr int FILE_CELL_COUNT = 2;

/* Returns whether `files` contains `path`, and sets `index` to its position or to its insertion point. */
static bool find_index(const SourceFiles *files, Slice path, uint32_t *index) {
    uint32_t low = 0, high = files->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (slice_compare(shared_string_get_slice(files->items[middle].path), path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < files->count && slice_equals(shared_string_get_slice(files->items[low].path), path);
}

bool source_file_is_lua_path(Slice path) { return path.length > 4 && slice_ends_with_ignore_case(path, SLICE(".lua")); }

void source_files_add(SourceFiles *files, Slice path, Slice text) {
    uint32_t index;
    find_index(files, path, &index);
    array_insert(files, index, (SourceFile){shared_string_new(path), text_encoding_normalize(text)});
}

void source_files_remove(SourceFiles *files, Slice path) {
    uint32_t index;
    if (!find_index(files, path, &index)) return;
    shared_string_release(files->items[index].path);
    shared_string_release(files->items[index].text);
    array_remove(files, index);
}

const SourceFile *source_files_find(const SourceFiles *files, Slice path) {
    uint32_t index;
    return find_index(files, path, &index) ? &files->items[index] : nullptr;
}

bool source_files_contains(const SourceFiles *files, const SourceFile *file) {
    const SourceFile *existing = source_files_find(files, shared_string_get_slice(file->path));
    return existing && (existing->text == file->text ||
                        slice_equals(shared_string_get_slice(existing->text), shared_string_get_slice(file->text)));
}

void source_files_copy(SourceFiles *copy, const SourceFiles *files) {
    array_each (file, files)
        array_push(copy, (SourceFile){shared_string_retain(file->path), shared_string_retain(file->text)});
}

void source_files_clear(SourceFiles *files) {
    array_each (file, files) {
        shared_string_release(file->path);
        shared_string_release(file->text);
    }
    array_free(files);
}

void source_files_write_changes(const SourceFiles *old_files, const SourceFiles *new_files, Buffer *rows) {
    array_each (file, old_files) {
        if (source_files_find(new_files, shared_string_get_slice(file->path))) continue;
        row_begin(rows, ROW_FILE, row_get_key_cell_count(ROW_FILE));
        row_append_bytes(rows, CELL_TEXT, shared_string_get_slice(file->path));
    }
    array_each (file, new_files) {
        if (source_files_contains(old_files, file)) continue;
        row_begin(rows, ROW_FILE, FILE_CELL_COUNT);
        row_append_bytes(rows, CELL_TEXT, shared_string_get_slice(file->path));
        row_append_bytes(rows, CELL_TEXT, shared_string_get_slice(file->text));
    }
}

void source_files_add_embedded(SourceFiles *files, const char *prefix, const EmbeddedFile *embedded) {
    for (; embedded->path; embedded++) {
        g_autofree char *path = g_strconcat(prefix, embedded->path, nullptr);
        source_files_add(files, slice_from_string(path), embedded->contents);
    }
}
