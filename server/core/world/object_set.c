#include "core/world/object_set.h"

Object *object_set_find(GHashTable *set, Name property, Slice text) {
    g_autoptr(SharedString) key = shared_string_new(text);
    Object probe = {.property_count = 1,
                    .properties = &(Property){.name = property, .type = VALUE_TEXT, .as.text = key}};
    return g_hash_table_lookup(set, &probe);
}
