#include "core/loader/kinds.h"

#include "base/suggest.h"
#include "core/catalog/catalog.h"
#include "core/catalog/required_definitions.h"
#include "core/loader/definition.h"
#include "core/loader/dependencies.h"
#include "core/loader/diagnostics.h"
#include "core/text/words.h"
#include "core/world/inheritance.h"

/* The values of a kind's Shape element. */
static const struct {
    const char *name;
    unsigned flags;
    bool needs_container;
} SHAPES[] = {{"room", OBJECT_ROOM},       {"being", OBJECT_BEING},
              {"part", OBJECT_PART, true}, {"exit", OBJECT_PART | OBJECT_EXIT, true},
              {"actor", OBJECT_PART},      {"entity", OBJECT_PART | OBJECT_ENTITY}};

static Kind *find_kind(const Loader *loader, Slice name) {
    array_each (kind, &loader->kinds)
        if (slice_equals((*kind)->name, name)) return *kind;
    return nullptr;
}

Slice kind_get_attribute_type(const Kind *kind, Slice attribute) {
    for (; kind; kind = kind->base) {
        array_each (declaration, &kind->declarations) {
            Value type = table_get(value_as_table(declaration_get_element(*declaration, "Attributes")),
                                   table_key_from_text(attribute));
            if (type.type == VALUE_TEXT) return value_as_slice(type);
        }
    }
    return SLICE("");
}

static void add_kind_declaration(Loader *loader, Declaration *declaration) {
    declaration->definition = nullptr;
    declaration->previous_properties.count = 0;
    Slice name = value_as_slice(declaration_get_element(declaration, "Name"));
    if (!name.length || !g_ascii_isupper(*name.data) || slice_equals_string(name, "Kind") ||
        slice_equals_string(name, "Verb") || declaration->parent) {
        loader_report_error(
            loader, declaration->source_location, SLICE("Name"),
            "a Def.Kind must be at the top level of a file, and needs a Name that starts with a capital letter.");
        return;
    }
    Kind *kind = find_kind(loader, name);
    if (!kind) {
        kind = g_new0(Kind, 1);
        kind->name = name;
        kind->is_unchanged = true;
        array_push(&loader->kinds, kind);
    }
    array_push(&kind->declarations, declaration);
    declaration->kind = kind;
    kind->is_unchanged &= !declaration->source_location.source->is_fresh;
}

/* Marks for rebuilding each kind that a changed or deleted file declared in the last load. */
static void invalidate_replaced_kinds(Loader *loader) {
    array_each (source, &loader->replaced_sources) {
        array_each (rule, &(*source)->rules) {
            Kind *kind = slice_equals_string((*rule)->type, "Kind")
                             ? find_kind(loader, value_as_slice(declaration_get_element(*rule, "Name")))
                             : nullptr;
            if (kind) kind->is_unchanged = false;
        }
    }
}

/* Records that the file at `location` depends on `kind` and its bases. */
static void add_kind_dependency(Kind *kind, SourceLocation location) {
    for (; kind && kind->last_dependent_source != location.source; kind = kind->base) {
        kind->last_dependent_source = location.source;
        loader_add_dependency(location, ZONE_NONE, kind->name);
    }
}

static void link_base(Loader *loader, Kind *kind) {
    const Declaration *first_declaration = kind->declarations.items[0];
    Slice name = value_as_slice(declaration_get_element(first_declaration, "Base"));
    if (!name.length) name = SLICE(REQUIRED_KIND_OBJECT);
    Kind *base = find_kind(loader, name);
    const Kind *ancestor = base;
    while (ancestor && ancestor != kind) ancestor = ancestor->base;
    if (base && !ancestor) kind->base = base;
    if (!kind->base && !slice_equals_string(kind->name, REQUIRED_KIND_OBJECT))
        loader_report_error(loader, first_declaration->source_location, SLICE("Base"),
                            base ? "%s is based on itself." : "there is no kind \"%s\".", name.data);
}

static void create_kind_object(Loader *loader, Kind *kind) {
    if (kind->object) return;
    if (kind->base) create_kind_object(loader, kind->base);
    Declaration *first_declaration = kind->declarations.items[0];
    Slice shape = value_as_slice(declaration_get_element(first_declaration, "Shape"));
    kind->type_flags = kind->base ? kind->base->type_flags : 0;
    kind->needs_container = kind->base && kind->base->needs_container;
    for (size_t i = 0; i < G_N_ELEMENTS(SHAPES); i++) {
        if (!slice_equals_string(shape, SHAPES[i].name)) continue;
        kind->type_flags = SHAPES[i].flags;
        kind->needs_container = SHAPES[i].needs_container;
        shape.length = 0;
    }
    if (shape.length)
        loader_report_error(loader, first_declaration->source_location, SLICE("Shape"),
                            "Shape must be room, being, part, exit, actor or entity.");
    g_auto(Buffer) path = {};
    buffer_append_string(&path, KIND_PATH_PREFIX);
    words_append_folded(&path, kind->name);
    g_free(first_declaration->path);
    first_declaration->path = slice_duplicate(buffer_get_slice(&path));
    kind->is_unchanged =
        kind->is_unchanged && g_hash_table_remove(loader->unmatched_definitions, first_declaration->path);
    kind->object = kind->is_unchanged
                       ? catalog_find_by_path(loader->catalog, first_declaration->path)
                       : loader_prepare_definition(loader, first_declaration, ZONE_NONE, kind->type_flags);
    world_set_prototype(loader->world, kind->object, kind->base ? kind->base->object : nullptr);
    array_each (declaration, &kind->declarations) (*declaration)->definition = kind->object;
}

void loader_create_kinds(Loader *loader) {
    array_each (declaration, &loader->kind_declarations) add_kind_declaration(loader, *declaration);
    invalidate_replaced_kinds(loader);
    array_each (kind, &loader->kinds) link_base(loader, *kind);
    array_each (kind, &loader->kinds) create_kind_object(loader, *kind);
    array_each (slot, &loader->kind_declarations)
        if ((*slot)->definition) add_kind_dependency((*slot)->kind->base, (*slot)->source_location);
    array_each (slot, &loader->objects) {
        Declaration *declaration = *slot;
        declaration->kind = find_kind(loader, declaration->type);
        add_kind_dependency(declaration->kind, declaration->source_location);
        if (declaration->kind) continue;
        Suggestion suggestion = {.input = declaration->type};
        array_each (kind, &loader->kinds) suggestion_add_candidate(&suggestion, (*kind)->name);
        suggestion_add_candidate(&suggestion, SLICE("Verb"));
        g_auto(Buffer) hint = {};
        suggestion_append_hint(&suggestion, &hint);
        loader_report_error(loader, declaration->source_location, SLICE(""), "there is no Def.%s.%s",
                            declaration->type.data, buffer_get_string(&hint));
        /* Continue with the most likely kind, so that the declaration's other errors are found too. */
        declaration->kind =
            find_kind(loader, suggestion.best_match.length ? suggestion.best_match : SLICE(REQUIRED_KIND_THING));
        if (!declaration->kind) declaration->kind = loader->kinds.items[0];
    }
}
