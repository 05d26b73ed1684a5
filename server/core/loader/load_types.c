#include "core/loader/load_types.h"

void load_result_clear(LoadResult *result) {
    array_free(&result->created_objects);
    array_free(&result->definitions_with_changed_scripts);
    array_free(&result->definitions_with_changed_values);
    array_free(&result->removed_objects);
    buffer_free(&result->report);
}
