#include "core/world/object.h"

static int compare_ids(const void *a, const void *b) { return COMPARE(*(const ObjectId *)a, *(const ObjectId *)b); }

void object_ids_sort(ObjectIds *ids) { array_sort(ids, compare_ids); }

bool object_inherits_from(const Object *object, const Object *ancestor) {
    while (object && object != ancestor) object = object->prototype;
    return object != nullptr;
}

bool object_exports_command(const Object *object, Slice command) {
    const Table *exports = value_as_table(object_get_property(object, NAME_exports));
    for (uint32_t i = 0; exports && i < exports->entries.count; i++)
        if (slice_equals_ignore_case(value_as_slice(exports->entries.items[i].value), command)) return true;
    return false;
}

bool object_is_fixture(const Object *object) {
    return object->flags & (OBJECT_ROOM | OBJECT_PART) ||
           (!(object->flags & OBJECT_BEING) && object->location && object->location->zone == object->zone &&
            object_is_property_true(object, NAME_fixed));
}

bool object_is_within(const Object *object, const Object *container) {
    while (object && object != container) object = object->location;
    return object != nullptr;
}

Object *object_get_next_within(const Object *object, const Object *root) {
    if (object_get_contents(object)->first) return object_get_contents(object)->first;
    while (object != root && !object->next) object = object->location;
    return object == root ? nullptr : object->next;
}
