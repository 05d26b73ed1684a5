#include "cli/replay/replay_edit.h"

#include <inttypes.h>

#include "cli/scenario/plain_text.h"
#include "core/text/diff.h"
#include "core/text/object_names.h"
#include "core/text/words.h"
#include "format/recording_format.h"

constexpr int MAX_DIFF_LINE_COUNT = 40;
constexpr int MAX_QUOTED_VALUE_BYTES = 200;

static bool has_world_files(const Record *record) {
    bool is_boot_with_files = record->kind == RECORD_BOOT && record->integers[2];
    bool is_successful_reload = record->kind == RECORD_FILES && record->integers[0];
    return is_boot_with_files || is_successful_reload;
}

WorldEdit world_edit_compute(const SourceFiles *edited_files, Slice records) {
    WorldEdit edit = {.edited_files = edited_files};
    source_files_copy(&edit.changed_files, edited_files);
    for (Record record; record_unpack(&records, &record) == READ_OK;) {
        if (!has_world_files(&record)) continue;
        g_auto(SourceFiles) files = {};
        /* Corrupt files are reported when the replay reaches them. */
        (void)recording_unpack_files(record.strings[0], &files);
        source_files_clear(&edit.removed_files);
        array_each (file, &files) {
            if (source_files_contains(&edit.changed_files, file))
                source_files_remove(&edit.changed_files, shared_string_get_slice(file->path));
            if (!source_files_find(edited_files, shared_string_get_slice(file->path)))
                source_files_add(&edit.removed_files, shared_string_get_slice(file->path), SLICE(""));
        }
    }
    return edit;
}

void world_edit_apply(const WorldEdit *edit, SourceFiles *files) {
    array_each (file, &edit->removed_files) source_files_remove(files, shared_string_get_slice(file->path));
    array_each (file, &edit->changed_files) {
        source_files_remove(files, shared_string_get_slice(file->path));
        source_files_add(files, shared_string_get_slice(file->path), shared_string_get_slice(file->text));
    }
}

void world_edit_clear(WorldEdit *edit) {
    source_files_clear(&edit->changed_files);
    source_files_clear(&edit->removed_files);
}

void replay_describe_output_difference(Buffer *out, Slice old_output, Slice new_output) {
    g_auto(Buffer) old_text = {}, new_text = {}, diff = {};
    plain_text_append(&old_text, old_output);
    plain_text_append(&new_text, new_output);
    if (slice_equals(buffer_get_slice(&old_text), buffer_get_slice(&new_text)))
        buffer_append_string(&diff, "  (Only its colours, or what its client is told, differ.)");
    else
        diff_append(&diff, buffer_get_slice(&old_text), buffer_get_slice(&new_text));
    Slice rest = buffer_get_slice(&diff);
    for (int line_count = 0; line_count < MAX_DIFF_LINE_COUNT && rest.length; line_count++) {
        buffer_append_byte(out, '\n');
        buffer_append(out, slice_pop_token(&rest, '\n'));
    }
    if (rest.length) buffer_printf(out, "\n...and %d more lines", slice_count_lines(rest));
}

/* Reads the next row and its packed `bytes`, skipping the stored copy of the world's files, which an edit always
 * changes. At the end, returns false and empties `bytes`. */
static bool read_next_row(const World *world, Unpacker *unpacker, Row *row, Slice *bytes) {
    for (const char *start = unpacker->remaining.data; row_unpack(unpacker, row, &(Slice){});
         start = unpacker->remaining.data) {
        *bytes = slice_from_range(start, unpacker->remaining.data);
        if (row->kind != ROW_FILE &&
            !(row->kind == ROW_PROPERTY &&
              slice_equals(row->cells[1].bytes, world_get_name_string(world, NAME_starter_world))))
            return true;
    }
    *bytes = SLICE("");
    return false;
}

static void describe_row(Buffer *out, const World *world, const char *prefix, const Row *row) {
    buffer_printf(out, "\n%s ", prefix);
    if (row->kind == ROW_TIMER) {
        buffer_append_string(out, row->cell_count > 1 ? "a timer is set" : "a timer ends");
        return;
    }
    const Object *object = world_get_object(world, (ObjectId)row->cells[0].integer);
    if (object && object->id > VARIABLES_OBJECT_ID)
        object_names_append_with_id(out, object);
    else
        buffer_printf(out, object ? "the world" : "#%" PRId64, row->cells[0].integer);
    const Cell *value = &row->cells[2];
    if (row->kind == ROW_OBJECT)
        buffer_printf(out, row->cell_count > 2 ? " is in #%" PRId64 : " is destroyed", value->integer);
    else
        buffer_printf(out, ": %.*s ", SLICE_ARGS(row->cells[1].bytes));
    if (row->kind == ROW_OBJECT) return;
    if (row->cell_count == 2 || value->type == CELL_BLOB)
        buffer_append_string(out, row->cell_count == 2 ? "is removed" : "changes");
    else if (value->type == CELL_TEXT)
        buffer_printf(out, "= \"%.*s\"", SLICE_ARGS(words_truncate_utf8(value->bytes, MAX_QUOTED_VALUE_BYTES)));
    else if (value->type == CELL_REAL)
        buffer_printf(out, "= %g", value->real);
    else
        buffer_printf(out, "= %" PRId64, value->integer);
}

bool replay_describe_state_difference(Buffer *out, Game *game, Slice old_changes, Slice new_changes) {
    Unpacker old_rows = {.remaining = old_changes}, new_rows = {.remaining = new_changes};
    for (bool has_more_rows = true; has_more_rows;) {
        Row old_row = {}, new_row = {};
        Slice old_bytes, new_bytes;
        has_more_rows = read_next_row(game->world, &old_rows, &old_row, &old_bytes);
        read_next_row(game->world, &new_rows, &new_row, &new_bytes);
        if (slice_equals(old_bytes, new_bytes)) continue;
        if (old_bytes.length) describe_row(out, game->world, "-", &old_row);
        if (new_bytes.length) describe_row(out, game->world, "+", &new_row);
        return true;
    }
    return false;
}
