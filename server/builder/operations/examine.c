#include "builder/operations/examine.h"

#include "builder/operations/literal.h"
#include "core/catalog/overrides.h"
#include "core/world/table_fields.h"

/* Returns false for the engine's internal properties, whose names have a prefix other than that of scripts or
 * groups. */
static bool is_listed_property(Slice name) {
    return !memchr(name.data, ':', name.length) || slice_starts_with(name, SLICE("lua:")) ||
           slice_starts_with(name, SLICE(GROUP_PREFIX));
}

/* Returns the `source` field for `property`, an own property of `owner`. */
static const char *get_value_source(const World *world, const Object *owner, const Property *property) {
    if (!(owner->flags & OBJECT_DEFINITION)) return "play";
    if (overrides_get_value(world, owner, property->name).type) return "builder";
    bool is_builtin = property->type == VALUE_SCRIPT ? property->as.script->is_trusted : !owner->zone;
    return is_builtin ? "stock" : "file";
}

/* Returns the row for `property`, which `object` gets from `owner`: itself or one of its prototypes. */
static Value describe_property(const World *world, const Object *object, const Object *owner,
                               const Property *property) {
    Slice name = world_get_name_string(world, property->name);
    g_auto(Buffer) text = {};
    literal_format_property(&text, world, object, name, property_get_value(property));
    Slice value = buffer_get_slice(&text), remaining = slice_trim(value);
    Table *row = table_new();
    table_set_text_field(row, "name", name);
    table_set_text_field(row, "value", property->type == VALUE_SCRIPT ? slice_pop_token(&remaining, '\n') : value);
    table_set_text_field(row, "from", owner == object ? SLICE("") : object_get_text(owner, NAME_path));
    table_set_field(row, "script", value_from_boolean(property->type == VALUE_SCRIPT));
    table_set_text_field(row, "source", slice_from_string(get_value_source(world, owner, property)));
    return value_from_table(row);
}

Value examine_list_properties(BuilderRequest *request, Object *object) {
    if (!request_check_editable(request, object)) return NIL;
    const World *world = request->game->world;
    g_auto(Value) rows_by_name = value_from_table(table_new());
    for (const Object *owner = object; owner; owner = owner->prototype) {
        for (uint32_t i = 0; i < owner->property_count; i++) {
            const Property *property = &owner->properties[i];
            Slice name = world_get_name_string(world, property->name);
            if (is_listed_property(name) && !name_is_read_only(property->name) &&
                !table_get(rows_by_name.as.table, table_key_from_text(name)).type)
                table_set_by_text(rows_by_name.as.table, name, describe_property(world, object, owner, property));
        }
    }
    Table *rows = table_new();
    array_each (entry, &rows_by_name.as.table->entries) table_append_item(rows, value_copy(entry->value));
    return value_from_table(rows);
}
