#include "core/catalog/overrides.h"

#include "core/script/continuation/lexer.h"
#include "core/wire/wire.h"
#include "core/world/property.h"

/* ENGINE_beneath maps each property name to a linked stack of layers. A layer is a list of a shadowed value and the
 * next layer down. */
typedef enum : int { LAYER_VALUE = 0, LAYER_NEXT = 1, LAYER_FIELD_COUNT } LayerField;

Object *definition_get_for_object(const World *world, Object *object) {
    if (object->flags & OBJECT_DEFINITION) return object;
    Object *definition = object->prototype;
    bool is_placed = definition && definition_get_placed_instance(world, definition) == object;
    return is_placed && !definition_is_removed(definition) ? definition : nullptr;
}

static void set_table_entry(World *world, Object *definition, Name table_property, Name name, Value value) {
    Value key = value_new_text(world_get_name_string(world, name));
    world_set_property_entry(world, definition, table_property, key, value, definition->zone);
}

static const Table *get_top_layer(const World *world, const Table *shadowed_values, Name name) {
    return value_as_table(table_get(shadowed_values, table_key_from_text(world_get_name_string(world, name))));
}

Value overrides_get_shadowed_value(const World *world, const Table *shadowed_values, Name name) {
    return table_get_item(get_top_layer(world, shadowed_values, name), LAYER_VALUE);
}

void overrides_push_shadowed_value(World *world, Object *definition, Name name, Value value) {
    const Table *top_layer = get_top_layer(world, object_get_own_table(definition, ENGINE_beneath), name);
    Value fields[LAYER_FIELD_COUNT] = {value_copy(value), top_layer ? value_from_table(table_copy(top_layer)) : NIL};
    set_table_entry(world, definition, ENGINE_beneath, name,
                    value_from_table(table_new_record(fields, LAYER_FIELD_COUNT)));
}

Script *overrides_get_shadowed_script(const World *world, const Object *definition, Name name, const Script *script) {
    const Table *layer = get_top_layer(world, object_get_own_table(definition, ENGINE_beneath), name);
    for (const Table *candidate = layer; candidate; candidate = table_get_item_table(candidate, LAYER_NEXT))
        if (value_as_script(table_get_item(candidate, LAYER_VALUE)) == script)
            layer = table_get_item_table(candidate, LAYER_NEXT);
    return value_as_script(table_get_item(layer, LAYER_VALUE));
}

static void apply_override(World *world, Object *definition, Name name, Value value) {
    Value own_value = property_get_value(object_get_own_property(definition, name));
    if (own_value.type != VALUE_NIL) overrides_push_shadowed_value(world, definition, name, own_value);
    world_set_property(world, definition, name,
                       name == ENGINE_wires ? wires_merge(value_as_table(own_value), value_as_table(value))
                                            : value_copy(value),
                       ZONE_NONE);
}

static void restore_shadowed_value(World *world, Object *definition, Name name) {
    const Table *top_layer = get_top_layer(world, object_get_own_table(definition, ENGINE_beneath), name);
    world_set_property(world, definition, name, value_copy(table_get_item(top_layer, LAYER_VALUE)), ZONE_NONE);
    if (top_layer)
        set_table_entry(world, definition, ENGINE_beneath, name, value_copy(table_get_item(top_layer, LAYER_NEXT)));
}

void overrides_set_value(World *world, Object *definition, Name name, Value value) {
    if (overrides_get_value(world, definition, name).type != VALUE_NIL) restore_shadowed_value(world, definition, name);
    if (value.type != VALUE_NIL) apply_override(world, definition, name, value);
    set_table_entry(world, definition, ENGINE_edits, name, value);
}

/* Returns whether `function`, the source of a function in a file, has exactly the tokens of `body` as its body. */
static bool has_body(Slice function, Slice body) {
    for (Token token; (token = lexer_read_token(&function)).kind != TOKEN_END && !slice_equals_string(token.text, ")");)
        continue;
    for (Token token; (token = lexer_read_token(&body)).kind != TOKEN_END;)
        if (!slice_equals(token.text, lexer_read_token(&function).text)) return false;
    return slice_equals_string(lexer_read_token(&function).text, "end") &&
           slice_equals_string(slice_trim(function), ",");
}

/* Returns whether applying `override` to `file_value` would change nothing. */
static bool matches_file_value(Value file_value, Name name, Value override) {
    const Script *file_script = value_as_script(file_value), *override_script = value_as_script(override);
    if (file_script && override_script)
        return override_script->is_alias ? file_script->is_alias && file_script->digest == override_script->digest
                                         : has_body(shared_string_get_slice(file_script->source),
                                                    shared_string_get_slice(override_script->source));
    if (name != ENGINE_wires) return value_equals(file_value, override);
    Value merged = wires_merge(value_as_table(file_value), value_as_table(override));
    bool is_unchanged = value_equals(merged, file_value);
    value_release(merged);
    return is_unchanged;
}

void overrides_apply(World *world, Object *definition) {
    if (!overrides_get_table(definition)) return;
    Table *overrides = table_copy(overrides_get_table(definition));
    array_each (entry, &overrides->entries) {
        Name name = name_table_intern(world->names, value_as_slice(entry->key));
        Value file_value = property_get_value(object_get_own_property(definition, name));
        if (matches_file_value(file_value, name, entry->value))
            set_table_entry(world, definition, ENGINE_edits, name, NIL);
        else
            apply_override(world, definition, name, entry->value);
    }
    table_free(overrides);
}
