/* Runs scripts of random API calls in a real game. A script that ends in an error must leave the world, the timers
 * and the output unchanged, and the saved rows must always restore the live world. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/world/hooks.h"
#include "core/world/value_pack.h"
#include "engine/engine.h"
#include "engine/event_dispatch.h"
#include "game/session/session.h"
#include "saved_rows.h"

constexpr int GAME_COUNT = 3;
constexpr int ROUND_COUNT = 500;
constexpr int MAX_CALL_COUNT = 12;
constexpr int ROUNDS_PER_RESTORE = 100;

static const char WORLD_SOURCE[] =
    "local function thing(name) return Def.Thing{ Name = name, Brief = 'a ' .. name, Edible = true, Bites = 2,\n"
    "  Props = { list = { 1, 2, { 3 } }, seen = { a = { b = 1 } } }, Def.Detail{ Brief = 'a dent' },\n"
    "  TickCommand = function(self) self.ticks = (self.ticks or 0) + 1 end,\n"
    "  ['lua:react-post:take'] = function(self) self.taken = math.random(100) end,\n"
    "  ['lua:witness-post:say'] = function(self, actor) self.seen[actor] = true end,\n"
    "  ['lua:act:stop'] = function(self) world.stops = (world.stops or 0) + 1 end } end\n"
    "return { Def.Room{ Name = 'hall', Title = 'Hall', Start = true,\n"
    "  Def.Door{ Name = 'door', Direction = 'east', To = 'lane' },\n"
    "  thing('cup'), thing('pot'), thing('jar'), Def.Being{ Name = 'cat', Brief = 'a cat' },\n"
    "  Def.Thing{ Name = 'coin', Brief = 'a coin', Quantity = 50 } }, Def.Room{ Name = 'lane', Title = 'Lane' },\n"
    "  Def.Thing{ Name = 'driver', Brief = 'a driver' } }";

/* `a` and `b` are objects, and `n` is a small number. */
static const char *const API_CALLS[] = {
    "a.count = n",
    "a.count = nil",
    "a.note = ('x'):rep(n)",
    "a.friend = b",
    "a.list = { n, { b }, k = a.seen }",
    "a.list[n] = { n }",
    "a.list[n] = nil",
    "a.seen.a.b = n / 2",
    "a.seen[b] = a.list",
    "table.insert(a.list, 1, n)",
    "table.remove(a.list)",
    "a.list = nil",
    "a:move(b)",
    "a:move(find('hall'))",
    "a:move(nil)",
    "a:destroy()",
    "spawn('cup', b)",
    "spawn('pot', find('hall'))",
    "spawn('jar', find('lane'))",
    "spawn('coin', find('hall'))",
    "a:split(n)",
    "a:merge()",
    "after(n, function() a.late = b end)",
    "a:every(n, 'tick')",
    "a:cancel('tick')",
    "a:playcommand('tick')",
    "a:emit('noise')",
    "find_player('Bob'):tell('psst')",
    "find_player('Cy'):tell('for later')",
    "world.roll = math.random()",
    "a:perform('say hello')",
    "a:perform('take all')",
    "a:perform('drop all')",
    "a:perform('eat cup')",
    "a:perform('open door')",
    "a:perform('east')",
    "a:perform('west')",
    "a:raise('tremor', { what = b })",
    "a:zone_state()[n] = b",
    "a['lua:witness:say%copy'] = find('cup')['lua:witness-post:say']",
    "a['lua:witness:say%copy'] = nil",
    "pcall(function() a.count = -n b:move(a) error('inner') end)",
};

static const char *const OBJECT_EXPRESSIONS[] = {
    "find('cup')",  "find('pot')",  "find('jar')",  "find('cat')",        "find('cat')",
    "find('coin')", "find('hall')", "find('lane')", "find_player('Bob')", "find('hall'):exits()[1]"};

static const char *const FAILING_STATEMENTS[] = {"error('stop')", "error({})", "self.nothing.here = 1",
                                                 "while true do end", "local s = 'x' while true do s = s .. s end"};

typedef struct {
    Game *game;
    Session *ann, *bob;
    Buffer bob_output;
    GHashTable *saved_rows; /* see saved_rows.h */
    GRand *random;
    Milliseconds now;
    int failure_count;
} Fixture;

static void ignore_password(void *, void *, const char *, const char *) {}

static void count_failure(void *fixture, const char *text) {
    ((Fixture *)fixture)->failure_count += strstr(text, "lua:command:go") != nullptr;
}

static Game *create_game(Fixture *fixture) {
    Settings settings = settings_get_defaults();
    settings.max_script_steps = 60000;
    settings.max_script_failure_count = ROUND_COUNT;
    return game_new(
        &settings,
        (DriverCallbacks){.context = fixture, .check_password = ignore_password, .log_script_message = count_failure});
}

static void take_turn(Fixture *fixture) {
    Turn turn = {};
    game_take_turn(fixture->game, &turn);
    saved_rows_apply(fixture->saved_rows, buffer_get_slice(&turn.changes));
    array_each (session_output, &turn.outputs)
        if (session_output->connection_handle == &fixture->bob_output)
            buffer_append(&fixture->bob_output, buffer_get_slice(&session_output->bytes));
    turn_clear(&turn);
}

static void send_line(Fixture *fixture, Session *session, const char *line) {
    game_handle_line(fixture->game, session, slice_from_string(line));
    if (!session_is_ready_for_input(session)) game_handle_password_result(fixture->game, session, true, "hash");
    take_turn(fixture);
}

static Session *log_in(Fixture *fixture, const char *line, void *connection_handle) {
    Session *session = game_connect(fixture->game, connection_handle);
    send_line(fixture, session, line);
    assert_true(session_is_playing(session));
    return session;
}

static int compare_strings(gconstpointer a, gconstpointer b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static void dump_properties(const World *world, const Object *object, Buffer *out) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (uint32_t i = 0; i < object->property_count; i++)
        g_ptr_array_add(names, (gpointer)world_get_name_string(world, object->properties[i].name).data);
    g_ptr_array_sort(names, compare_strings);
    for (guint i = 0; i < names->len; i++) {
        /* A rollback deliberately does not release object ids. */
        if (!strcmp(names->pdata[i], "next_object")) continue;
        const Property *property =
            object_get_own_property(object, name_table_find(world->names, slice_from_string(names->pdata[i])));
        buffer_printf(out, " %s/%d=", (const char *)names->pdata[i], property->quota_zone);
        value_pack(out, property_get_value(property));
    }
}

static void dump_world(Game *game, Buffer *out) {
    World *world = game->world;
    for (Object *object = world_get_next_object(world, nullptr); object;
         object = world_get_next_object(world, object)) {
        if (object->flags & OBJECT_DEFINITION) continue;
        buffer_printf(out, "\n#%d flags %d of #%d holds", (int)object->id, object->flags & OBJECT_STORED_FLAGS,
                      object->prototype ? (int)object->prototype->id : 0);
        contents_each (item, object) buffer_printf(out, " #%d", (int)item->id);
        dump_properties(world, object, out);
    }
    buffer_printf(out, "\nobjects %d bytes %d timers %u next %" G_GINT64_FORMAT,
                  (int)world_get_zone_usage(world, 1)->object_count, (int)world_get_zone_usage(world, 1)->used_bytes,
                  timer_queue_get_pending_count(game->timers, 1), timer_queue_get_next_due(game->timers));
}

static void assert_dumps_equal(const Buffer *expected, const Buffer *actual, const char *script) {
    for (Slice expected_rest = buffer_get_slice(expected), actual_rest = buffer_get_slice(actual);
         expected_rest.length || actual_rest.length;) {
        Slice expected_line = slice_pop_token(&expected_rest, '\n'), actual_line = slice_pop_token(&actual_rest, '\n');
        if (!slice_equals(expected_line, actual_line))
            fail_msg("expected: %.*s\nactual: %.*s\nafter: %s", SLICE_ARGS(expected_line), SLICE_ARGS(actual_line),
                     script);
    }
}

/* Asserts that the listener index has exactly the objects that a scan of the room finds, in the same order. */
static void check_listeners(Game *game, const char *hook_name) {
    World *world = game->world;
    Name hook = world_find_hook(world, slice_from_string(hook_name));
    Object *hall = world_get_object(world, game->catalog->start_room);
    uint32_t count, index = 0;
    const Listener *listeners = world_get_listeners(world, hall, hook, &count);
    contents_each (item, hall) {
        bool is_listener = false;
        array_each (script_hook, world_get_hooks(world, item)) is_listener |= script_hook->hook_name == hook;
        if (!is_listener) continue;
        assert_true(index < count);
        assert_ptr_equal(listeners[index++].object, item);
    }
    assert_int_equal(index, count);
}

static uint64_t compute_saved_timers_digest(const Fixture *fixture) {
    uint64_t digest = 0;
    GHashTableIter iterator;
    gpointer row;
    for (g_hash_table_iter_init(&iterator, fixture->saved_rows); g_hash_table_iter_next(&iterator, nullptr, &row);) {
        Slice bytes = {g_bytes_get_data(row, nullptr), g_bytes_get_size(row)};
        if (bytes.data[1] == ROW_TIMER) digest += slice_compute_digest(bytes);
    }
    return digest;
}

static void assert_restore_matches(Fixture *fixture) {
    Game *copy = create_game(fixture);
    for (RowKind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        g_autoptr(GArray) rows = saved_rows_get_by_kind(fixture->saved_rows, kind);
        for (guint i = 0; i < rows->len; i++) assert_true(game_restore_row(copy, &g_array_index(rows, Row, i)));
    }
    assert_true(game_finish_restore(copy));
    g_auto(Buffer) live = {};
    g_auto(Buffer) restored = {};
    dump_world(fixture->game, &live);
    dump_world(copy, &restored);
    assert_dumps_equal(&live, &restored, "a restore");
    game_free(copy);
}

#define PICK_RANDOM(fixture, choices) (choices)[g_rand_int_range((fixture)->random, 0, G_N_ELEMENTS(choices))]

static void append_random_script(Fixture *fixture, bool should_fail, Buffer *line) {
    buffer_append_string(line, "@script driver lua:command:go = ");
    for (int call_count = g_rand_int_range(fixture->random, 1, MAX_CALL_COUNT); call_count; call_count--) {
        buffer_printf(line, "pcall(function() local a = %s ", PICK_RANDOM(fixture, OBJECT_EXPRESSIONS));
        buffer_printf(line, "local b, n = %s, %d; ", PICK_RANDOM(fixture, OBJECT_EXPRESSIONS),
                      g_rand_int_range(fixture->random, 1, 6));
        /* A script that commits may destroy only edible objects, so that the rooms, the door and the cat survive. */
        const char *call = PICK_RANDOM(fixture, API_CALLS);
        buffer_printf(line, "if %s then %s end end) ", should_fail || !strstr(call, "destroy") ? "a" : "a.edible",
                      call);
    }
    if (should_fail) buffer_append_string(line, PICK_RANDOM(fixture, FAILING_STATEMENTS));
}

static void run_round(Fixture *fixture) {
    bool should_fail = g_rand_int_range(fixture->random, 0, 3);
    g_auto(Buffer) line = {};
    g_auto(Buffer) before = {};
    g_auto(Buffer) after = {};
    append_random_script(fixture, should_fail, &line);
    send_line(fixture, fixture->ann, buffer_get_string(&line));
    dump_world(fixture->game, &before);
    uint64_t timers_digest = compute_saved_timers_digest(fixture);
    fixture->bob_output.length = 0;
    fixture->failure_count = 0;
    send_line(fixture, fixture->ann, "@eval find('driver'):playcommand('go')");
    check_listeners(fixture->game, "lua:witness-post:say");
    check_listeners(fixture->game, "lua:witness:say");
    if (should_fail) {
        dump_world(fixture->game, &after);
        assert_int_equal(fixture->failure_count, 1);
        assert_dumps_equal(&before, &after, buffer_get_string(&line));
        assert_true(timers_digest == compute_saved_timers_digest(fixture));
        assert_int_equal(fixture->bob_output.length, 0);
    } else {
        game_advance_time(fixture->game, fixture->now += 500);
        take_turn(fixture);
    }
}

static void run_game(guint32 seed) {
    Fixture fixture = {.saved_rows = saved_rows_new(), .random = g_rand_new_with_seed(seed), .now = 1000000};
    fixture.game = create_game(&fixture);
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) report = {};
    source_files_add(&files, SLICE("t/main.lua"), slice_from_string(WORLD_SOURCE));
    assert_true(game_finish_restore(fixture.game));
    assert_int_equal(game_boot(fixture.game,
                               &(BootOptions){.files = &files, .now = fixture.now, .seed = 1, .claim_code = "CODE"},
                               &report),
                     BOOT_DONE);
    fixture.ann = log_in(&fixture, "create Ann password", nullptr);
    fixture.bob = log_in(&fixture, "create Bob password", &fixture.bob_output);
    send_line(&fixture, log_in(&fixture, "create Cy password", nullptr), "quit");
    send_line(&fixture, fixture.ann, "@claim CODE");
    for (int round = 1; round <= ROUND_COUNT; round++) {
        run_round(&fixture);
        if (round % ROUNDS_PER_RESTORE == 0) assert_restore_matches(&fixture);
    }
    /* Check that the successful scripts had effects. */
    assert_true(value_as_integer(object_get_property(world_get_object(fixture.game->world, VARIABLES_OBJECT_ID),
                                                     name_table_find(fixture.game->world->names, SLICE("stops")))) >
                10);
    game_free(fixture.game);
    g_hash_table_destroy(fixture.saved_rows);
    g_rand_free(fixture.random);
    buffer_free(&fixture.bob_output);
}

/* The cost of a round grows with the world, so several short games run more rounds than one long game in the same
 * time. */
static void test_failed_script_is_rolled_back(void **) {
    for (guint32 seed = 1; seed <= GAME_COUNT; seed++) run_game(seed);
}

int main() {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_failed_script_is_rolled_back)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
