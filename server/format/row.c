#include "format/row.h"

static Cell unpack_cell(Unpacker *in) {
    uint64_t type = unpack_unsigned(in);
    Cell cell = {.type = (CellType)type};
    switch (type) {
    case CELL_INTEGER: cell.integer = unpack_signed(in); break;
    case CELL_REAL: cell.real = unpack_real(in); break;
    case CELL_TEXT:
    case CELL_BLOB: cell.bytes = unpack_bytes(in); break;
    default: in->is_corrupt = true;
    }
    return cell;
}

bool row_unpack(Unpacker *in, Row *row, Slice *key) {
    if (!in->remaining.length) return false;
    uint64_t cell_count = unpack_unsigned(in);
    const char *key_start = in->remaining.data;
    uint64_t kind = unpack_unsigned(in);
    if (kind >= ROW_KIND_COUNT || cell_count > MAX_ROW_CELL_COUNT ||
        (int)cell_count < row_get_key_cell_count((RowKind)kind)) {
        in->is_corrupt = true;
        return false;
    }
    row->kind = (RowKind)kind;
    row->cell_count = (int)cell_count;
    for (int i = 0; i < row->cell_count; i++) {
        row->cells[i] = unpack_cell(in);
        if (i + 1 == row_get_key_cell_count(row->kind)) *key = slice_from_range(key_start, in->remaining.data);
    }
    return !in->is_corrupt;
}
