#include "core/loader/sources.h"

#include <assert.h>

#include "core/catalog/catalog.h"
#include "core/loader/declarations.h"
#include "core/loader/dependencies.h"
#include "core/loader/edit_declarations.h"
#include "core/script/file.h"
#include "core/world/value_pack.h"

static void clear_source(gpointer data) {
    Source *source = data;
    declarations_clear(&source->rules);
    declarations_clear(&source->parent_stubs);
    declarations_clear(&source->objects);
    declarations_clear(&source->edits);
    buffer_free(&source->warnings);
    array_free(&source->signatures);
    array_free(&source->dependencies);
    g_clear_pointer(&source->libraries, g_ptr_array_unref);
    shared_string_release(source->file.path);
    shared_string_release(source->file.text);
}

void source_release(Source *source) { g_rc_box_release_full(source, clear_source); }

static uint64_t compute_elements_digest(const Declaration *declaration, const char *const *elements, Buffer *bytes) {
    for (; *elements; elements++) value_pack(bytes, declaration_get_element(declaration, *elements));
    return slice_compute_digest(buffer_get_slice(bytes));
}

/* Returns a digest of the elements of `rule` that other files can depend on. */
static uint64_t compute_rule_digest(const Declaration *rule) {
    static const char *const SIGNATURE_ELEMENTS[] = {DEFINITION_KIND_KEY, "Name",    "Base",  "Shape", "Attributes",
                                                     "Required",          "Outputs", "Roles", "Tags",  "Phases",
                                                     "Personal",          nullptr};
    g_auto(Buffer) bytes = {};
    if (slice_equals_string(rule->type, "Inputs")) value_pack(&bytes, value_from_table(rule->table));
    return compute_elements_digest(rule, SIGNATURE_ELEMENTS, &bytes);
}

static uint64_t compute_object_digest(const Declaration *declaration) {
    static const char *const SIGNATURE_ELEMENTS[] = {DEFINITION_KIND_KEY, "Prototype", nullptr};
    g_auto(Buffer) bytes = {};
    buffer_append_string(&bytes, declaration->path);
    buffer_append_byte(&bytes, declaration->is_template);
    return compute_elements_digest(declaration, SIGNATURE_ELEMENTS, &bytes);
}

static Source *run_file(Loader *loader, const SourceFile *file, bool is_builtin) {
    Source *source = g_rc_box_new0(Source);
    source->file = (SourceFile){shared_string_retain(file->path), shared_string_retain(file->text)};
    source->is_builtin = is_builtin;
    source->is_fresh = true;
    source->is_edited = is_builtin || !source_files_contains(loader->request->stored_files, file);
    loader_collect_declarations(loader, source);
    array_each (rule, &source->rules) (*rule)->digest = compute_rule_digest(*rule);
    return source;
}

/* Returns whether the request has the same text for `source` and its libraries. Built-in files never change. */
static bool is_source_unchanged(const Loader *loader, const Source *source) {
    const SourceFiles *files = loader->request->files;
    if (source->is_builtin) return true;
    for (guint i = 0; source->libraries && i < source->libraries->len; i++)
        if (!source_files_contains(files, source->libraries->pdata[i])) return false;
    return source_files_contains(files, &source->file);
}

static Source *find_previous_source(const Loader *loader, const SharedString *path) {
    return loader->catalog->sources ? g_hash_table_lookup(loader->catalog->sources, path->bytes) : nullptr;
}

/* Appends the source for `file` to the loader: that of the last load if it is unchanged, and otherwise the result of
 * running it. Skips libraries, and files that are not Lua. */
static void add_source(Loader *loader, const SourceFile *file, bool is_builtin) {
    const char *path = file->path->bytes;
    if (g_str_has_prefix(path, "lib/") || strstr(path, "/lib/") ||
        !source_file_is_lua_path(shared_string_get_slice(file->path)))
        return;
    /* Only the built-in data/ holds libraries: in a world, that name is an ordinary zone. */
    if (is_builtin && g_str_has_prefix(path, BUILTIN_DIRECTORY "/data/")) return;
    Source *previous = find_previous_source(loader, file->path);
    bool is_unchanged = previous && previous->is_builtin == is_builtin && is_source_unchanged(loader, previous);
    /* Share the request's copy of the text, so that memory holds only one. */
    if (is_unchanged) {
        shared_string_release(previous->file.text);
        previous->file.text = shared_string_retain(file->text);
    }
    array_push(&loader->sources, is_unchanged ? g_rc_box_acquire(previous) : run_file(loader, file, is_builtin));
}

static void collect_replaced_sources(Loader *loader) {
    GHashTableIter iterator;
    gpointer previous;
    if (!loader->catalog->sources) return;
    for (g_hash_table_iter_init(&iterator, loader->catalog->sources);
         g_hash_table_iter_next(&iterator, nullptr, &previous);)
        if (!is_source_unchanged(loader, previous)) array_push(&loader->replaced_sources, g_rc_box_acquire(previous));
}

static void add_name_hashes(GHashTable *name_hashes, Zone zone, Slice path, Slice name) {
    g_hash_table_add(name_hashes, GUINT_TO_POINTER(catalog_hash_name(zone, path)));
    g_hash_table_add(name_hashes, GUINT_TO_POINTER(catalog_hash_name(zone, name)));
}

/* Returns the set of the catalog_hash_name of the name and path of each definition that was added or removed, or
 * whose signature changed. The caller frees the set. */
static GHashTable *find_changed_names(const Loader *loader) {
    GHashTable *name_hashes = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) previous_definitions = g_hash_table_new(g_int64_hash, g_int64_equal);
    array_each (source, &loader->replaced_sources)
        array_each (signature, &(*source)->signatures)
            g_hash_table_insert(previous_definitions, &signature->digest, signature->definition);
    array_each (source, &loader->sources)
        array_each (declaration, &(*source)->objects)
            if (!g_hash_table_remove(previous_definitions, &(uint64_t){compute_object_digest(*declaration)}))
                add_name_hashes(name_hashes, (*declaration)->source_location.zone,
                                slice_from_string((*declaration)->path), slice_from_string((*declaration)->name));
    GHashTableIter iterator;
    gpointer definition;
    for (g_hash_table_iter_init(&iterator, previous_definitions);
         g_hash_table_iter_next(&iterator, nullptr, &definition);)
        add_name_hashes(name_hashes, ((Object *)definition)->zone, object_get_text(definition, NAME_path),
                        catalog_get_definition_name(definition));
    return name_hashes;
}

/* Only a Def.States uses inputs, so a Def.Inputs counts as a change to the kind States. */
static gpointer get_rule_name_hash(const Declaration *rule) {
    Slice name = rule->verb                                  ? shared_string_get_slice(rule->verb->name)
                 : slice_equals_string(rule->type, "Inputs") ? SLICE("States")
                                                             : value_as_slice(declaration_get_element(rule, "Name"));
    return GUINT_TO_POINTER(catalog_hash_name(ZONE_NONE, name));
}

/* Adds `sign` times the digest of each rule of `source` to the sum for its name. After old rules are subtracted and
 * new ones added, a nonzero sum means a change. */
static void accumulate_rule_digests(const Source *source, gsize sign, GHashTable *digest_sums) {
    array_each (rule, &source->rules) {
        gsize sum =
            GPOINTER_TO_SIZE(g_hash_table_lookup(digest_sums, get_rule_name_hash(*rule))) + sign * (*rule)->digest;
        g_hash_table_insert(digest_sums, get_rule_name_hash(*rule), GSIZE_TO_POINTER(sum));
    }
}

/* Adds the names that the changed rules of `source` affect. For a verb, those include its Tags, the Tags of a verb
 * that it replaces, and the signals that all verbs share. */
static void add_rule_name_hashes(const Source *source, GHashTable *digest_sums, GHashTable *name_hashes) {
    array_each (rule, &source->rules) {
        if (!g_hash_table_lookup(digest_sums, get_rule_name_hash(*rule))) continue;
        g_hash_table_add(name_hashes, get_rule_name_hash(*rule));
        if (slice_equals_string((*rule)->type, "Verb"))
            add_name_hashes(name_hashes, ZONE_NONE, SLICE("command"), SLICE("evoke"));
        const Table *tags = value_as_table(declaration_get_element(*rule, "Tags"));
        for (uint32_t i = 0; i < table_get_count(tags); i++) {
            guint tag_hash = catalog_hash_name(ZONE_NONE, value_as_slice(tags->entries.items[i].value));
            g_hash_table_add(name_hashes, GUINT_TO_POINTER(tag_hash));
        }
    }
}

static void add_changed_rules(const Loader *loader, GHashTable *name_hashes) {
    g_autoptr(GHashTable) digest_sums = g_hash_table_new(nullptr, nullptr);
    array_each (source, &loader->replaced_sources) accumulate_rule_digests(*source, -1, digest_sums);
    array_each (source, &loader->sources)
        if ((*source)->is_fresh) accumulate_rule_digests(*source, 1, digest_sums);
    if (!g_hash_table_size(digest_sums)) return;
    array_each (source, &loader->replaced_sources) add_rule_name_hashes(*source, digest_sums, name_hashes);
    array_each (source, &loader->sources) add_rule_name_hashes(*source, digest_sums, name_hashes);
}

static void rerun_source(Loader *loader, Source **slot) {
    array_push(&loader->replaced_sources, *slot);
    *slot = run_file(loader, &(*slot)->file, (*slot)->is_builtin);
}

/* A Def.Edit and its target must be run in the same load, so if any file of a zone with a Def.Edit changes, all of
 * that zone's files are run. */
static void rerun_zones_with_edits(Loader *loader) {
    constexpr uint8_t ZONE_HAS_CHANGED = 1 << 0;
    constexpr uint8_t ZONE_HAS_EDITS = 1 << 1;
    g_autofree uint8_t *zone_flags = g_malloc0(loader->world->zone_usage.count + 1);
    array_each (source, &loader->replaced_sources)
        zone_flags[(*source)->zone] |= ZONE_HAS_CHANGED | ((*source)->has_edits ? ZONE_HAS_EDITS : 0);
    array_each (source, &loader->sources)
        zone_flags[(*source)->zone] |=
            ((*source)->is_fresh ? ZONE_HAS_CHANGED : 0) | ((*source)->has_edits ? ZONE_HAS_EDITS : 0);
    array_each (slot, &loader->sources)
        if (!(*slot)->is_fresh && zone_flags[(*slot)->zone] == (ZONE_HAS_CHANGED | ZONE_HAS_EDITS))
            rerun_source(loader, slot);
}

static void rerun_dependent_sources(Loader *loader) {
    g_autoptr(GHashTable) name_hashes = find_changed_names(loader);
    add_changed_rules(loader, name_hashes);
    array_each (slot, &loader->sources) {
        Source *source = *slot;
        bool is_dependent = false;
        for (uint32_t i = 0; !is_dependent && g_hash_table_size(name_hashes) && i < source->dependencies.count; i++)
            is_dependent = g_hash_table_contains(name_hashes, GUINT_TO_POINTER(source->dependencies.items[i]));
        if (!source->is_fresh && is_dependent) rerun_source(loader, slot);
    }
    rerun_zones_with_edits(loader);
}

static void add_unmatched_definition(Loader *loader, Object *definition) {
    g_hash_table_insert(loader->unmatched_definitions, (gpointer)object_get_text(definition, NAME_path).data,
                        definition);
}

void loader_run_changed_sources(Loader *loader) {
    /* The built-in kinds come first, because any other file may add to them. */
    const SourceFile *kinds_file =
        source_files_find(&loader->builtin_files, SLICE(BUILTIN_DIRECTORY "/core/kinds.lua"));
    add_source(loader, kinds_file, true);
    array_each (file, &loader->builtin_files)
        if (file != kinds_file) add_source(loader, file, true);
    array_each (file, loader->request->files) add_source(loader, file, false);
    collect_replaced_sources(loader);
    if (loader->catalog->sources && !loader->result->error_count) rerun_dependent_sources(loader);
    loader->result->is_full_load =
        !loader->catalog->sources || loader->replaced_sources.count > loader->sources.count / 2;

    array_each (definition, &loader->catalog->unowned_definitions) add_unmatched_definition(loader, *definition);
    array_each (source, &loader->replaced_sources)
        array_each (signature, &(*source)->signatures) add_unmatched_definition(loader, signature->definition);
    loader_collect_objects(loader);
    array_each (source, &loader->sources) {
        array_each (rule, &(*source)->rules) {
            Declarations *list = slice_equals_string((*rule)->type, "Kind") ? &loader->kind_declarations
                                 : is_input_declaration_type((*rule)->type) ? &loader->input_declarations
                                                                            : &loader->verb_declarations;
            array_push(list, *rule);
        }
    }
}

/* Replaces the table of `rule` with the two elements that later loads read, since its Verb holds the rest. Shares
 * `previous`, the table of the preceding rule, if that is equal, as it usually is. */
static void compact_verb_declaration(Declaration *rule, Table *previous) {
    static const char *const RETAINED_ELEMENTS[] = {"Tags", "Adverbs"};
    g_auto(Value) retained = value_from_table(table_new());
    for (size_t i = 0; i < G_N_ELEMENTS(RETAINED_ELEMENTS); i++)
        table_set_by_text(retained.as.table, slice_from_string(RETAINED_ELEMENTS[i]),
                          value_copy(declaration_get_element(rule, RETAINED_ELEMENTS[i])));
    value_release(value_from_table(rule->table));
    rule->type = SLICE("Verb");
    bool can_share = previous && value_equals(value_from_table(previous), retained);
    rule->table = value_retain(can_share ? value_from_table(previous) : retained).as.table;
}

static DefinitionSignature make_signature(const Declaration *declaration) {
    SourceLocation location = declaration->source_location;
    guint library_number = 0;
    if (location.file != &location.source->file &&
        g_ptr_array_find(location.source->libraries, location.file, &library_number))
        library_number++;
    return (DefinitionSignature){.definition = declaration->definition,
                                 .digest = compute_object_digest(declaration),
                                 .library_number = library_number,
                                 .line = location.line};
}

/* Frees all of `source` that later loads do not need. The parent of a rule becomes a stub that has only its
 * definition. */
static void compact_source(Source *source) {
    array_reserve(&source->signatures, source->objects.count);
    array_each (declaration, &source->objects) array_push(&source->signatures, make_signature(*declaration));
    array_each (rule, &source->rules) {
        if ((*rule)->verb) compact_verb_declaration(*rule, rule == source->rules.items ? nullptr : rule[-1]->table);
        if (!(*rule)->parent) continue;
        Declaration parent_stub = {.table = table_new(), .definition = (*rule)->parent->definition};
        (*rule)->parent = g_memdup2(&parent_stub, sizeof parent_stub);
        array_push(&source->parent_stubs, (*rule)->parent);
    }
    source_sort_dependencies(source);
    declarations_clear(&source->objects);
    declarations_clear(&source->edits);
    source->is_fresh = source->is_edited = false;
}

void loader_store_sources(Loader *loader) {
    assert(!loader->result->error_count);
    Catalog *catalog = loader->catalog;
    if (!catalog->sources)
        catalog->sources = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)source_release);
    array_each (source, &loader->replaced_sources) g_hash_table_remove(catalog->sources, (*source)->file.path->bytes);
    array_each (source, &loader->sources) {
        if (!(*source)->is_fresh) continue;
        compact_source(*source);
        g_hash_table_insert(catalog->sources, (*source)->file.path->bytes, g_rc_box_acquire(*source));
    }
}
