/* Input that expands to several commands or actions runs in slices, between which other events occur. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "cli/replay/replay_scenario.h"
#include "cli/replay/replayer.h"
#include "engine/engine.h"
#include "engine/event_dispatch.h"
#include "game/session/recorder.h"

static const char WORLD[] =
    "return { Def.Room { Name = 'hall', Title = 'Hall', Start = true, Exits = { north = 'lane' },\n"
    "    Def.Thing { Name = 'apple', Brief = 'an apple' }, Def.Thing { Name = 'bell', Brief = 'a bell' },\n"
    "    Def.Thing { Name = 'cup', Brief = 'a cup' }, Def.Thing { Name = 'drum', Brief = 'a drum' },\n"
    "    Def.Thing { Name = 'box', Brief = 'a box', Props = { container = true } } },\n"
    "  Def.Room { Name = 'lane', Title = 'Lane', Exits = { north = 'gate' } },\n"
    "  Def.Room { Name = 'gate', Title = 'Gate' },\n"
    "  Def.Verb { Name = 'spin', Effect = function() while true do end end } }";

typedef struct {
    Game *game;
    Session *ann;
    Session *bob; /* an admin */
    Buffer recording;
    Buffer output; /* Ann's, in the last turn */
} Fixture;

static void ignore_password(void *, void *, const char *, const char *) {}

static void append_to_recording(void *recording, Slice bytes) { buffer_append(recording, bytes); }

static bool read_files(void *, SourceFiles *files, Buffer *) {
    source_files_add(files, SLICE("t/main.lua"), slice_from_string(WORLD));
    return true;
}

/* Takes a turn, and returns Ann's output in it. */
static const char *take_turn(Fixture *fixture) {
    buffer_assign(&fixture->output, buffer_get_slice(&fixture->ann->output));
    Turn turn = {};
    game_take_turn(fixture->game, &turn);
    turn_clear(&turn);
    return buffer_get_string(&fixture->output);
}

static Session *create_player(Game *game, Slice login_line) {
    Session *session = game_connect(game, nullptr);
    game_handle_line(game, session, login_line);
    game_handle_password_result(game, session, true, "hash");
    return session;
}

static void start_game(Fixture *fixture) {
    Settings settings = settings_get_defaults();
    settings.max_chain_steps = settings.max_script_steps / 2;
    *fixture = (Fixture){
        .game = game_new(&settings, (DriverCallbacks){.check_password = ignore_password, .read_files = read_files})};
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) report = {};
    buffer_append_string(&fixture->recording, RECORDING_MAGIC);
    recorder_start(fixture->game, append_to_recording, &fixture->recording);
    read_files(nullptr, &files, &report);
    assert_true(game_finish_restore(fixture->game));
    BootOptions options = {.files = &files, .now = 946728000000, .seed = 1, .claim_code = "CODE"};
    if (game_boot(fixture->game, &options, &report) != BOOT_DONE) fail_msg("%s", buffer_get_string(&report));
    fixture->ann = create_player(fixture->game, SLICE("create Ann password"));
    fixture->bob = create_player(fixture->game, SLICE("create Bob password"));
    game_handle_line(fixture->game, fixture->bob, SLICE("@claim CODE"));
    take_turn(fixture);
}

static void free_fixture(Fixture *fixture) {
    game_free(fixture->game);
    buffer_free(&fixture->recording);
    buffer_free(&fixture->output);
}

static int set_up(void **state) {
    start_game(*state = g_new(Fixture, 1));
    return 0;
}

/* Every test's interleaving must also replay. */
static int tear_down(void **state) {
    Fixture *fixture = *state;
    g_auto(Buffer) report = {};
    bool is_identical = replay_recording(buffer_get_slice(&fixture->recording), nullptr, (ReplayObserver){},
                                         &(ReplayCounts){}, &report);
    if (!is_identical) print_error("%s\n", buffer_get_string(&report));
    free_fixture(fixture);
    g_free(fixture);
    return !is_identical;
}

/* Runs the first slice of Ann's `line`, and returns her output. */
static const char *start_line(Fixture *fixture, const char *line) {
    game_handle_event(fixture->game,
                      &(Event){.kind = EVENT_LINE, .session = fixture->ann, .text = slice_from_string(line)});
    return take_turn(fixture);
}

static const char *run_slice(Fixture *fixture) {
    assert_true(session_has_pending_work(fixture->ann));
    game_continue(fixture->game, fixture->ann);
    return take_turn(fixture);
}

static const char *finish_line(Fixture *fixture) {
    game_finish_pending_work(fixture->game, fixture->ann);
    return take_turn(fixture);
}

static void run_as_bob(Fixture *fixture, const char *line) {
    game_handle_line(fixture->game, fixture->bob, slice_from_string(line));
    take_turn(fixture);
}

static void test_each_command_action_and_move_is_one_slice(void **state) {
    Fixture *fixture = *state;
    start_line(fixture, "alias z = think one; take apple and bell; 2n; think two");
    assert_string_equal(start_line(fixture, "z"), "You think: one\r\n");
    assert_string_equal(run_slice(fixture), "You take the apple.\r\n");
    assert_string_equal(run_slice(fixture), "You take the bell.\r\n");
    assert_non_null(strstr(run_slice(fixture), "Lane"));
    assert_non_null(strstr(run_slice(fixture), "Gate"));
    assert_string_equal(run_slice(fixture), "You think: two\r\n");
    assert_false(session_has_pending_work(fixture->ann));
}

static void test_key_binding_yields(void **state) {
    Fixture *fixture = *state;
    start_line(fixture, "bind g = think one; think two");
    game_handle_event(fixture->game,
                      &(Event){.kind = EVENT_KEY, .session = fixture->ann, .name = SLICE("g"), .numbers = {KEY_TAP}});
    assert_string_equal(take_turn(fixture), "You think: one\r\n");
    assert_string_equal(run_slice(fixture), "You think: two\r\n");
}

static void test_moved_and_destroyed_objects_are_skipped(void **state) {
    Fixture *fixture = *state;
    start_line(fixture, "take apple, bell, cup and drum");
    run_as_bob(fixture, "take bell");
    run_as_bob(fixture, "put bell in box");
    run_as_bob(fixture, "@eval find('cup'):destroy()");
    assert_string_equal(finish_line(fixture), "You take the drum.\r\n");
}

static void test_actions_end_when_actor_is_moved(void **state) {
    Fixture *fixture = *state;
    start_line(fixture, "take all");
    run_as_bob(fixture, "@eval find_player('Ann'):move(find 'lane')");
    assert_string_equal(finish_line(fixture), "You are no longer there.\r\n");
}

static void test_actions_end_when_container_is_taken(void **state) {
    Fixture *fixture = *state;
    run_as_bob(fixture, "take apple, bell and cup");
    run_as_bob(fixture, "put all in box");
    start_line(fixture, "take all from box");
    run_as_bob(fixture, "take box");
    assert_string_equal(finish_line(fixture), "That is no longer here.\r\n");
}

static void test_actions_continue_across_reload(void **state) {
    Fixture *fixture = *state;
    start_line(fixture, "take apple and bell");
    run_as_bob(fixture, "@reload");
    assert_string_equal(finish_line(fixture), "You take the bell.\r\n");
}

static void test_only_own_exhausted_chain_ends_alias(void **state) {
    Fixture *fixture = *state;
    start_line(fixture, "alias z = think one; xyzzy; think two; spin; think three");
    start_line(fixture, "z");
    run_as_bob(fixture, "spin");
    const char *output = finish_line(fixture);
    assert_non_null(strstr(output, "You think: two"));
    assert_non_null(strstr(output, "all you can manage"));
    assert_null(strstr(output, "You think: three"));
}

static void test_pending_work_ends_at_disconnection(void **state) {
    Fixture *fixture = *state;
    start_line(fixture, "alias z = take all; think done");
    start_line(fixture, "z");
    assert_true(session_has_pending_work(fixture->ann));
    game_disconnect(fixture->game, fixture->ann);
    assert_false(session_has_pending_work(fixture->ann));
    take_turn(fixture);
}

static void test_restart_reports_cancelled_work(void **state) {
    Fixture *fixture = *state;
    g_auto(Buffer) serialized = {};
    start_line(fixture, "take all");
    game_serialize_session(fixture->ann, &serialized);
    game_disconnect(fixture->game, fixture->ann);
    fixture->ann =
        game_handle_event(fixture->game, &(Event){.kind = EVENT_RESUME, .name = buffer_get_slice(&serialized)});
    assert_non_null(strstr(take_turn(fixture), "The rest of the command that was running is cancelled."));
}

static void test_exported_scenario_omits_unknown_later_command_of_alias(void **state) {
    Fixture *fixture = *state;
    start_line(fixture, "smile");
    start_line(fixture, "alias z = look; tlel Bob SECRET");
    start_line(fixture, "z");
    run_as_bob(fixture, "look");
    finish_line(fixture);
    g_auto(Buffer) scenario = {}, report = {};
    PlayerEventLog *event_log = player_event_log_new("Ann");
    assert_true(replay_recording(buffer_get_slice(&fixture->recording), nullptr,
                                 player_event_log_get_observer(event_log), &(ReplayCounts){}, &report));
    assert_true(player_event_log_write_scenario(event_log, &scenario, &report));
    player_event_log_free(event_log);
    assert_non_null(strstr(buffer_get_string(&scenario), "Ann> smile"));
    assert_null(strstr(scenario.data, "SECRET"));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_each_command_action_and_move_is_one_slice, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_key_binding_yields, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_moved_and_destroyed_objects_are_skipped, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_actions_end_when_actor_is_moved, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_actions_end_when_container_is_taken, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_actions_continue_across_reload, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_only_own_exhausted_chain_ends_alias, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_pending_work_ends_at_disconnection, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_restart_reports_cancelled_work, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_exported_scenario_omits_unknown_later_command_of_alias, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
