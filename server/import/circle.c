#include "import/circle.h"

#include <assert.h>

#include "import/linker.h"
#include "import/model.h"
#include "import/reader.h"
#include "import/writer.h"
#include "storage/world_directory.h"

#define REPORT_FILE "import-report.txt"

/* The number of warnings of each category that the summary prints. The report file has them all. */
constexpr int MAX_PRINTED_WARNING_COUNT = 5;

static const char *const WARNING_HEADINGS[IMPORT_WARNING_CATEGORY_COUNT] = {
    [IMPORT_WARNING_MALFORMED] = "Errors in the files",
    [IMPORT_WARNING_DUPLICATE] = "Duplicates",
    [IMPORT_WARNING_EXIT] = "Exits that lead nowhere",
    [IMPORT_WARNING_KEY] = "Keys",
    [IMPORT_WARNING_RESET] = "Resets that cannot be done",
    [IMPORT_WARNING_TRIGGER] = "Not converted: triggers",
    [IMPORT_WARNING_SHOP] = "Not converted: shops",
    [IMPORT_WARNING_QUEST] = "Not converted: quests",
    [IMPORT_WARNING_STATISTIC] = "Not converted: combat statistics",
    [IMPORT_WARNING_UNKNOWN] = "Not converted: unknown extensions",
};

/* Paths from the directory that holds wld/. Each file that exists is copied into credits.txt. */
static const char *const CREDIT_FILES[] = {"README",           "README.CAW",       "../text/credits",
                                           "../../LICENSE",    "../../LICENSE.md", "../../doc/license.txt",
                                           "../../license.doc"};

/* Returns the owned path of the directory that holds wld/, or nullptr. Users give the game's directory or its lib as
 * often as lib/world. */
static char *find_world_directory(const char *input_directory) {
    static const char *const CANDIDATES[] = {".", "world", "lib/world"};
    for (size_t i = 0; i < G_N_ELEMENTS(CANDIDATES); i++) {
        g_autofree char *rooms_directory = g_build_filename(input_directory, CANDIDATES[i], "wld", nullptr);
        if (g_file_test(rooms_directory, G_FILE_TEST_IS_DIR)) return g_path_get_dirname(rooms_directory);
    }
    return nullptr;
}

static bool is_absent_or_empty(const char *path) {
    g_autoptr(GDir) entries = g_dir_open(path, 0, nullptr);
    return entries ? !g_dir_read_name(entries) : !g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Adds a file with the contents of `text`, unless `text` is empty, and then empties `text`. */
static void add_file(SourceFiles *files, const char *directory, const char *name, Buffer *text) {
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    if (text->length) source_files_add(files, slice_from_string(path), buffer_get_slice(text));
    text->length = 0;
}

static void add_zone_files(const CircleWorld *circle, const CircleZone *zone, SourceFiles *files) {
    static const char *const FILE_NAMES[CIRCLE_RECORD_KIND_COUNT] = {"rooms.lua", "objects.lua", "mobiles.lua"};
    g_auto(Buffer) text = {};
    circle_write_zone(circle, zone, &text);
    add_file(files, zone->directory_name, "zone.lua", &text);
    for (CircleRecordKind kind = 0; kind < CIRCLE_RECORD_KIND_COUNT; kind++) {
        circle_write_records(circle, &zone->records[kind], &text);
        add_file(files, zone->directory_name, FILE_NAMES[kind], &text);
    }
}

static void add_credits(CircleWorld *circle, SourceFiles *files) {
    g_auto(Buffer) credits = {};
    for (size_t i = 0; i < G_N_ELEMENTS(CREDIT_FILES); i++) {
        g_autofree char *path = g_build_filename(circle->directory, CREDIT_FILES[i], nullptr);
        Slice text;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && circle_read_text(circle, CREDIT_FILES[i], &text))
            buffer_printf(&credits, "==== %s\n%.*s\n", CREDIT_FILES[i], SLICE_ARGS(text));
    }
    add_file(files, "", "credits.txt", &credits);
}

static void append_summary(const CircleWorld *circle, int max_line_count, Buffer *out) {
    for (ImportWarningCategory category = 0; category < IMPORT_WARNING_CATEGORY_COUNT; category++) {
        int count = circle->warning_counts[category];
        if (count) buffer_printf(out, "%s (%d):\n", WARNING_HEADINGS[category], count);
        Slice remaining = buffer_get_slice(&circle->warnings[category]);
        for (int line = 0; line < MIN(count, max_line_count); line++) {
            buffer_append(out, slice_pop_token(&remaining, '\n'));
            buffer_append_byte(out, '\n');
        }
        if (count > max_line_count)
            buffer_printf(out, "  ...and %d more, in " REPORT_FILE "\n", count - max_line_count);
    }
    buffer_printf(out, "Imported %u zones, %u rooms, %d exits, %d doors, %u objects and %u mobiles. Resets place %u.\n",
                  circle->zones.count, g_hash_table_size(circle->records_by_number[CIRCLE_ROOM]), circle->exit_count,
                  circle->door_count, g_hash_table_size(circle->records_by_number[CIRCLE_OBJECT]),
                  g_hash_table_size(circle->records_by_number[CIRCLE_MOBILE]), circle->instances.count);
}

static bool save_world(CircleWorld *circle, const char *output_directory, Buffer *report) {
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) full_report = {};
    array_each (zone, &circle->zones) add_zone_files(circle, *zone, &files);
    source_files_add_embedded(&files, "circle/", EMBEDDED_CIRCLE);
    add_credits(circle, &files);
    append_summary(circle, INT_MAX, &full_report);
    add_file(&files, "", REPORT_FILE, &full_report);
    return world_directory_write(output_directory, &files, false, report);
}

bool circle_import(const CircleImportRequest *request, Buffer *report) {
    assert(!report->length);
    g_autofree char *directory = find_world_directory(request->input_directory);
    g_autofree char *test_conversion = g_convert("", 0, "UTF-8", request->fallback_encoding, nullptr, nullptr, nullptr);
    if (!directory)
        buffer_printf(report, "%s holds no Circle world: expected a directory, usually lib/world, that contains wld/.",
                      request->input_directory);
    else if (!is_absent_or_empty(request->output_directory))
        buffer_printf(report, "%s already exists, and an import overwrites nothing. Name a new directory.",
                      request->output_directory);
    else if (!test_conversion)
        buffer_printf(report, "There is no encoding \"%s\". \"iconv -l\" lists them.", request->fallback_encoding);
    if (report->length) return false;

    g_auto(CircleWorld) circle = circle_world_make(directory, request->fallback_encoding);
    circle_read_world(&circle);
    circle_link_world(&circle);
    if (!circle.start_room) {
        buffer_printf(report, "%sNo room could be read from %s, so nothing is written.",
                      buffer_get_string(&circle.warnings[IMPORT_WARNING_MALFORMED]), request->input_directory);
        return false;
    }
    if (!save_world(&circle, request->output_directory, report)) return false;
    append_summary(&circle, MAX_PRINTED_WARNING_COUNT, report);
    return true;
}
