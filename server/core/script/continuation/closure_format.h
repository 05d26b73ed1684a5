/* The stored format of a saved closure: one record, then any deferred entries, then a 64-bit little-endian digest of
 * the preceding bytes. Tables and functions are numbered from 1 in the order in which their records begin, so that
 * shared and circular references survive.
 *
 * A table entry whose key is a table or a function is deferred, because such a key has no order other than its address.
 * Each deferred entry is three records: the table, the key and the value. They are sorted by the numbers of their keys,
 * so that the bytes are identical on every run. */
#pragma once

#include <stdint.h>

/* The tag that begins a record, with the data that follows the tag. These values are stored. */
typedef enum : uint32_t {
    SAVED_VALUE = 0,          /* a packed Value that is neither a table nor a script */
    SAVED_BACK_REFERENCE = 1, /* the number of an earlier table or function */
    SAVED_PERMANENT = 2,      /* the name of a permanent */
    SAVED_TABLE = 3,          /* length, entry count, a key and a value for each entry, then the metatable or nil */
    SAVED_FUNCTION = 4,       /* bytecode, then each upvalue */
    SAVED_C_CLOSURE = 5,      /* the name of its function, the upvalue count, then each upvalue */
    /* In place of an upvalue: the number of the function that shares it, and its index there. */
    SAVED_SHARED_UPVALUE = 6,
    SAVED_TABLE_WITH_DEFERRED_ENTRIES = 7, /* the count of deferred entries, then the data of SAVED_TABLE */
} SavedRecordKind;

constexpr int MAX_SAVED_DEPTH = 180; /* of nested records */
