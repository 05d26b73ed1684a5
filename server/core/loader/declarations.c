#include "core/loader/declarations.h"

#include "base/text_encoding.h"
#include "core/catalog/catalog.h"
#include "core/catalog/required_definitions.h"
#include "core/loader/diagnostics.h"
#include "core/script/file.h"
#include "core/text/english.h"
#include "core/text/words.h"
#include "core/world/exits.h"

/* Returns the owned name of a declaration that has no Name: the direction of an exit, or else the words of its
 * Brief, Title or kind, joined by underscores. */
static char *derive_default_name(const Table *table) {
    bool may_be_exit = table_get_field(table, "To").type || table_get_field(table, "Prototype").type;
    Slice source_text = value_as_slice(may_be_exit ? table_get_field(table, "Direction") : NIL);
    if (!source_text.length) source_text = english_strip_article(value_as_slice(table_get_field(table, "Brief")));
    if (!source_text.length) source_text = value_as_slice(table_get_field(table, "Title"));
    if (!source_text.length) source_text = value_as_slice(table_get_field(table, DEFINITION_KIND_KEY));
    g_auto(Buffer) folded = {};
    g_auto(Buffer) name = {};
    words_append_folded(&folded, source_text);
    Slice remaining = buffer_get_slice(&folded);
    const Direction *direction = direction_find(slice_trim(remaining));
    if (direction) return g_strdup(direction->name);
    for (Slice word; (word = words_consume_word(&remaining)).length;) {
        if (name.length) buffer_append_byte(&name, '_');
        buffer_append(&name, word);
    }
    return slice_duplicate(buffer_get_slice(&name));
}

/* Returns false after reporting an error if the name of `declaration` is invalid. */
static bool assign_name_and_path(Loader *loader, Declaration *declaration) {
    Value declared_name = declaration_get_element(declaration, "Name");
    declaration->name = declared_name.type == VALUE_NIL ? derive_default_name(declaration->table)
                                                        : slice_duplicate(slice_trim(value_as_slice(declared_name)));
    if (!*declaration->name || strpbrk(declaration->name, "/*:#@!")) {
        loader_report_error(loader, declaration->source_location, SLICE("Name"),
                            "this Def.%s needs a Name: text, without any of / * : # @ !", declaration->type.data);
        return false;
    }
    g_auto(Buffer) path = {};
    buffer_append(&path, declaration->parent ? slice_from_string(declaration->parent->path)
                                             : loader_get_zone_name(loader, declaration->source_location.zone));
    buffer_append_byte(&path, '/');
    words_append_folded(&path, slice_from_string(declaration->name));
    declaration->path = slice_duplicate(buffer_get_slice(&path));
    return true;
}

/* Validates the Path of a Def.Edit, and adds it to its source. Returns false after reporting an error. */
static bool collect_edit(Loader *loader, Declaration *edit) {
    g_auto(Buffer) path = {};
    words_append_folded(&path, slice_trim(value_as_slice(declaration_get_element(edit, "Path"))));
    Slice remaining = buffer_get_slice(&path);
    if (edit->parent ||
        !slice_equals(slice_pop_token(&remaining, '/'), loader_get_zone_name(loader, edit->source_location.zone))) {
        loader_report_error(
            loader, edit->source_location, SLICE("Path"),
            "a Def.Edit must be at the top level of a file, and needs the Path of a definition in the same zone.");
        return false;
    }
    edit->path = slice_duplicate(buffer_get_slice(&path));
    array_push(&edit->source_location.source->edits, edit);
    edit->source_location.source->has_edits = true;
    return true;
}

static void collect_table(Loader *loader, Table *table, SourceLocation location, Declaration *parent);

/* Returns the sort key of an entry of Exits. Standard directions come first, in their usual order. All others have
 * the last rank, and so keep the table's alphabetical order. */
static int get_exit_rank(const TableEntry *entry) {
    g_auto(Buffer) folded = {};
    words_append_folded(&folded, value_as_slice(entry->key));
    const Direction *direction = direction_find(buffer_get_slice(&folded));
    return direction ? (int)(direction - DIRECTIONS) : DIRECTION_COUNT;
}

/* Expands each entry of `Exits = { east = "lane" }` to a Def.Exit. */
static void collect_exits(Loader *loader, Declaration *room) {
    const Table *exits = value_as_table(declaration_get_element(room, "Exits"));
    for (int rank = 0; exits && rank <= DIRECTION_COUNT; rank++) {
        array_each (entry, &exits->entries) {
            if (get_exit_rank(entry) != rank) continue;
            if (entry->key.type != VALUE_TEXT || entry->value.type != VALUE_TEXT) {
                loader_report_error(loader, room->source_location, SLICE("Exits"),
                                    "Exits must be of the form { east = \"room\" }.");
                continue;
            }
            Table *exit = table_new();
            table_set_by_text(exit, SLICE(DEFINITION_KIND_KEY), value_new_text(SLICE(REQUIRED_KIND_EXIT)));
            table_set_by_text(exit, SLICE("Direction"), value_retain(entry->key));
            table_set_by_text(exit, SLICE("To"), value_retain(entry->value));
            collect_table(loader, exit, room->source_location, room);
            value_release(value_from_table(exit));
        }
    }
}

/* Collects the declarations in the list items of `table`. If `table` is not the table of `parent`, a named key is an
 * error. */
static void collect_children(Loader *loader, const Table *table, SourceLocation location, Declaration *parent) {
    bool is_plain_table = !parent || parent->table != table;
    array_each (entry, &table->entries) {
        if (entry->key.type == VALUE_INTEGER && entry->value.type == VALUE_TABLE)
            collect_table(loader, entry->value.as.table, location, parent);
        else if (entry->key.type == VALUE_INTEGER && entry->value.type != VALUE_BOOLEAN)
            loader_report_error(loader, location, SLICE(""),
                                "item %d here is %s, where a definition such as Def.Thing{...} belongs.",
                                (int)entry->key.as.integer, value_get_type_name(entry->value.type));
        else if (entry->key.type != VALUE_INTEGER && is_plain_table)
            loader_report_error(loader, location, value_as_slice(entry->key),
                                "\"%s\" is in a plain table. Is Def.Room, Def.Thing or the like missing before its {?",
                                value_as_slice(entry->key).data);
    }
}

static void free_declaration(Declaration *declaration) {
    value_release(value_from_table(declaration->table));
    array_free(&declaration->previous_properties);
    g_clear_pointer(&declaration->verb, verb_release);
    g_free(declaration->name);
    g_free(declaration->path);
    g_free(declaration->old_path);
    g_free(declaration);
}

void declarations_clear(Declarations *declarations) {
    array_each (declaration, declarations) free_declaration(*declaration);
    array_free(declarations);
}

static const SourceFile *find_loaded_library(const Source *source, Slice path) {
    for (guint i = 0; source->libraries && i < source->libraries->len; i++) {
        const SourceFile *library = source->libraries->pdata[i];
        if (slice_equals(shared_string_get_slice(library->path), path)) return library;
    }
    return nullptr;
}

static void collect_table(Loader *loader, Table *table, SourceLocation location, Declaration *parent) {
    Slice type = value_as_slice(table_get_field(table, DEFINITION_KIND_KEY));
    if (!type.length) {
        collect_children(loader, table, location, parent);
        return;
    }
    Value line = table_get_field(table, DEFINITION_LINE_KEY);
    if (line.type == VALUE_INTEGER) {
        const SourceFile *library =
            find_loaded_library(location.source, value_as_slice(table_get_field(table, DEFINITION_FILE_KEY)));
        location.file = library ? library : &location.source->file;
        location.line = (int)line.as.integer;
    }
    Declaration *declaration = g_new0(Declaration, 1);
    *declaration = (Declaration){.table = value_retain(value_from_table(table)).as.table,
                                 .source_location = location,
                                 .parent = parent,
                                 .type = type};
    if (slice_equals_string(type, "Verb") || slice_equals_string(type, "Kind") || is_input_declaration_type(type)) {
        array_push(&location.source->rules, declaration);
        return;
    }
    bool is_valid = slice_equals_string(type, "Edit") ? collect_edit(loader, declaration)
                                                      : assign_name_and_path(loader, declaration);
    if (!is_valid) {
        free_declaration(declaration);
        return;
    }
    declaration->is_template =
        value_is_true(declaration_get_element(declaration, "Template")) || (parent && parent->is_template);
    if (declaration->name) array_push(&location.source->objects, declaration);
    collect_exits(loader, declaration);
    collect_children(loader, table, location, declaration);
}

/* Returns false after reporting an error if the file at `location` is not UTF-8. */
static bool check_encoding(Loader *loader, SourceLocation location) {
    location.line = text_encoding_find_invalid_line(location.file->text);
    if (location.line) loader_report_error(loader, location, SLICE(""), INVALID_UTF8_MESSAGE);
    return !location.line;
}

typedef struct {
    Loader *loader;
    Source *source;
} LibraryContext;

static void free_library(gpointer data) {
    SourceFile *library = data;
    shared_string_release(library->path);
    shared_string_release(library->text);
    g_free(library);
}

/* Serves LoadActor: returns the text of the file at `path`, or nullptr, and records it as a library of the source. */
static const SharedString *load_library(void *context, Slice path) {
    Loader *loader = ((LibraryContext *)context)->loader;
    Source *source = ((LibraryContext *)context)->source;
    const SourceFile *file = find_loaded_library(source, path);
    if (file) return file->text;
    file = source_files_find(source->is_builtin ? &loader->builtin_files : loader->request->files, path);
    if (!file) return nullptr;
    check_encoding(loader, (SourceLocation){.source = source, .file = file});
    if (!source->libraries) source->libraries = g_ptr_array_new_with_free_func(free_library);
    SourceFile library = {.path = shared_string_retain(file->path), .text = shared_string_retain(file->text)};
    g_ptr_array_add(source->libraries, g_memdup2(&library, sizeof library));
    source->is_edited |= !source->is_builtin && !source_files_contains(loader->request->stored_files, file);
    return file->text;
}

void loader_collect_declarations(Loader *loader, Source *source) {
    const SourceFile *file = &source->file;
    Slice path_in_zone = shared_string_get_slice(file->path);
    Slice directory = slice_pop_token(&path_in_zone, '/');
    SourceLocation location = {.source = source,
                               .file = file,
                               .line = 1,
                               .zone = source->is_builtin || !path_in_zone.length
                                           ? ZONE_NONE
                                           : catalog_find_or_create_zone(loader->world, directory)};
    if (!source->is_builtin && (!location.zone || slice_equals_ignore_case(directory, SLICE(BUILTIN_DIRECTORY)))) {
        loader_report_error(
            loader, location, SLICE(""),
            "a world file belongs in a zone: a subdirectory of the world, of any name but \"" BUILTIN_DIRECTORY "\".");
        return;
    }
    source->zone = location.zone;
    if (!check_encoding(loader, location)) return;
    g_auto(Buffer) error = {};
    ScriptFile script_file = {.path = file->path->bytes,
                              .source = shared_string_get_slice(file->text),
                              .zone = location.zone,
                              .is_builtin = source->is_builtin,
                              .find_source = load_library,
                              .context = &(LibraryContext){.loader = loader, .source = source}};
    Value value = script_file_evaluate(loader->vm, &script_file, &error);
    if (value.type == VALUE_NIL) {
        buffer_printf(&loader->result->report, "%s\n", buffer_get_string(&error));
        loader->result->error_count++;
        return;
    }
    collect_table(loader, value.as.table, location, nullptr);
    value_release(value);
}
