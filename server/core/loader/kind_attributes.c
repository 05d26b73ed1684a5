#include "core/loader/kind_attributes.h"

#include "core/text/words.h"
#include "core/world/property.h"
#include "core/world/table.h"

/* The ENGINE_attributes table of a kind maps each property name to a list with these items. */
typedef enum : int { FIELD_NAME, FIELD_TYPE, FIELD_DECLARED_TYPE, FIELD_IS_REQUIRED, FIELD_COUNT } AttributeField;

Name attribute_intern_group_property(World *world, Slice group) {
    g_auto(Buffer) name = {};
    group = slice_trim(group);
    buffer_append_string(&name, GROUP_PREFIX);
    words_append_folded(&name, slice_skip(group, slice_starts_with(group, SLICE("@"))));
    return name_table_intern(world->names, buffer_get_slice(&name));
}

Name attribute_intern_property(World *world, Slice attribute, Slice *type) {
    const char *suffix = strstr(type->data, " as ");
    if (suffix) {
        attribute = slice_from_string(suffix + strlen(" as "));
        *type = slice_from_range(type->data, suffix);
    }
    g_auto(Buffer) name = {};
    for (size_t i = 0; i < attribute.length; i++) {
        if (i && g_ascii_isupper(attribute.data[i]) && !g_ascii_isupper(attribute.data[i - 1]))
            buffer_append_byte(&name, '_');
        buffer_append_byte(&name, g_ascii_tolower(attribute.data[i]));
    }
    return name_table_intern(world->names, buffer_get_slice(&name));
}

void attribute_register(World *world, Object *kind, Value name, Slice declared_type, bool is_required) {
    Slice type = declared_type;
    Name property = attribute_intern_property(world, value_as_slice(name), &type);
    Value fields[FIELD_COUNT] = {[FIELD_NAME] = value_retain(name),
                                 [FIELD_TYPE] = value_new_text(type),
                                 [FIELD_DECLARED_TYPE] = value_new_text(declared_type),
                                 [FIELD_IS_REQUIRED] = value_from_boolean(is_required)};
    world_set_property_entry(world, kind, ENGINE_attributes, value_new_text(world_get_name_string(world, property)),
                             value_from_table(table_new_record(fields, FIELD_COUNT)), ZONE_NONE);
}

Attribute attribute_get_by_property(const Object *object, Slice property) {
    const Table *record = nullptr;
    for (; object && !record; object = object->prototype)
        record =
            value_as_table(table_get(object_get_own_table(object, ENGINE_attributes), table_key_from_text(property)));
    return (Attribute){.name = table_get_item_text(record, FIELD_NAME),
                       .type = table_get_item_text(record, FIELD_TYPE),
                       .declared_type = table_get_item_text(record, FIELD_DECLARED_TYPE),
                       .is_required = table_is_item_true(record, FIELD_IS_REQUIRED)};
}

Slice attribute_find_property(const Object *object, Slice name, Suggestion *suggestion) {
    for (; object; object = object->prototype) {
        const Table *attributes = object_get_own_table(object, ENGINE_attributes);
        for (uint32_t i = 0; i < table_get_count(attributes); i++) {
            Slice property = value_as_slice(attributes->entries.items[i].key);
            if (slice_equals_ignore_case(name, property) ||
                slice_equals_ignore_case(name,
                                         table_get_item_text(attributes->entries.items[i].value.as.table, FIELD_NAME)))
                return property;
            suggestion_add_candidate(suggestion, property);
        }
    }
    return SLICE("");
}

Slice attribute_find_missing(const World *world, const Object *object) {
    for (const Object *kind = object; kind; kind = kind->prototype) {
        const Table *attributes = object_get_own_table(kind, ENGINE_attributes);
        for (uint32_t i = 0; i < table_get_count(attributes); i++) {
            Slice property = value_as_slice(attributes->entries.items[i].key);
            const Table *record = attributes->entries.items[i].value.as.table;
            if (!table_is_item_true(record, FIELD_IS_REQUIRED)) continue;
            bool is_machine = slice_equals_string(table_get_item_text(record, FIELD_TYPE), "states");
            Name stored_name = is_machine ? ENGINE_machine : name_table_find(world->names, property);
            if (!object_get_property(object, stored_name).type) return property;
        }
    }
    return SLICE("");
}
