#include "core/loader/dependencies.h"

#include <assert.h>
#include <stdlib.h>

#include "core/catalog/catalog.h"

void loader_add_dependency(SourceLocation location, Zone zone, Slice name) {
    if (location.source->is_fresh) array_push(&location.source->dependencies, catalog_hash_name(zone, name));
}

static int compare_hashes(const void *a, const void *b) { return COMPARE(*(const guint *)a, *(const guint *)b); }

bool source_has_dependency(const Source *source, guint name_hash) {
    assert(!source->is_fresh);
    return source->dependencies.count && bsearch(&name_hash, source->dependencies.items, source->dependencies.count,
                                                 sizeof name_hash, compare_hashes);
}

void source_sort_dependencies(Source *source) {
    uint32_t unique_count = 0;
    array_sort(&source->dependencies, compare_hashes);
    array_each (name_hash, &source->dependencies)
        if (!unique_count || source->dependencies.items[unique_count - 1] != *name_hash)
            source->dependencies.items[unique_count++] = *name_hash;
    source->dependencies.items = g_renew(guint, source->dependencies.items, unique_count);
    source->dependencies.count = source->dependencies.capacity = unique_count;
}
