#include "fuzz.h"

#include <assert.h>

#include "core/text/sanitize.h"
#include "engine/engine.h"
#include "engine/event_dispatch.h"

static const char WORLD[] =
    "return { Def.Room { Name = 'hall', Title = 'Hall', Start = true, Exits = { down = 'cellar' },\n"
    "  Def.Door { Name = 'gate', Brief = 'a gate', Direction = 'north', To = 'yard' },\n"
    "  Def.Detail { Brief = 'a mural', Description = 'Faded.' },\n"
    "  Def.Thing { Brief = 'a table', Fixed = true, Surface = true, Def.Thing { Brief = 'a red cup' } },\n"
    "  Def.Thing { Name = 'box', Brief = 'a box', Container = true, Def.Thing { Brief = 'a brass key' } },\n"
    "  Def.Thing { Brief = 'a red cap', Wearable = 'head' }, Def.Thing { Name = 'cap', Brief = 'a red cap' },\n"
    "  Def.Thing { Brief = 'an axe', Wieldable = true },\n"
    "  Def.Thing { Name = 'lamp', Brief = 'a lamp', Lightable = true },\n"
    "  Def.Thing { Brief = 'a mug of ale', Drinkable = true }, Def.Thing { Brief = 'a coin', Quantity = 10 },\n"
    "  Def.Being { Name = 'rat', Brief = 'a rat', Def.Thing { Brief = 'a crumb' } } },\n"
    "Def.Room { Name = 'cellar', Title = 'Cellar', Dark = true, Exits = { up = 'hall' } },\n"
    "Def.Room { Name = 'yard', Title = 'Yard' } }\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_one_input((Slice){(const char *)data, size});
    return 0;
}

static void ignore_password(void *, void *, const char *, const char *) {}

static bool read_files(void *, SourceFiles *files, Buffer *) {
    source_files_add(files, SLICE("keep/hall.lua"), slice_from_string(WORLD));
    return true;
}

Game *fuzz_create_game() {
    Settings settings = settings_get_defaults();
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) report = {};
    read_files(nullptr, &files, &report);
    Game *game = game_new(&settings, (DriverCallbacks){.check_password = ignore_password, .read_files = read_files});
    if (!game_finish_restore(game) ||
        game_boot(game, &(BootOptions){.files = &files, .seed = 1, .claim_code = "FUZZ"}, &report) != BOOT_DONE)
        g_error("%s", buffer_get_string(&report));
    return game;
}

Session *fuzz_create_player(Game *game, const char *name) {
    Session *session = game_connect(game, nullptr);
    g_autofree char *line = g_strdup_printf("create %s password", name);
    game_handle_line(game, session, slice_from_string(line));
    game_handle_password_result(game, session, true, "hash");
    game_handle_line(game, session, SLICE("@claim FUZZ"));
    assert(session_is_playing(session));
    return session;
}

void fuzz_assert_displayable(Slice text) {
    for (const char *cursor = text.data, *end = slice_get_end(text); cursor < end; cursor = g_utf8_next_char(cursor)) {
        gunichar character = g_utf8_get_char_validated(cursor, end - cursor);
        assert(g_unichar_validate(character));
        if (character == '\33') {
            cursor++;
            assert(cursor < end && *cursor == '[');
            do cursor++;
            while (cursor < end && (g_ascii_isdigit(*cursor) || *cursor == ';'));
            assert(cursor < end && *cursor == 'm');
        } else {
            assert(character == '\r' || character == '\n' || sanitize_is_printable(character));
        }
    }
}

void fuzz_finish_turn(Game *game) {
    Turn turn = {};
    game_take_turn(game, &turn);
    array_each (session_output, &turn.outputs)
        if (!session_output->has_control_codes) fuzz_assert_displayable(buffer_get_slice(&session_output->bytes));
    turn_clear(&turn);
}
