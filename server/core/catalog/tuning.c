#include "core/catalog/tuning.h"

#include "core/text/words.h"
#include "core/world/table.h"

Value tuning_get_entry(const Table *table, Slice name) {
    g_auto(Buffer) folded = {};
    words_append_folded(&folded, name);
    return table_get(table, table_key_from_text(buffer_get_slice(&folded)));
}

const Table *tuning_get_fallback_group(const Table *groups, const Table *group) {
    return value_as_table(tuning_get_entry(groups, value_as_slice(table_get_field(group, TUNING_FALLBACK_NAME))));
}

Value tuning_resolve_value(const Table *groups, Slice group_name, Slice key) {
    const Table *group = value_as_table(tuning_get_entry(groups, group_name));
    for (int depth = 0; group && depth < MAX_TUNING_FALLBACK_DEPTH;
         depth++, group = tuning_get_fallback_group(groups, group)) {
        Value value = tuning_get_entry(group, key);
        if (value.type != VALUE_NIL) return value;
    }
    return tuning_get_entry(value_as_table(table_get_field(groups, TUNING_FALLBACK_NAME)), key);
}

Suggestion tuning_find_nearest_key(const Table *table, Slice misspelt_key) {
    Suggestion suggestion = {.input = misspelt_key};
    for (uint32_t i = 0; table && i < table->entries.count; i++)
        suggestion_add_candidate(&suggestion, value_as_slice(table->entries.items[i].key));
    return suggestion;
}

Value tuning_get_value(const Catalog *catalog, Slice group, Slice key) {
    return tuning_resolve_value(catalog->tuning_groups, group, key);
}

Slice tuning_get_refusal(const Catalog *catalog, const char *key) {
    return value_as_slice(tuning_get_value(catalog, SLICE("Refusals"), slice_from_string(key)));
}

void tuning_suggest_name(const Catalog *catalog, Slice group, Slice key, Buffer *out) {
    const Table *group_table = value_as_table(tuning_get_entry(catalog->tuning_groups, group));
    Suggestion suggestion = group_table ? tuning_find_nearest_key(group_table, key)
                                        : tuning_find_nearest_key(catalog->tuning_groups, group);
    suggestion_append_hint(&suggestion, out);
}
