#include "import/model.h"

const char *const CIRCLE_DIRECTION_NAMES[CIRCLE_DIRECTION_COUNT] = {
    "north", "east", "south", "west", "up", "down", "northwest", "northeast", "southeast", "southwest", "in", "out"};

const char *const CIRCLE_RECORD_KIND_NAMES[CIRCLE_RECORD_KIND_COUNT] = {"room", "object", "mobile"};

CircleWorld circle_world_make(const char *directory, const char *fallback_encoding) {
    CircleWorld circle = {.directory = directory,
                          .fallback_encoding = fallback_encoding,
                          .allocations = g_ptr_array_new_with_free_func(g_free)};
    for (CircleRecordKind kind = 0; kind < CIRCLE_RECORD_KIND_COUNT; kind++)
        circle.records_by_number[kind] = g_hash_table_new(nullptr, nullptr);
    return circle;
}

void circle_add_warning(CircleWorld *circle, ImportWarningCategory category, CircleLocation location,
                        const char *format, ...) {
    Buffer *out = &circle->warnings[category];
    g_autofree char *file = g_utf8_make_valid(location.file, -1);
    buffer_append_string(out, "  ");
    circle_append_plain_text(circle->colour_syntax, slice_from_string(file), out);
    buffer_printf(out, ":%d: ", location.line);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(out, format, arguments);
    va_end(arguments);
    buffer_append_byte(out, '\n');
    circle->warning_counts[category]++;
}

void circle_world_clear(CircleWorld *circle) {
    array_each (zone, &circle->zones) {
        for (CircleRecordKind kind = 0; kind < CIRCLE_RECORD_KIND_COUNT; kind++) {
            array_each (record, &(*zone)->records[kind]) {
                array_free(&(*record)->extra_descriptions);
                array_free(&(*record)->contents);
            }
            array_free(&(*zone)->records[kind]);
        }
        array_free(&(*zone)->comments);
        array_free(&(*zone)->resets);
    }
    array_each (instance, &circle->instances) array_free(&(*instance)->contents);
    for (CircleRecordKind kind = 0; kind < CIRCLE_RECORD_KIND_COUNT; kind++)
        g_hash_table_destroy(circle->records_by_number[kind]);
    for (ImportWarningCategory category = 0; category < IMPORT_WARNING_CATEGORY_COUNT; category++)
        buffer_free(&circle->warnings[category]);
    array_free(&circle->zones);
    array_free(&circle->instances);
    g_ptr_array_unref(circle->allocations);
}
