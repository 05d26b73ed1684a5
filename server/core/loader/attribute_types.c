#include "core/loader/attribute_types.h"

#include <assert.h>

#include "core/catalog/catalog.h"
#include "core/loader/definition.h"
#include "core/loader/dependencies.h"
#include "core/loader/diagnostics.h"
#include "core/loader/kind_attributes.h"
#include "core/loader/states.h"
#include "core/loader/value_readers.h"
#include "core/loader/wires.h"
#include "core/script/file.h"
#include "core/space/spatial_properties.h"
#include "core/text/markup.h"
#include "core/text/words.h"
#include "core/world/exits.h"
#include "core/world/property.h"

Value element_report_type_error(const Element *element, const char *expected) {
    loader_report_error(element->loader, element->declaration->source_location, element->name, "%s must be %s.",
                        element->name.data, expected);
    return NIL;
}

static Value read_markup(const Element *element) {
    return loader_compile_markup(element->loader, element->declaration->source_location, element->name,
                                 slice_trim(value_as_slice(element->value)));
}

/* Reads an object's display name. Names are counted and matched literally, so only colour markup is allowed. */
static Value read_label(const Element *element) {
    Value label = read_markup(element);
    Slice remaining = value_as_slice(label);
    if (!markup_consume_tag(&remaining).kind) return label;
    value_release(label);
    return element_report_type_error(
        element, "plain text, with no markup but colour. To change it in play, have a script set it");
}

static Value read_direction(const Element *element) {
    g_auto(Buffer) folded = {};
    words_append_folded(&folded, slice_trim(value_as_slice(element->value)));
    const Direction *direction = direction_find(buffer_get_slice(&folded));
    if (!folded.length) return element_report_type_error(element, "a word, such as \"north\"");
    return loader_intern_text(element->loader,
                              direction ? slice_from_string(direction->name) : buffer_get_slice(&folded));
}

static Value read_definition(const Element *element) {
    return value_from_object(loader_resolve_reference(element->loader, element->declaration->source_location,
                                                      element->name, value_as_slice(element->value)));
}

/* Returns the only room among the definitions called `name`, or nullptr. This lets an exit lead to the room "well"
 * although a thing in it is also called "well". */
static const Object *find_unique_room(const Loader *loader, SourceLocation location, Slice name) {
    Objects matches = catalog_find_definitions(loader->catalog, location.zone, name);
    const Object *room = nullptr;
    array_each (definition, &matches) {
        if (!((*definition)->flags & OBJECT_ROOM)) continue;
        if (room) return nullptr;
        room = *definition;
    }
    if (room) loader_add_dependency(location, location.zone, name);
    return room;
}

static Value read_room(const Element *element) {
    Loader *loader = element->loader;
    /* An exit that was generated from `Exits` has no line of its own, so errors point at its direction key. */
    Slice reported_element = declaration_get_element(element->declaration, DEFINITION_LINE_KEY).type
                                 ? element->name
                                 : value_as_slice(declaration_get_element(element->declaration, "Direction"));
    const Object *room =
        find_unique_room(loader, element->declaration->source_location, value_as_slice(element->value));
    if (!room)
        room = loader_resolve_reference(loader, element->declaration->source_location, reported_element,
                                        value_as_slice(element->value));
    Value placed = room ? property_get_value(object_get_own_property(room, NAME_placed)) : NIL;
    if (room && (!(room->flags & OBJECT_ROOM) || placed.type == VALUE_NIL))
        loader_report_error(loader, element->declaration->source_location, reported_element, "\"%s\" is not a room.",
                            value_as_slice(element->value).data);
    return placed;
}

Value element_read_words(const Element *element) {
    assert(element->value.type == VALUE_TABLE);
    array_each (entry, &element->value.as.table->entries)
        if (entry->key.type != VALUE_INTEGER || entry->value.type != VALUE_TEXT)
            return element_report_type_error(element, "a list of words");
    return loader_copy_value(element->loader, element->value);
}

static Value read_list(const Element *element) {
    array_each (entry, &element->value.as.table->entries)
        if (entry->key.type != VALUE_INTEGER || entry->value.type >= VALUE_TABLE)
            return element_report_type_error(element, "a list of numbers or text");
    return loader_copy_value(element->loader, element->value);
}

static Value read_duration(const Element *element) {
    Milliseconds duration;
    return value_to_duration(element->value, &duration) ? value_from_float((double)duration / 1000)
                                                        : element_report_type_error(element, DURATION_SYNTAX);
}

static Value read_duration_list(const Element *element) {
    Milliseconds duration;
    array_each (entry, &element->value.as.table->entries)
        if (entry->key.type != VALUE_INTEGER || !value_to_duration(entry->value, &duration))
            return element_report_type_error(element, "a list of times, each " DURATION_SYNTAX);
    return loader_copy_value(element->loader, element->value);
}

/* Sets one property for each group, because the world indexes objects by those properties. Returns NIL. */
static Value read_groups(const Element *element) {
    World *world = element->loader->world;
    Value words = element_read_words(element);
    for (uint32_t i = 0; i < table_get_count(value_as_table(words)); i++) {
        Name group = attribute_intern_group_property(world, value_as_slice(words.as.table->entries.items[i].value));
        world_set_property(world, element->declaration->definition, group, value_from_boolean(true), ZONE_NONE);
    }
    value_release(words);
    return NIL;
}

static Value read_wires(const Element *element) {
    loader_read_wires(element->loader, element->declaration, element->value.as.table);
    return NIL;
}

static Value read_states(const Element *element) {
    loader_read_states(element->loader, element->declaration, element->value.as.table);
    return NIL;
}

/* The reader of Exits, which declarations.c has already expanded. */
static Value ignore_element(const Element *) { return NIL; }

#define TYPE_BIT(type) (1U << (type))

static const struct {
    const char *name;        /* as it is written in a kind's Attributes */
    const char *expected;    /* completes the error message "NAME must be ..." */
    unsigned accepted_types; /* a TYPE_BIT for each ValueType that `read` accepts */
    /* Returns the owned property value, or NIL if there is none to set. If nullptr, the value is copied unchanged. */
    Value (*read)(const Element *element);
} ATTRIBUTE_TYPES[] = {
    {"text", "text", TYPE_BIT(VALUE_TEXT), read_markup},
    {"label", "text", TYPE_BIT(VALUE_TEXT), read_label},
    {"word", "text", TYPE_BIT(VALUE_TEXT), nullptr},
    {"words", "a list of words", TYPE_BIT(VALUE_TABLE), element_read_words},
    {"boolean", "true or false", TYPE_BIT(VALUE_BOOLEAN), nullptr},
    {"integer", "a whole number", TYPE_BIT(VALUE_INTEGER), nullptr},
    {"number", "a number", TYPE_BIT(VALUE_INTEGER) | TYPE_BIT(VALUE_FLOAT), nullptr},
    {"time", DURATION_SYNTAX, TYPE_BIT(VALUE_INTEGER) | TYPE_BIT(VALUE_FLOAT) | TYPE_BIT(VALUE_TEXT), read_duration},
    {"times", "a list of times", TYPE_BIT(VALUE_TABLE), read_duration_list},
    {"list", "a list", TYPE_BIT(VALUE_TABLE), read_list},
    {"groups", "a list of words", TYPE_BIT(VALUE_TABLE), read_groups},
    {"wires", "a list of wires", TYPE_BIT(VALUE_TABLE), read_wires},
    {"states", "a table of states", TYPE_BIT(VALUE_TABLE), read_states},
    {"direction", "a word, such as \"north\"", TYPE_BIT(VALUE_TEXT), read_direction},
    {"definition", "the name of a definition", TYPE_BIT(VALUE_TEXT), read_definition},
    {"room", "the name of a room", TYPE_BIT(VALUE_TEXT), read_room},
    {"exits", "of the form { east = \"room\" }", TYPE_BIT(VALUE_TABLE), ignore_element},
};

/* Reads an attribute whose `type` lists the allowed words, as "and|or|xor" does. */
static Value read_choice(const Element *element, Slice type) {
    for (Slice remaining = type; remaining.length;) {
        Slice choice = slice_pop_token(&remaining, '|');
        if (slice_equals_ignore_case(choice, slice_trim(value_as_slice(element->value)))) return value_new_text(choice);
    }
    loader_report_error(element->loader, element->declaration->source_location, element->name,
                        "%s must be one of %.*s, in quotes.", element->name.data, SLICE_ARGS(type));
    return NIL;
}

void element_read_attribute(const Element *element, Slice type) {
    World *world = element->loader->world;
    Name property = attribute_intern_property(world, element->name, &type);
    if (strchr(type.data, '|')) {
        world_set_property(world, element->declaration->definition, property, read_choice(element, type), ZONE_NONE);
        return;
    }
    if (slice_equals_string(type, "measure")) {
        const char *expected = spatial_validate_value(property, element->value);
        world_set_property(world, element->declaration->definition, property,
                           expected ? element_report_type_error(element, expected)
                                    : loader_copy_value(element->loader, element->value),
                           ZONE_NONE);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ATTRIBUTE_TYPES); i++) {
        if (!slice_equals_string(type, ATTRIBUTE_TYPES[i].name)) continue;
        Value value;
        if (!(ATTRIBUTE_TYPES[i].accepted_types & TYPE_BIT(element->value.type)))
            value = element_report_type_error(element, ATTRIBUTE_TYPES[i].expected);
        else if (ATTRIBUTE_TYPES[i].read)
            value = ATTRIBUTE_TYPES[i].read(element);
        else
            value = loader_copy_value(element->loader, element->value);
        if (value.type != VALUE_NIL)
            world_set_property(world, element->declaration->definition, property, value, ZONE_NONE);
        return;
    }
    loader_report_error(element->loader, element->declaration->source_location, element->name,
                        "its kind gives %s the type \"%s\", which does not exist.", element->name.data, type.data);
}
