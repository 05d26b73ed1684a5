/* Compares the store with an in-memory model of its rows, through commits, compaction and reopening. */
#include <glib/gstdio.h>
#include <setjmp.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "saved_rows.h"
#include "storage/store.h"

/* The number of distinct values in the first and the second key cell. They are small, so that rows are often replaced
 * and deleted. */
constexpr int FIRST_KEY_COUNT = 300;
constexpr int SECOND_KEY_COUNT = 7;

typedef struct {
    char *directory, *path;
    Store *store;
    GRand *random;
    GHashTable *model, *loaded; /* packed rows, by their packed keys */
    RowKind last_kind;
    guint max_row_count; /* the reader reports corruption above this count; 0 for no limit */
    Buffer error;
} Fixture;

static GBytes *pack_row(const Row *row, int cell_count) {
    Buffer out = {};
    row_begin(&out, row->kind, cell_count);
    for (const Cell *cell = row->cells; cell < row->cells + cell_count; cell++) {
        if (cell->type == CELL_INTEGER) row_append_integer(&out, cell->integer);
        if (cell->type == CELL_REAL) row_append_real(&out, cell->real);
        if (cell->type == CELL_TEXT || cell->type == CELL_BLOB) row_append_bytes(&out, cell->type, cell->bytes);
    }
    return g_bytes_new_take(out.data, out.length);
}

static void apply_row(GHashTable *rows, const Row *row) {
    g_autoptr(GBytes) key = pack_row(row, row_get_key_cell_count(row->kind));
    if (row->cell_count == row_get_key_cell_count(row->kind))
        g_hash_table_remove(rows, key);
    else
        g_hash_table_insert(rows, g_bytes_ref(key), pack_row(row, row->cell_count));
}

/* Returns one of `key_count` distinct cells, or an arbitrary cell if `key_count` is 0. */
static Cell make_random_cell(GRand *random, CellType type, int key_count) {
    static const char BYTES[FIRST_KEY_COUNT + 32] = "12\0\xff caf\xc3\xa9'; --";
    if (type == CELL_INTEGER)
        return (Cell){.type = type,
                      .integer = key_count ? g_rand_int_range(random, 0, key_count)
                                           : (int64_t)((uint64_t)g_rand_int(random) << g_rand_int(random) % 33)};
    if (type == CELL_REAL) return (Cell){.type = type, .real = g_rand_int_range(random, 1, 100) / 4.0};
    return (Cell){.type = type, .bytes = {BYTES, (size_t)g_rand_int_range(random, 0, key_count ? key_count : 32)}};
}

static Row make_random_row(GRand *random) {
    /* Column types: i for integer, r for real, t for text, b for blob, and ? for any. */
    static const char TYPES[] = "irtb", *const COLUMNS[ROW_KIND_COUNT] = {[ROW_OBJECT] = "iiiiii",
                                                                          [ROW_PROPERTY] = "it?i",
                                                                          [ROW_TIMER] = "iiiib",
                                                                          [ROW_FILE] = "tt"};
    Row row = {.kind = (RowKind)g_rand_int_range(random, 0, ROW_KIND_COUNT)};
    row.cell_count = g_rand_int(random) % 4 ? (int)strlen(COLUMNS[row.kind]) : row_get_key_cell_count(row.kind);
    for (int i = 0; i < row.cell_count; i++) {
        const char *type = strchr(TYPES, COLUMNS[row.kind][i]);
        int key_count = i >= row_get_key_cell_count(row.kind) ? 0 : i ? SECOND_KEY_COUNT : FIRST_KEY_COUNT;
        row.cells[i] = make_random_cell(random, (CellType)(type ? type - TYPES : g_rand_int(random) % 4), key_count);
    }
    return row;
}

static void add_row(Fixture *fixture, Row row, Buffer *changes) {
    g_autoptr(GBytes) bytes = pack_row(&row, row.cell_count);
    buffer_append(changes, (Slice){g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes)});
    apply_row(fixture->model, &row);
}

static void commit_random_rows(Fixture *fixture, int row_count) {
    g_auto(Buffer) changes = {};
    while (row_count--) add_row(fixture, make_random_row(fixture->random), &changes);
    assert_true(store_commit(fixture->store, buffer_get_slice(&changes), &fixture->error));
}

static void commit_new_properties(Fixture *fixture, int row_count) {
    g_auto(Buffer) changes = {};
    while (row_count--) {
        Cell object = {.type = CELL_INTEGER, .integer = g_hash_table_size(fixture->model)},
             text = make_random_cell(fixture->random, CELL_TEXT, 0);
        add_row(fixture, (Row){.kind = ROW_PROPERTY, .cell_count = 4, .cells = {object, text, text, object}}, &changes);
    }
    assert_true(store_commit(fixture->store, buffer_get_slice(&changes), &fixture->error));
}

static bool collect_row(void *context, const Row *row) {
    Fixture *fixture = context;
    assert_true(row->kind >= fixture->last_kind);
    fixture->last_kind = row->kind;
    apply_row(fixture->loaded, row);
    return !fixture->max_row_count || g_hash_table_size(fixture->loaded) <= fixture->max_row_count;
}

static bool accept_load(void *) { return true; }
static bool reject_load(void *) { return false; }

static bool reopen_store(Fixture *fixture, bool (*handle_end)(void *context)) {
    g_clear_pointer(&fixture->store, store_close);
    g_hash_table_remove_all(fixture->loaded);
    fixture->last_kind = 0;
    fixture->store = store_open(fixture->path, &fixture->error);
    assert_non_null(fixture->store);
    return store_load(fixture->store,
                      (StoreReader){.context = fixture, .handle_row = collect_row, .handle_end = handle_end},
                      &fixture->error);
}

static void assert_reload_matches_model(Fixture *fixture) {
    assert_true(reopen_store(fixture, accept_load));
    assert_false(store_has_backlog(fixture->store));
    assert_int_equal(g_hash_table_size(fixture->loaded), g_hash_table_size(fixture->model));
    GHashTableIter rows;
    g_hash_table_iter_init(&rows, fixture->model);
    for (gpointer key, row; g_hash_table_iter_next(&rows, &key, &row);) {
        assert_true(g_hash_table_contains(fixture->loaded, key));
        assert_true(g_bytes_equal(g_hash_table_lookup(fixture->loaded, key), row));
    }
}

static int set_up(void **state) {
    Fixture *fixture = *state = g_new(Fixture, 1);
    char *directory = g_dir_make_tmp("belfry-XXXXXX", nullptr);
    *fixture = (Fixture){.directory = directory,
                         .path = g_build_filename(directory, "game.db", nullptr),
                         .random = g_rand_new_with_seed(1),
                         .model = saved_rows_new(),
                         .loaded = saved_rows_new()};
    return !reopen_store(fixture, accept_load);
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    store_close(fixture->store);
    int has_failed = g_remove(fixture->path) || g_rmdir(fixture->directory);
    g_hash_table_destroy(fixture->model);
    g_hash_table_destroy(fixture->loaded);
    g_rand_free(fixture->random);
    buffer_free(&fixture->error);
    g_free(fixture->path);
    g_free(fixture->directory);
    g_free(fixture);
    return has_failed;
}

static void test_random_operations_match_model(void **state) {
    Fixture *fixture = *state;
    int interrupted_pass_count = 0;
    for (int step = 0; step < 1000; step++) {
        int choice = g_rand_int_range(fixture->random, 0, 100);
        if (choice < 80) {
            commit_random_rows(fixture, choice % 2 ? 0 : g_rand_int_range(fixture->random, 1, 200));
        } else if (choice < 92) {
            store_begin_compaction(fixture->store);
        } else if (choice < 94) {
            assert_true(store_compact_all(fixture->store, &fixture->error));
            assert_false(store_has_backlog(fixture->store));
        } else {
            interrupted_pass_count += store_is_compacting(fixture->store);
            assert_reload_matches_model(fixture);
        }
    }
    assert_reload_matches_model(fixture);
    assert_true(interrupted_pass_count > 0);
}

static void test_backlog_starts_compaction_and_commits_finish_it(void **state) {
    Fixture *fixture = *state;
    for (int commit_count = 0; !store_is_compacting(fixture->store); commit_count++) {
        assert_in_range(commit_count, 0, 100);
        commit_random_rows(fixture, 5000);
    }
    for (int commit_count = 0; store_is_compacting(fixture->store); commit_count++) {
        assert_in_range(commit_count, 0, 1000);
        commit_random_rows(fixture, 0);
    }
    assert_false(store_has_backlog(fixture->store));
    assert_reload_matches_model(fixture);
}

static void test_rejected_load_loses_no_rows(void **state) {
    Fixture *fixture = *state;
    commit_random_rows(fixture, 1000);
    assert_false(reopen_store(fixture, reject_load));
    assert_non_null(strstr(buffer_get_string(&fixture->error), "is damaged"));
    assert_reload_matches_model(fixture);
}

static void test_load_reads_all_rows_around_batch_boundary(void **state) {
    Fixture *fixture = *state;
    commit_new_properties(fixture, (1 << 15) - 2);
    for (int i = 0; i < 3; i++) {
        commit_new_properties(fixture, 1);
        assert_reload_matches_model(fixture);
    }
    fixture->max_row_count = 5000;
    assert_false(reopen_store(fixture, accept_load));
    assert_int_equal(g_hash_table_size(fixture->loaded), 5001);
    assert_non_null(strstr(buffer_get_string(&fixture->error), "is damaged"));
    fixture->max_row_count = 0;
    assert_reload_matches_model(fixture);
}

static void test_compaction_ends_after_external_deletion_of_change_log(void **state) {
    Fixture *fixture = *state;
    commit_random_rows(fixture, 10);
    sqlite3 *other_connection;
    assert_int_equal(sqlite3_open(fixture->path, &other_connection), SQLITE_OK);
    assert_int_equal(sqlite3_exec(other_connection, "DELETE FROM changes", nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(other_connection);
    assert_true(store_compact_all(fixture->store, &fixture->error));
    assert_false(store_has_backlog(fixture->store));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_random_operations_match_model, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_backlog_starts_compaction_and_commits_finish_it, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_rejected_load_loses_no_rows, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_load_reads_all_rows_around_batch_boundary, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_compaction_ends_after_external_deletion_of_change_log, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
