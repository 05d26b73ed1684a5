#include "core/loader/source_index.h"

#include "core/loader/dependencies.h"
#include "core/script/continuation/lexer.h"
#include "core/signal/hook_name.h"

const char *source_index_find_dependent_file(const Catalog *catalog, Zone zone, Slice name) {
    guint name_hash = catalog_hash_name(zone, name);
    const char *first_path = nullptr;
    GHashTableIter iterator;
    gpointer path, source;
    for (g_hash_table_iter_init(&iterator, catalog->sources); g_hash_table_iter_next(&iterator, &path, &source);)
        if ((!first_path || strcmp(path, first_path) < 0) && source_has_dependency(source, name_hash))
            first_path = path;
    return first_path;
}

Slice source_index_get_warnings(const Catalog *catalog, const char *path) {
    const Source *source = g_hash_table_lookup(catalog->sources, path);
    return source ? buffer_get_slice(&source->warnings) : SLICE("");
}

static bool append_location(const Source *source, const Object *definition, Buffer *out) {
    array_each (signature, &source->signatures) {
        if (signature->definition != definition) continue;
        const SourceFile *file =
            signature->library_number ? source->libraries->pdata[signature->library_number - 1] : &source->file;
        buffer_printf(out, "%s:%d", file->path->bytes, signature->line);
        return true;
    }
    return false;
}

bool source_index_append_location(const Catalog *catalog, const Object *definition, Buffer *out) {
    GHashTableIter iterator;
    gpointer source;
    for (g_hash_table_iter_init(&iterator, catalog->sources); g_hash_table_iter_next(&iterator, nullptr, &source);)
        if (((Source *)source)->zone == definition->zone && append_location(source, definition, out)) return true;
    return false;
}

static void collect_string_arguments(GHashTable *arguments, Slice code, Slice function_name) {
    for (const char *match;
         code.length && (match = memmem(code.data, code.length, function_name.data, function_name.length));) {
        code = slice_from_range(match + function_name.length, slice_get_end(code));
        Slice remaining = code;
        Token token = lexer_read_token(&remaining);
        if (slice_equals_string(token.text, "(")) token = lexer_read_token(&remaining);
        if (token.kind == TOKEN_STRING && token.text.length >= 2)
            g_hash_table_add(arguments, slice_duplicate((Slice){token.text.data + 1, token.text.length - 2}));
    }
}

GHashTable *source_index_collect_arguments(const SourceFiles *files, Slice extra_code, const char *function_name) {
    GHashTable *arguments = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    array_each (file, files)
        collect_string_arguments(arguments, shared_string_get_slice(file->text), slice_from_string(function_name));
    collect_string_arguments(arguments, extra_code, slice_from_string(function_name));
    return arguments;
}

bool source_index_is_hook_raised(GHashTable *signals, Slice hook) {
    g_autofree char *signal = slice_duplicate(hook_name_get_signal(hook));
    /* Remove one hyphenated suffix, such as a role, at a time. */
    while (!g_hash_table_contains(signals, signal)) {
        char *hyphen = strrchr(signal, '-');
        if (!hyphen) return false;
        *hyphen = 0;
    }
    return true;
}
