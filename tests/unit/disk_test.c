/* The store's durability under power failures and I/O errors, and its format migrations. */
#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "faulty_disk.h"
#include "storage/store.h"

constexpr int KEY_COUNT = 1000;
constexpr int ROWS_PER_COMMIT = 40;
constexpr int INCONSISTENT_ROWS = -1;

typedef struct {
    char *directory;
    char *path;
    char *crash_directory; /* receives the files that a simulated power failure leaves */
    DiskFaults faults;
    FaultyDisk *disk;
    Store *store;
    GRand *random;
    int64_t acknowledged_count; /* the commits that store_commit has reported as durable */
    int64_t loaded[KEY_COUNT];  /* for each key, the number of the commit that last wrote it */
    int power_failure_period;   /* the power fails before one in this many writes and syncs; 0 for never */
    int power_failure_count;
    int compaction_interruption_count;
    int data_loss_count; /* power failures that lost an acknowledged commit */
    Buffer error;
} Fixture;

static int64_t get_written_key(int64_t commit_number, int64_t row) { return (commit_number * 37 + row) % KEY_COUNT; }

static bool commit_rows(Fixture *fixture) {
    static const char PADDING[150];
    g_auto(Buffer) rows = {};
    for (int row = 0; row < ROWS_PER_COMMIT; row++) {
        row_begin(&rows, ROW_TIMER, 5);
        row_append_integer(&rows, get_written_key(fixture->acknowledged_count + 1, row));
        for (int cell = 0; cell < 3; cell++) row_append_integer(&rows, fixture->acknowledged_count + 1);
        row_append_bytes(&rows, CELL_BLOB, (Slice){PADDING, sizeof PADDING});
    }
    bool is_committed = store_commit(fixture->store, buffer_get_slice(&rows), &fixture->error);
    fixture->acknowledged_count += is_committed;
    return is_committed;
}

static bool collect_row(void *loaded, const Row *row) {
    ((int64_t *)loaded)[row->cells[0].integer] = row->cells[1].integer;
    return true;
}

static bool accept_load(void *) { return true; }

static bool load_store(Fixture *fixture, Store *store) {
    memset(fixture->loaded, 0, sizeof fixture->loaded);
    return store &&
           store_load(store,
                      (StoreReader){.context = fixture->loaded, .handle_row = collect_row, .handle_end = accept_load},
                      &fixture->error);
}

/* Returns the number of the last commit in the loaded rows, or INCONSISTENT_ROWS unless they are exactly the result
 * of all commits up to that one. */
static int64_t count_loaded_commits(const Fixture *fixture) {
    int64_t last_commit_number = 0, expected[KEY_COUNT] = {};
    for (int key = 0; key < KEY_COUNT; key++) last_commit_number = MAX(last_commit_number, fixture->loaded[key]);
    for (int64_t number = 1; number <= last_commit_number; number++)
        for (int row = 0; row < ROWS_PER_COMMIT; row++) expected[get_written_key(number, row)] = number;
    return memcmp(expected, fixture->loaded, sizeof expected) ? INCONSISTENT_ROWS : last_commit_number;
}

static void clear_directory(const char *directory) {
    g_autoptr(GDir) entries = g_dir_open(directory, 0, nullptr);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(directory, name, nullptr);
        g_remove(path);
    }
}

static void simulate_power_failure(Fixture *fixture) {
    g_autofree char *path = g_build_filename(fixture->crash_directory, "game.db", nullptr);
    faulty_disk_write_crash_state(fixture->disk, fixture->crash_directory, fixture->random);
    Store *store = store_open(path, &fixture->error);
    fixture->data_loss_count +=
        !load_store(fixture, store) || count_loaded_commits(fixture) < fixture->acknowledged_count;
    fixture->power_failure_count++;
    fixture->compaction_interruption_count += fixture->store && store_is_compacting(fixture->store);
    if (store) store_close(store);
    clear_directory(fixture->crash_directory);
}

static void simulate_random_power_failure(void *context) {
    Fixture *fixture = context;
    if (fixture->power_failure_period && !g_rand_int_range(fixture->random, 0, fixture->power_failure_period))
        simulate_power_failure(fixture);
}

static void close_store(Fixture *fixture) { g_clear_pointer(&fixture->store, store_close); }

static bool reopen_with_format(Fixture *fixture, DatabaseFormat format) {
    close_store(fixture);
    Store *store = store_open_with_format(fixture->path, format, &fixture->error);
    bool is_loaded = load_store(fixture, store);
    fixture->store = store;
    return is_loaded;
}

static void run_commits(Fixture *fixture, int commit_count) {
    while (commit_count--) {
        assert_true(commit_rows(fixture));
        if (fixture->acknowledged_count % 30 == 0) store_begin_compaction(fixture->store);
    }
}

static int set_up(void **state) {
    Fixture *fixture = *state = g_new0(Fixture, 1);
    g_autofree char *directory = g_dir_make_tmp("belfry-XXXXXX", nullptr);
    fixture->directory = realpath(directory, nullptr);
    fixture->crash_directory = g_dir_make_tmp("belfry-XXXXXX", nullptr);
    fixture->path = g_build_filename(fixture->directory, "game.db", nullptr);
    fixture->faults = (DiskFaults){.before_io = simulate_random_power_failure, .context = fixture};
    fixture->disk = faulty_disk_new(fixture->directory, &fixture->faults);
    fixture->random = g_rand_new_with_seed(1);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    fixture->power_failure_period = 0;
    close_store(fixture);
    faulty_disk_free(fixture->disk);
    clear_directory(fixture->directory);
    int has_failed = g_rmdir(fixture->directory) || g_rmdir(fixture->crash_directory);
    g_rand_free(fixture->random);
    buffer_free(&fixture->error);
    g_free(fixture->directory);
    g_free(fixture->crash_directory);
    g_free(fixture->path);
    g_free(fixture);
    return has_failed;
}

static void test_power_failure_loses_no_commit(void **state) {
    Fixture *fixture = *state;
    for (int run = 0; run < 2; run++) {
        fixture->power_failure_period = 8;
        assert_true(reopen_with_format(fixture, CURRENT_DATABASE_FORMAT));
        fixture->power_failure_period = 60;
        run_commits(fixture, 200); /* enough for SQLite to restart its write-ahead log */
        assert_true(store_compact_all(fixture->store, &fixture->error));
        run_commits(fixture, 3);
        fixture->power_failure_period = 8;
        close_store(fixture);
    }
    assert_string_equal(buffer_get_string(&fixture->error), "");
    assert_int_equal(fixture->data_loss_count, 0);
    assert_true(fixture->power_failure_count > 100 && fixture->compaction_interruption_count > 10);
}

static void simulate_several_power_failures(void *fixture) {
    for (int i = 0; i < 8; i++) simulate_power_failure(fixture);
}

static void test_power_failure_during_creation_leaves_usable_file(void **state) {
    Fixture *fixture = *state;
    fixture->faults.before_io = simulate_several_power_failures;
    assert_true(reopen_with_format(fixture, CURRENT_DATABASE_FORMAT));
    fixture->faults.before_io = nullptr;
    assert_string_equal(buffer_get_string(&fixture->error), "");
    assert_true(fixture->power_failure_count > 0 && !fixture->data_loss_count);
}

static void test_ignored_syncs_cause_detectable_loss(void **state) {
    Fixture *fixture = *state;
    assert_true(reopen_with_format(fixture, CURRENT_DATABASE_FORMAT));
    fixture->faults.ignores_syncs = true;
    fixture->power_failure_period = 10;
    run_commits(fixture, 20);
    assert_true(fixture->data_loss_count > 0);
}

static void test_persistent_io_error_is_reported_and_loses_no_commit(void **state) {
    Fixture *fixture = *state;
    static const struct {
        int write_error, sync_failure_count;
        const char *message;
    } FAULTS[] = {
        {SQLITE_FULL, 0, "disk is full"}, {SQLITE_IOERR_WRITE, 0, "Input/output error"}, {0, 99, "Input/output error"}};
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        assert_true(reopen_with_format(fixture, CURRENT_DATABASE_FORMAT));
        assert_in_range(count_loaded_commits(fixture), fixture->acknowledged_count, fixture->acknowledged_count + 1);
        run_commits(fixture, 31);
        fixture->faults.write_error = FAULTS[i].write_error;
        fixture->faults.sync_failure_count = FAULTS[i].sync_failure_count;
        assert_false(commit_rows(fixture));
        assert_non_null(strstr(buffer_get_string(&fixture->error), FAULTS[i].message));
        close_store(fixture);
        fixture->error.length = fixture->faults.write_error = fixture->faults.sync_failure_count = 0;
        simulate_power_failure(fixture);
    }
    assert_int_equal(fixture->data_loss_count, 0);
}

static void test_transient_sync_failure_is_retried(void **state) {
    Fixture *fixture = *state;
    assert_true(reopen_with_format(fixture, CURRENT_DATABASE_FORMAT));
    for (int i = 0; i < 3; i++) {
        run_commits(fixture, 15);
        fixture->faults.sync_failure_count = 1;
        run_commits(fixture, 1);
        simulate_power_failure(fixture);
    }
    assert_int_equal(fixture->data_loss_count, 0);
}

static int add_column_and_negate(sqlite3 *database) {
    return sqlite3_exec(database, "ALTER TABLE timers ADD COLUMN extra; UPDATE timers SET due = -due", nullptr, nullptr,
                        nullptr);
}

static int negate_due_times(sqlite3 *database) {
    return sqlite3_exec(database, "UPDATE timers SET due = -due", nullptr, nullptr, nullptr);
}
static int fail_migration(sqlite3 *) { return SQLITE_FULL; }

/* Reopens the store with two migrations added to the current format: add_column_and_negate, then `last_migration`. */
static bool upgrade_store(Fixture *fixture, Migration *last_migration) {
    static Migration *migrations[16];
    memcpy(migrations, CURRENT_DATABASE_FORMAT.migrations,
           (size_t)CURRENT_DATABASE_FORMAT.version * sizeof *migrations);
    migrations[CURRENT_DATABASE_FORMAT.version] = add_column_and_negate;
    migrations[CURRENT_DATABASE_FORMAT.version + 1] = last_migration;
    return reopen_with_format(fixture, (DatabaseFormat){migrations, CURRENT_DATABASE_FORMAT.version + 2});
}

static void test_migrations_run_once_after_compaction_and_keep_backup(void **state) {
    Fixture *fixture = *state;
    assert_true(reopen_with_format(fixture, CURRENT_DATABASE_FORMAT));
    run_commits(fixture, 45);
    assert_true(store_has_backlog(fixture->store));
    for (int run = 0; run < 2; run++) {
        assert_true(upgrade_store(fixture, negate_due_times));
        assert_int_equal(count_loaded_commits(fixture), 45);
    }
    assert_false(reopen_with_format(fixture, CURRENT_DATABASE_FORMAT));
    assert_non_null(strstr(buffer_get_string(&fixture->error), "from a newer Belfry"));
    g_autofree char *backup_path = g_strdup_printf("%s.format-%d", fixture->path, CURRENT_DATABASE_FORMAT.version);
    g_free(fixture->path);
    fixture->path = g_steal_pointer(&backup_path);
    assert_true(reopen_with_format(fixture, CURRENT_DATABASE_FORMAT));
    assert_int_equal(count_loaded_commits(fixture), 45);
}

static void test_failed_migration_leaves_old_format(void **state) {
    Fixture *fixture = *state;
    assert_true(reopen_with_format(fixture, CURRENT_DATABASE_FORMAT));
    run_commits(fixture, 45);
    assert_false(upgrade_store(fixture, fail_migration));
    assert_true(reopen_with_format(fixture, CURRENT_DATABASE_FORMAT));
    assert_int_equal(count_loaded_commits(fixture), 45);
    assert_true(upgrade_store(fixture, negate_due_times));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_power_failure_loses_no_commit, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_power_failure_during_creation_leaves_usable_file, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_ignored_syncs_cause_detectable_loss, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_persistent_io_error_is_reported_and_loses_no_commit, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_transient_sync_failure_is_retried, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_migrations_run_once_after_compaction_and_keep_backup, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_failed_migration_leaves_old_format, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
