#include "base/names.h"

#include <assert.h>

#include "base/array.h"

constexpr uint32_t INITIAL_SLOT_COUNT = 1024;
constexpr size_t STRING_CHUNK_BYTES = 4096;

typedef struct {
    Slice text;
    uint32_t hash;
} NameEntry;

/* A hash table with linear probing, at most half full. Markup and loading look up a name for each field and row. */
struct NameTable {
    Array(NameEntry) entries; /* indexed by Name */
    Name *slots;              /* NAME_NONE marks an empty slot */
    uint32_t slot_mask;       /* the slot count, a power of two, minus 1 */
    GStringChunk *strings;    /* owns the text of `entries` */
};

/* Returns the slot that contains `text`, or the empty slot where it belongs. */
static Name *find_slot(const NameTable *names, Slice text, uint32_t hash) {
    for (uint32_t index = hash;; index++) {
        Name *slot = &names->slots[index & names->slot_mask];
        const NameEntry *entry = &names->entries.items[*slot];
        if (!*slot || (entry->hash == hash && slice_equals(entry->text, text))) return slot;
    }
}

static void resize_slots(NameTable *names, uint32_t slot_count) {
    g_free(names->slots);
    names->slots = g_new0(Name, slot_count);
    names->slot_mask = slot_count - 1;
    for (Name name = 1; name < names->entries.count; name++)
        *find_slot(names, names->entries.items[name].text, names->entries.items[name].hash) = name;
}

NameTable *name_table_new(const char *const *known_names, size_t count) {
    NameTable *names = g_new0(NameTable, 1);
    names->strings = g_string_chunk_new(STRING_CHUNK_BYTES);
    array_push(&names->entries, (NameEntry){.text = SLICE("")});
    resize_slots(names, INITIAL_SLOT_COUNT);
    for (size_t i = 0; i < count; i++) name_table_intern(names, slice_from_string(known_names[i]));
    assert(names->entries.count == count + 1);
    return names;
}

void name_table_free(NameTable *names) {
    g_string_chunk_free(names->strings);
    array_free(&names->entries);
    g_free(names->slots);
    g_free(names);
}

Name name_table_intern(NameTable *names, Slice text) {
    uint32_t hash = slice_compute_hash(text);
    Name *slot = find_slot(names, text, hash);
    if (*slot || !text.length) return *slot;
    Name name = *slot = names->entries.count;
    Slice copy = {g_string_chunk_insert_len(names->strings, text.data, (gssize)text.length), text.length};
    array_push(&names->entries, (NameEntry){copy, hash});
    if (name > names->slot_mask / 2) resize_slots(names, 2 * (names->slot_mask + 1));
    return name;
}

Name name_table_find(const NameTable *names, Slice text) { return *find_slot(names, text, slice_compute_hash(text)); }

uint32_t name_table_get_count(const NameTable *names) { return names->entries.count; }

Slice name_table_get_string(const NameTable *names, Name name) {
    assert(name < names->entries.count);
    return names->entries.items[name].text;
}
