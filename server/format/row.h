/* The row format, in which persistent state passes between the engine, which has no SQL, and the storage layer, which
 * knows no game types. A change set is a sequence of packed rows. A row that has only its key cells is a deletion.
 * docs/storage.md specifies the encoding and the columns. */
#pragma once

#include <assert.h>

#include "base/pack.h"

/* The table that a row belongs to. These values are stored. Rows are restored in this order. */
typedef enum : uint8_t {
    ROW_OBJECT = 0,
    ROW_PROPERTY = 1,
    ROW_TIMER = 2,
    ROW_FILE = 3,
    ROW_KIND_COUNT,
} RowKind;

/* These values are stored. */
typedef enum : uint8_t {
    CELL_INTEGER = 0,
    CELL_REAL = 1,
    CELL_TEXT = 2,
    CELL_BLOB = 3,
} CellType;

constexpr int MAX_ROW_CELL_COUNT = 6;

typedef struct {
    CellType type;
    int64_t integer; /* the value of a CELL_INTEGER */
    double real;     /* the value of a CELL_REAL */
    Slice bytes;     /* the value of a CELL_TEXT or CELL_BLOB; borrowed */
} Cell;

typedef struct {
    RowKind kind;
    int cell_count;
    Cell cells[MAX_ROW_CELL_COUNT];
} Row;

/* Returns how many leading cells form the primary key of a row of `kind`. */
static inline int row_get_key_cell_count(RowKind kind) { return kind == ROW_PROPERTY ? 2 : 1; }

/* Appends the header of a row to `out`. The caller must then append exactly `cell_count` cells. */
static inline void row_begin(Buffer *out, RowKind kind, int cell_count) {
    assert(cell_count >= row_get_key_cell_count(kind) && cell_count <= MAX_ROW_CELL_COUNT);
    buffer_append_byte(out, cell_count);
    buffer_append_byte(out, (int)kind);
}

static inline void row_append_integer(Buffer *out, int64_t integer) {
    buffer_append_byte(out, CELL_INTEGER);
    pack_signed(out, integer);
}

static inline void row_append_real(Buffer *out, double real) {
    buffer_append_byte(out, CELL_REAL);
    pack_real(out, real);
}

static inline void row_append_bytes(Buffer *out, CellType type, Slice bytes) {
    assert(type == CELL_TEXT || type == CELL_BLOB);
    buffer_append_byte(out, (int)type);
    pack_bytes(out, bytes);
}

/* Reads the next row of `in` into `row`, and sets `key` to the packed bytes of its kind and key cells. Both point
 * into the input. Returns false at the end of the input, or if the row is malformed, which also sets
 * `in->is_corrupt`. */
[[nodiscard]] bool row_unpack(Unpacker *in, Row *row, Slice *key);
