#include "core/loader/tuning_reader.h"

#include "base/ini_reader.h"
#include "base/text_encoding.h"
#include "core/catalog/tuning.h"
#include "core/loader/diagnostics.h"
#include "core/loader/value_readers.h"
#include "core/text/words.h"

static void set_entry(Table *table, Slice name, Value value) {
    g_auto(Buffer) folded = {};
    words_append_folded(&folded, name);
    table_set_by_text(table, buffer_get_slice(&folded), value);
}

typedef struct {
    Loader *loader;
    SourceLocation location;
    Table *groups;               /* receives the values */
    const Table *builtin_groups; /* nullptr while the built-in file itself is read */
    Slice group_name;            /* of the current section; empty before the first */
} TuningReader;

/* Checks an entry of the world's file against the built-in groups, because the built-in scripts read only the keys
 * that they know, and expect the same types. */
static void check_against_builtin(const TuningReader *reader, Slice key, Value value) {
    const Table *builtin_group = value_as_table(tuning_get_entry(reader->builtin_groups, reader->group_name));
    Value builtin_value = tuning_resolve_value(reader->builtin_groups, reader->group_name, key);
    if (slice_equals_ignore_case(key, SLICE(TUNING_FALLBACK_NAME))) return;
    if (builtin_value.type != VALUE_NIL && builtin_value.type != value.type &&
        !(value_is_number(builtin_value) && value_is_number(value))) {
        loader_report_error(reader->loader, reader->location, SLICE(""), "%.*s must be %s.", SLICE_ARGS(key),
                            value_get_type_name(builtin_value.type));
    } else if (builtin_group && builtin_value.type == VALUE_NIL) {
        g_auto(Buffer) hint = {};
        Suggestion suggestion = tuning_find_nearest_key(builtin_group, key);
        suggestion_append_hint(&suggestion, &hint);
        loader_report_warning(reader->loader, reader->location, SLICE(""), "the built-in [%.*s] has no \"%.*s\".%s",
                              SLICE_ARGS(reader->group_name), SLICE_ARGS(key), buffer_get_string(&hint));
    }
}

/* Returns the owned value of an entry, or NIL after an error. A comment can follow a number or a boolean. After
 * anything else, a comment marker is part of the text. */
static Value read_value(const TuningReader *reader, Slice raw_value) {
    Slice remaining = raw_value;
    Value value = value_parse_literal(slice_pop_word(&remaining));
    if (value.type != VALUE_TEXT && ini_is_blank_or_comment(remaining, INI_DIALECT_FREE_TEXT)) return value;
    value_release(value);
    Value text = value_parse_literal(raw_value);
    value = loader_compile_markup(reader->loader, reader->location, SLICE("this value"), value_as_slice(text));
    value_release(text);
    return value;
}

static void begin_group(TuningReader *reader, Slice name) {
    reader->group_name = name;
    if (tuning_get_entry(reader->groups, name).type != VALUE_NIL) return;
    Suggestion suggestion = tuning_find_nearest_key(reader->builtin_groups, name);
    if (suggestion.best_match.length)
        loader_report_warning(reader->loader, reader->location, SLICE(""), "[%.*s] is a new group. Did you mean [%s]?",
                              SLICE_ARGS(name), suggestion.best_match.data);
    set_entry(reader->groups, name, value_from_table(table_new()));
}

static void read_line(TuningReader *reader, const IniLine *line) {
    reader->location.line = line->number;
    if (line->kind == INI_LINE_SECTION) {
        begin_group(reader, line->section);
        return;
    }
    if (line->kind == INI_LINE_MALFORMED || !reader->group_name.length) {
        loader_report_error(reader->loader, reader->location, SLICE(""),
                            "each line is a [Group], a Key = value below one, or a comment that begins with #.");
        return;
    }
    Value value = read_value(reader, line->value);
    if (value.type != VALUE_NIL) check_against_builtin(reader, line->key, value);
    set_entry(tuning_get_entry(reader->groups, reader->group_name).as.table, line->key, value);
}

static void check_fallbacks(const TuningReader *reader) {
    array_each (entry, &reader->groups->entries) {
        const Table *group = entry->value.as.table;
        Value fallback_name = table_get_field(group, TUNING_FALLBACK_NAME);
        for (int depth = 0; group && depth < MAX_TUNING_FALLBACK_DEPTH; depth++)
            group = tuning_get_fallback_group(reader->groups, group);
        if (group ||
            (fallback_name.type != VALUE_NIL && !tuning_get_fallback_group(reader->groups, entry->value.as.table)))
            loader_report_error(reader->loader, (SourceLocation){.file = reader->location.file, .line = 1},
                                SLICE("Fallback"),
                                "the Fallback of [%s] must name another group, and must not form a cycle.",
                                value_as_slice(entry->key).data);
    }
}

static void read_file(Loader *loader, const SourceFile *file, Table *groups, const Table *builtin_groups) {
    if (!file) return;
    TuningReader reader = {.loader = loader,
                           .location = {.file = file, .line = text_encoding_find_invalid_line(file->text)},
                           .groups = groups,
                           .builtin_groups = builtin_groups};
    if (reader.location.line) {
        loader_report_error(loader, reader.location, SLICE(""), INVALID_UTF8_MESSAGE);
        return;
    }
    g_auto(IniReader) ini_reader = ini_reader_make(shared_string_get_slice(file->text), INI_DIALECT_FREE_TEXT);
    for (IniLine line; ini_reader_read_line(&ini_reader, &line);) read_line(&reader, &line);
    check_fallbacks(&reader);
}

Table *loader_read_tuning(Loader *loader) {
    Table *builtin_groups = table_new();
    read_file(loader, source_files_find(&loader->builtin_files, SLICE(BUILTIN_DIRECTORY "/" TUNING_FILE_NAME)),
              builtin_groups, nullptr);
    Table *groups = table_copy(builtin_groups);
    array_each (file, loader->request->files) {
        if (slice_equals_ignore_case(shared_string_get_slice(file->path), SLICE(TUNING_FILE_NAME)))
            read_file(loader, file, groups, builtin_groups);
        else if (!source_file_is_lua_path(shared_string_get_slice(file->path)))
            loader_report_warning(loader, (SourceLocation){.file = file, .line = 1}, SLICE(""),
                                  "this file is ignored. Metrics are read from " TUNING_FILE_NAME
                                  ", at the top of the world's directory.");
    }
    table_free(builtin_groups);
    return groups;
}
