#include "core/loader/attribute_validation.h"

#include "core/loader/attribute_types.h"

/* Runs the loader's reader on a one-element declaration, inside a savepoint that is always rolled back. */
Value attribute_convert_value(Vm *vm, Catalog *catalog, Object *object, Attribute attribute, Value value,
                              Buffer *error) {
    World *world = vm->world;
    g_auto(LoadResult) result = {};
    g_autoptr(GHashTable) reported_lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(SharedString) empty_text = shared_string_new(SLICE(""));
    Loader loader = {.vm = vm,
                     .world = world,
                     .catalog = catalog,
                     .result = &result,
                     .reported_lines = reported_lines,
                     .remaining_suggestion_count = 1};
    Source source = {.file = {empty_text, empty_text}};
    Declaration declaration = {
        .source_location = {.source = &source, .file = &source.file, .line = 1, .zone = object->zone},
        .definition = object};
    Savepoint savepoint = undo_log_open_savepoint(&world->undo);
    Element element = {.loader = &loader, .declaration = &declaration, .name = attribute.name, .value = value};
    element_read_attribute(&element, attribute.declared_type);
    Value converted = result.error_count
                          ? NIL
                          : value_copy(object_get_property(
                                object, attribute_intern_property(world, attribute.name, &attribute.declared_type)));
    undo_log_roll_back(&world->undo, savepoint);
    Slice message = buffer_get_slice(&result.report);
    slice_pop_word(&message); /* skip the "FILE:LINE:" prefix */
    if (result.error_count) buffer_append(error, slice_trim(message));
    return converted;
}
