/* Fuzzes the storage decoders. The input is decoded as one value, and then as rows, which are restored together with
 * the rows of a minimal world. */
#include <assert.h>

#include "core/world/lifecycle.h"
#include "core/world/serialization.h"
#include "core/world/value_pack.h"
#include "core/world/world.h"
#include "engine/engine.h"
#include "fuzz.h"

static void decode_value(Slice input) {
    Unpacker unpacker = {.remaining = input};
    Value value = value_unpack(&unpacker);
    g_auto(Buffer) packed = {};
    if (!unpacker.is_corrupt) value_pack(&packed, value);
    value_release(value);
    if (unpacker.is_corrupt) return;
    Unpacker repacked = {.remaining = buffer_get_slice(&packed)};
    value_release(value_unpack(&repacked));
    assert(!repacked.is_corrupt && !repacked.remaining.length);
}

/* Restores the rows of `kind` as the database would supply them: one row for each key, and no deletions. */
static bool restore_rows_of_kind(Game *game, RowKind kind, Slice rows, GHashTable *seen_keys) {
    Row row;
    for (Unpacker unpacker = {.remaining = rows}; row_unpack(&unpacker, &row, &(Slice){});) {
        if (row.kind != kind || row.cell_count == row_get_key_cell_count(kind)) continue;
        const Cell *last_key_cell = &row.cells[row_get_key_cell_count(kind) - 1];
        char *key =
            g_strdup_printf("%" G_GINT64_FORMAT " %.*s", row.cells[0].type == CELL_INTEGER ? row.cells[0].integer : 0,
                            SLICE_ARGS(last_key_cell->type == CELL_TEXT ? last_key_cell->bytes : SLICE("")));
        if (g_hash_table_add(seen_keys, key) && !game_restore_row(game, &row)) return false;
    }
    return true;
}

static void write_minimal_world(Buffer *rows) {
    World *world = world_new();
    world_finish_restore(world);
    for (int i = 0; i < 6; i++) world_create_object(world, nullptr, ZONE_NONE, 0);
    world_flush_changes(world, rows);
    world_free(world);
}

void fuzz_one_input(Slice input) {
    decode_value(input);
    g_auto(Buffer) minimal_rows = {};
    write_minimal_world(&minimal_rows);
    Settings settings = settings_get_defaults();
    Game *game = game_new(&settings, (DriverCallbacks){});
    bool is_valid = true;
    for (RowKind kind = 0; is_valid && kind < ROW_KIND_COUNT; kind++) {
        g_autoptr(GHashTable) seen_keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
        is_valid = restore_rows_of_kind(game, kind, input, seen_keys) &&
                   restore_rows_of_kind(game, kind, buffer_get_slice(&minimal_rows), seen_keys);
    }
    if (is_valid) (void)game_finish_restore(game); /* it may reject the rows, but must not crash */
    game_free(game);
}
