/* Accessors for tables that are used like structs, with a string key for each field. */
#pragma once

#include "core/world/table.h"

/* Sets `field` of `table`, and takes ownership of `value`. */
static inline void table_set_field(Table *table, const char *field, Value value) {
    table_set_by_text(table, slice_from_string(field), value);
}

/* Sets `field` of `table` to a copy of `text`. */
static inline void table_set_text_field(Table *table, const char *field, Slice text) {
    table_set_field(table, field, value_new_text(text));
}

/* Returns the text in `field`, borrowed from `table`. Returns "" if `table` is nullptr or the field is not text. */
static inline const char *table_get_string_field(const Table *table, const char *field) {
    return value_as_slice(table_get_field(table, field)).data;
}

/* Returns the integer in `field`. Returns 0 if `table` is nullptr or the field is absent. */
static inline int64_t table_get_integer_field(const Table *table, const char *field) {
    return value_as_integer(table_get_field(table, field));
}

/* Loops with `item` set to each element of `list`, which is nullptr or a list that holds only tables. */
#define tables_each(item, list)                                                      \
    for (const Table *item, *list_ = (list), *once_ = list_; once_; once_ = nullptr) \
        for (uint32_t index_ = 0;                                                    \
             index_ < list_->entries.count && (item = list_->entries.items[index_].value.as.table); index_++)
