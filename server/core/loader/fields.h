/* Validates a table whose keys the engine defines, such as a verb or a transition. */
#pragma once

#include "core/loader/loader_state.h"

/* Sets of value types, with one bit for each ValueType. */
typedef enum : unsigned {
    ACCEPT_NONE = 0, /* in the zeroed element that ends an array of FieldSpec */
    ACCEPT_TEXT = 1 << VALUE_TEXT,
    ACCEPT_BOOLEAN = 1 << VALUE_BOOLEAN,
    ACCEPT_TABLE = 1 << VALUE_TABLE,
    ACCEPT_FUNCTION = 1 << VALUE_SCRIPT,
    ACCEPT_INTEGER = 1 << VALUE_INTEGER,
    ACCEPT_NUMBER = ACCEPT_INTEGER | 1 << VALUE_FLOAT,
    ACCEPT_ANY = ACCEPT_TEXT | ACCEPT_BOOLEAN | ACCEPT_TABLE | ACCEPT_FUNCTION | ACCEPT_NUMBER | 1 << VALUE_OBJECT,
} AcceptedTypes;

typedef struct {
    const char *name; /* the key; "" stands for the table's list items, and nullptr ends an array of FieldSpec */
    AcceptedTypes accepted_types;
} FieldSpec;

/* Warns of each key of `table` that is not in `fields`, and reports an error for each value of the wrong type.
 * Messages refer to the table as `table_name`, such as "a wire". */
void loader_check_fields(Loader *loader, SourceLocation location, const Table *table, const FieldSpec *fields,
                         const char *table_name);
