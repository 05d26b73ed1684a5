#include "cli/common/database.h"

#include "engine/engine.h"

static bool restore_row(void *game, const Row *row) { return game_restore_row(game, row); }

static bool finish_restore(void *game) { return game_finish_restore(game); }

static StoreReader make_store_reader(Game *game) {
    return (StoreReader){.context = game, .handle_row = restore_row, .handle_end = finish_restore};
}

bool cli_restore_game(Game *game, Store *store, Buffer *error) {
    return store_load(store, make_store_reader(game), error);
}

bool cli_restore_game_from_copy(Game *game, const char *copy_path, const char *original_path, Buffer *error) {
    return store_inspect(copy_path, original_path, make_store_reader(game), error);
}

bool cli_check_database_exists(const Settings *settings, Buffer *error) {
    if (g_file_test(settings->database_path, G_FILE_TEST_IS_REGULAR)) return true;
    buffer_printf(error, "There is no database at %s. Name the game's with --db.", settings->database_path);
    return false;
}
