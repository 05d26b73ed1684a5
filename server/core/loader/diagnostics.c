#include "core/loader/diagnostics.h"

constexpr guint MAX_DIAGNOSTIC_COUNT = 200;

/* The number of lines, from the start of a declaration, in which to search for one of its elements. */
constexpr int MAX_SEARCHED_LINE_COUNT = 200;

static bool is_name_character(char character) { return g_ascii_isalnum(character) || character == '_'; }

/* Returns whether `line` has `element` as the key of a table entry. */
static bool has_assignment_to(Slice line, Slice element) {
    for (Slice remaining = line; remaining.length;) {
        const char *match = memmem(remaining.data, remaining.length, element.data, element.length);
        if (!match) break;
        remaining = slice_from_range(match + element.length, slice_get_end(line));
        Slice after_key = remaining;
        while (after_key.length && *after_key.data && strchr("\"'] \t", *after_key.data))
            after_key = slice_skip(after_key, 1);
        if (slice_starts_with(after_key, SLICE("=")) && (match == line.data || !is_name_character(match[-1])))
            return true;
    }
    return false;
}

static int find_element_line(SourceLocation location, Slice element) {
    Slice remaining = shared_string_get_slice(location.file->text);
    for (int line = 1; element.length && remaining.length && line < location.line + MAX_SEARCHED_LINE_COUNT; line++) {
        Slice text = slice_pop_token(&remaining, '\n');
        if (line >= location.line && has_assignment_to(text, element)) return line;
    }
    return location.line;
}

[[gnu::format(printf, 5, 0)]] static void append_diagnostic(Loader *loader, SourceLocation location, Slice element,
                                                            const char *severity_prefix, const char *format,
                                                            va_list arguments) {
    Buffer *out = &loader->result->report;
    guint reported_count = g_hash_table_size(loader->reported_lines);
    if (reported_count > MAX_DIAGNOSTIC_COUNT) return;
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    char *line = reported_count == MAX_DIAGNOSTIC_COUNT
                     ? g_strdup("...and more. Fix these first.\n")
                     : g_strdup_printf("%s:%d: %s%s\n", location.file->path->bytes,
                                       find_element_line(location, element), severity_prefix, message);
    /* Skip duplicates: a loop that generates a thousand rooms repeats one mistake a thousand times. */
    if (!g_hash_table_contains(loader->reported_lines, line)) buffer_append_string(out, line);
    g_hash_table_add(loader->reported_lines, line);
}

void loader_report_error(Loader *loader, SourceLocation location, Slice element, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_diagnostic(loader, location, element, "", format, arguments);
    va_end(arguments);
    loader->result->error_count++;
}

void loader_report_warning(Loader *loader, SourceLocation location, Slice element, const char *format, ...) {
    /* Reserve half of the report for errors. */
    if (g_hash_table_size(loader->reported_lines) >= MAX_DIAGNOSTIC_COUNT / 2) return;
    va_list arguments;
    va_start(arguments, format);
    size_t start_offset = loader->result->report.length;
    append_diagnostic(loader, location, element, "warning: ", format, arguments);
    va_end(arguments);
    if (location.source && location.source->is_fresh)
        buffer_append(&location.source->warnings, slice_skip(buffer_get_slice(&loader->result->report), start_offset));
}
