#include "core/loader/elements.h"

#include "core/loader/attribute_types.h"
#include "core/loader/definition.h"
#include "core/loader/dependencies.h"
#include "core/loader/diagnostics.h"
#include "core/loader/kind_attributes.h"
#include "core/loader/kinds.h"
#include "core/loader/source_index.h"
#include "core/signal/hook_name.h"
#include "core/world/property.h"

/* The elements that are neither attributes nor scripts, for each type of declaration. */
static const char *const OBJECT_STRUCTURAL_ELEMENTS[] = {"Name", "Prototype", "Props", "Was", "In", "Removed", nullptr};
static const char *const EDIT_STRUCTURAL_ELEMENTS[] = {"Path", "Props", "In", "Removed", nullptr};
static const char *const KIND_STRUCTURAL_ELEMENTS[] = {"Name",  "Base", "Shape",   "Attributes", "Required",
                                                       "Props", "Help", "Outputs", nullptr};

/* Appends to `name` the property name of a script element: a hook name, FooCommand or FooMessageCommand. Returns
 * false for any other element. */
static bool build_script_name(Slice element, Buffer *name) {
    static const char *const SUFFIXES[][2] = {{"MessageCommand", MESSAGE_PREFIX}, {"Command", COMMAND_PREFIX}};
    if (hook_name_has_colon(element)) buffer_append(name, element);
    for (size_t i = 0; !name->length && i < G_N_ELEMENTS(SUFFIXES); i++) {
        size_t suffix_length = strlen(SUFFIXES[i][0]);
        if (element.length > suffix_length && slice_ends_with_ignore_case(element, slice_from_string(SUFFIXES[i][0])))
            buffer_printf(name, "%s%.*s", SUFFIXES[i][1], (int)(element.length - suffix_length), element.data);
    }
    return name->length;
}

/* The text after the last hyphen of `signal` may be a role or part of the signal's name, so both readings are
 * recorded. */
static void add_signal_dependency(SourceLocation location, Slice signal) {
    const char *hyphen = memrchr(signal.data, '-', signal.length);
    loader_add_dependency(location, ZONE_NONE, signal);
    if (hyphen) loader_add_dependency(location, ZONE_NONE, slice_from_range(signal.data, hyphen));
}

static bool is_raised_by_name(Loader *loader, Slice hook) {
    if (!loader->raised_signals)
        loader->raised_signals = source_index_collect_arguments(loader->request->files, SLICE(""), ":raise");
    return source_index_is_hook_raised(loader->raised_signals, hook);
}

/* Returns the interned canonical form of `hook_name`, or NAME_NONE after reporting an error. If `should_warn` is
 * true, also warns of a hook whose signal nothing raises. */
static Name validate_hook_name(const Element *element, Slice hook_name, bool should_warn) {
    Loader *loader = element->loader;
    g_auto(Buffer) name = {};
    g_auto(Buffer) message = {};
    HookCheckResult result = hook_name_check(loader->world, &loader->catalog->verbs, hook_name, &name, &message);
    SourceLocation location = element->declaration->source_location;
    if (result == HOOK_INVALID) {
        loader_report_error(loader, location, element->name, "%s", buffer_get_string(&message));
        return NAME_NONE;
    }
    add_signal_dependency(location, hook_name_get_signal(buffer_get_slice(&name)));
    if (result == HOOK_NEVER_RAISED && should_warn && !is_raised_by_name(loader, buffer_get_slice(&name)))
        loader_report_warning(loader, location, element->name, "%s", buffer_get_string(&message));
    return name_table_intern(loader->world->names, buffer_get_slice(&name));
}

/* Stores a script element. Its value is a function, or for a hook the name of another hook, of which it is an alias. */
static void read_script(const Element *element, Slice hook_name) {
    World *world = element->loader->world;
    SourceLocation location = element->declaration->source_location;
    Name name = validate_hook_name(element, hook_name, true);
    Value script = value_retain(element->value);
    if (hook_name_has_colon(element->name) && hook_name_has_colon(value_as_slice(script))) {
        Name target = validate_hook_name(element, value_as_slice(script), false);
        value_release(script);
        script = value_from_script(script_new(location.zone, false, shared_string_get_slice(location.file->path),
                                              world_get_name_string(world, target)));
        script.as.script->is_alias = true;
    }
    if (script.type != VALUE_SCRIPT) element_report_type_error(element, "a function");
    if (name && script.type == VALUE_SCRIPT)
        world_set_property(world, element->declaration->definition, name, script, ZONE_NONE);
    else
        value_release(script);
}

static bool contains_script(Value value) {
    for (uint32_t i = 0; value.type == VALUE_TABLE && i < value.as.table->entries.count; i++)
        if (contains_script(value.as.table->entries.items[i].value)) return true;
    return value.type == VALUE_SCRIPT;
}

static void read_props(Loader *loader, const Declaration *declaration) {
    Value props = declaration_get_element(declaration, "Props");
    if (props.type == VALUE_NIL) return;
    if (props.type != VALUE_TABLE) {
        element_report_type_error(&(Element){.loader = loader, .declaration = declaration, .name = SLICE("Props")},
                                  "a table");
        return;
    }
    array_each (entry, &props.as.table->entries) {
        Slice name = value_as_slice(entry->key);
        const char *error = !name.length                         ? "each key must be a name"
                            : hook_name_has_colon(name)          ? "a script goes beside Props, not in it"
                            : loader->request->is_reserved(name) ? "the script API reserves that name"
                            : contains_script(entry->value)      ? "a property cannot hold a function"
                                                                 : nullptr;
        if (error)
            loader_report_error(loader, declaration->source_location, name, "in Props, \"%s\": %s.", name.data, error);
        else
            world_set_property(loader->world, declaration->definition, name_table_intern(loader->world->names, name),
                               loader_copy_value(loader, entry->value), ZONE_NONE);
    }
}

static void warn_unknown_element(const Element *element, const char *const *structural_elements) {
    Suggestion suggestion = {.input = element->name};
    for (; *structural_elements; structural_elements++)
        suggestion_add_candidate(&suggestion, slice_from_string(*structural_elements));
    for (const Kind *kind = element->declaration->kind; kind; kind = kind->base) {
        array_each (declaration, &kind->declarations) {
            const Table *attributes = value_as_table(declaration_get_element(*declaration, "Attributes"));
            for (uint32_t i = 0; attributes && i < attributes->entries.count; i++)
                suggestion_add_candidate(&suggestion, value_as_slice(attributes->entries.items[i].key));
        }
    }
    g_auto(Buffer) hint = {};
    suggestion_append_hint(&suggestion, &hint);
    loader_report_warning(element->loader, element->declaration->source_location, element->name,
                          "Def.%s has no element \"%s\", so it is ignored.%s", element->declaration->type.data,
                          element->name.data, buffer_get_string(&hint));
}

/* Returns whether `declaration` or its kind sets `attribute`. A declaration with a Prototype is assumed to inherit
 * it. */
static bool is_attribute_set(const Declaration *declaration, const char *attribute) {
    if (declaration_get_element(declaration, attribute).type || declaration_get_element(declaration, "Prototype").type)
        return true;
    for (const Kind *kind = declaration->kind; kind; kind = kind->base)
        array_each (kind_declaration, &kind->declarations)
            if (declaration_get_element(*kind_declaration, attribute).type) return true;
    return false;
}

static void check_required(Loader *loader, const Declaration *declaration) {
    for (const Kind *kind = declaration->kind; kind; kind = kind->base) {
        const Table *required = value_as_table(declaration_get_element(kind->declarations.items[0], "Required"));
        for (uint32_t i = 0; required && i < required->entries.count; i++) {
            Slice attribute = value_as_slice(required->entries.items[i].value);
            if (!is_attribute_set(declaration, attribute.data))
                loader_report_error(loader, declaration->source_location, SLICE(""), "Def.%s needs %s.",
                                    declaration->type.data, attribute.data);
        }
    }
}

/* Validates the Attributes of `kind`. A property must not have a reserved name, because a script could not read it. */
static void check_attributes(Loader *loader, const Declaration *kind) {
    const Table *attributes = value_as_table(declaration_get_element(kind, "Attributes"));
    for (uint32_t i = 0; i < table_get_count(attributes); i++) {
        Element attribute = {
            .loader = loader, .declaration = kind, .name = value_as_slice(attributes->entries.items[i].key)};
        Slice type = value_as_slice(attributes->entries.items[i].value);
        if (!attribute.name.length || !type.length) {
            element_report_type_error(&(Element){.loader = loader, .declaration = kind, .name = SLICE("Attributes")},
                                      "of the form { Price = \"number\" }");
            continue;
        }
        Name property = attribute_intern_property(loader->world, attribute.name, &type);
        /* Built-in kinds are exempt, because the loader itself implements Exits and Template. */
        bool is_builtin = kind->source_location.source->is_builtin;
        if (!is_builtin && loader->request->is_reserved(world_get_name_string(loader->world, property)))
            loader_report_error(loader, kind->source_location, attribute.name,
                                "the script API reserves the name \"%s\". Give the property another: \"%.*s as NAME\".",
                                world_get_name_string(loader->world, property).data, SLICE_ARGS(type));
    }
}

/* Stores the Help and Outputs of `kind`, which @help shows. */
static void read_help_and_outputs(Loader *loader, const Declaration *kind) {
    Value help = declaration_get_element(kind, "Help"), outputs = declaration_get_element(kind, "Outputs");
    if (help.type == VALUE_TEXT)
        world_set_property(loader->world, kind->definition, ENGINE_help, value_retain(help), ZONE_NONE);
    else if (help.type != VALUE_NIL)
        element_report_type_error(&(Element){.loader = loader, .declaration = kind, .name = SLICE("Help")}, "text");
    Element element = {.loader = loader, .declaration = kind, .name = SLICE("Outputs"), .value = outputs};
    if (outputs.type != VALUE_NIL)
        world_set_property(loader->world, kind->definition, ENGINE_outputs,
                           outputs.type == VALUE_TABLE ? element_read_words(&element)
                                                       : element_report_type_error(&element, "a list of words"),
                           ZONE_NONE);
}

static void register_attribute(Loader *loader, const Declaration *kind, Value name, bool is_required) {
    Slice type = kind_get_attribute_type(kind->kind, value_as_slice(name));
    if (name.type == VALUE_TEXT && type.length)
        attribute_register(loader->world, kind->definition, name, type, is_required);
}

/* Stores the kind's name and attributes on its object, where kind_attributes.h finds them after the load. */
static void register_attributes(Loader *loader, const Declaration *kind) {
    const Table *attributes = value_as_table(declaration_get_element(kind, "Attributes"));
    const Table *required = value_as_table(declaration_get_element(kind->kind->declarations.items[0], "Required"));
    world_set_property(loader->world, kind->definition, ENGINE_kind, value_new_text(kind->kind->name), ZONE_NONE);
    for (uint32_t i = 0; i < table_get_count(attributes); i++)
        register_attribute(loader, kind, attributes->entries.items[i].key, false);
    for (uint32_t i = 0; i < table_get_count(required); i++)
        register_attribute(loader, kind, required->entries.items[i].value, true);
}

static void read_kind(Loader *loader, const Declaration *kind) {
    read_help_and_outputs(loader, kind);
    check_attributes(loader, kind);
    register_attributes(loader, kind);
    array_each (entry, &kind->table->entries)
        if (entry->key.type == VALUE_INTEGER && value_is_true(entry->value))
            loader_report_error(
                loader, kind->source_location, SLICE(""),
                "a Def.Kind cannot hold children. Put them in a Template, and use that as a Prototype.");
}

void loader_read_elements(Loader *loader, const Declaration *declaration) {
    bool is_kind = slice_equals_string(declaration->type, "Kind");
    const char *const *structural_elements = is_kind               ? KIND_STRUCTURAL_ELEMENTS
                                             : declaration->target ? EDIT_STRUCTURAL_ELEMENTS
                                                                   : OBJECT_STRUCTURAL_ELEMENTS;
    read_props(loader, declaration);
    if (is_kind) read_kind(loader, declaration);
    array_each (entry, &declaration->table->entries) {
        Element element = {
            .loader = loader, .declaration = declaration, .name = value_as_slice(entry->key), .value = entry->value};
        if (!element.name.length || *element.name.data == '@' ||
            g_strv_contains(structural_elements, element.name.data))
            continue;
        g_auto(Buffer) script_name = {};
        Slice type = kind_get_attribute_type(declaration->kind, element.name);
        if (type.length)
            element_read_attribute(&element, type);
        else if (build_script_name(element.name, &script_name))
            read_script(&element, buffer_get_slice(&script_name));
        else
            warn_unknown_element(&element, structural_elements);
    }
    if (!is_kind && !declaration->is_template && !declaration->target) check_required(loader, declaration);
}
