/* Reading and replaying recordings that are truncated, corrupt or modified. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "cli/replay/replayer.h"
#include "core/world/property.h"
#include "engine/engine.h"
#include "engine/event_dispatch.h"
#include "game/session/recorder.h"

static const char WORLD[] = "return { Def.Room { Name = 'hall', Title = 'Hall', Exits = { north = 'hall' } },\n"
                            "  Def.Verb { Name = 'gong', ToActor = 'Bong.' },\n"
                            "  Def.Verb { Name = 'tally', Effect = function(actor) actor.tally = 1000 end } }";

static void ignore_password(void *, void *, const char *, const char *) {}

static void append_to_recording(void *recording, Slice bytes) { buffer_append(recording, bytes); }

static void take_turn(Game *game) {
    Turn turn = {};
    game_take_turn(game, &turn);
    turn_clear(&turn);
}

static Game *start_recorded_game(Buffer *recording, Session **session) {
    Settings settings = settings_get_defaults();
    Game *game = game_new(&settings, (DriverCallbacks){.check_password = ignore_password});
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) report = {};
    buffer_append_string(recording, RECORDING_MAGIC);
    recorder_start(game, append_to_recording, recording);
    source_files_add(&files, SLICE("t/main.lua"), slice_from_string(WORLD));
    assert_true(game_finish_restore(game));
    assert_int_equal(
        game_boot(game, &(BootOptions){.files = &files, .now = 946728000000, .seed = 1, .claim_code = "CODE"}, &report),
        BOOT_DONE);
    *session = game_connect(game, nullptr);
    game_handle_line(game, *session, SLICE("create Ann password"));
    game_handle_password_result(game, *session, true, "hash");
    take_turn(game);
    return game;
}

static Buffer make_recording() {
    Buffer recording = {};
    Session *session;
    Game *game = start_recorded_game(&recording, &session);
    for (const char *const *line = (const char *[]){"look", "gong", "tally", "look", nullptr}; *line; line++) {
        game_handle_line(game, session, slice_from_string(*line));
        take_turn(game);
    }
    game_free(game);
    return recording;
}

static RecordReadStatus read_all_records(Slice recording) {
    Slice rest = slice_skip(recording, strlen(RECORDING_MAGIC));
    Record record;
    RecordReadStatus status;
    while ((status = record_unpack(&rest, &record)) == READ_OK) continue;
    return status;
}

static void test_truncation_is_never_reported_as_corruption(void **) {
    g_auto(Buffer) recording = make_recording();
    for (size_t truncated_length = recording.length; truncated_length-- > strlen(RECORDING_MAGIC);) {
        assert_int_not_equal(read_all_records((Slice){recording.data, truncated_length}), READ_CORRUPT);
        recording.data[truncated_length] = 0;
        assert_int_equal(read_all_records(buffer_get_slice(&recording)), READ_TRUNCATED);
    }
}

/* The last record, which only marks the end, is skipped: corruption there is indistinguishable from truncation. */
static void test_every_flipped_bit_is_detected(void **) {
    g_auto(Buffer) recording = make_recording(), end_record = {};
    record_pack(&end_record, &(Record){.kind = RECORD_END});
    for (size_t offset = strlen(RECORDING_MAGIC); offset < recording.length - end_record.length; offset++) {
        for (int bit = 0; bit < 8; bit++) {
            recording.data[offset] = (char)(recording.data[offset] ^ 1 << bit);
            assert_int_equal(read_all_records(buffer_get_slice(&recording)), READ_CORRUPT);
            recording.data[offset] = (char)(recording.data[offset] ^ 1 << bit);
        }
    }
}

/* Replays a recording in which the start of `old_text` is overwritten by `new_text`, with checksums recomputed. The
 * replay must fail unless the two are equal, and its report must contain both fragments. */
static void assert_replay_after_replacement(const char *old_text, const char *new_text, const char *expected_fragment,
                                            const char *second_expected_fragment) {
    g_auto(Buffer) recording = make_recording(), modified = {}, report = {};
    buffer_append_string(&modified, RECORDING_MAGIC);
    Record record;
    for (Slice rest = slice_skip(buffer_get_slice(&recording), modified.length);
         record_unpack(&rest, &record) == READ_OK;) {
        for (int text_index = 0; text_index < MAX_RECORD_STRING_COUNT; text_index++) {
            char *found =
                memmem(record.strings[text_index].data, record.strings[text_index].length, old_text, strlen(old_text));
            for (size_t i = 0; found && new_text[i]; i++) found[i] = new_text[i];
        }
        record_pack(&modified, &record);
    }
    bool is_identical =
        replay_recording(buffer_get_slice(&modified), nullptr, (ReplayObserver){}, &(ReplayCounts){}, &report);
    assert_int_equal(is_identical, !strcmp(old_text, new_text));
    if (!strstr(buffer_get_string(&report), expected_fragment) || !strstr(report.data, second_expected_fragment))
        fail_msg("%s", report.data);
}

static void test_recording_from_another_version_is_rejected(void **) {
    assert_replay_after_replacement("Bong.", "Bong.", "", "");
    assert_replay_after_replacement(BELFRY_VERSION, "9", "another version", "and this is " BELFRY_VERSION);
    assert_replay_after_replacement("limits.rate", "limits.gone", "another build", "");
}

static void test_divergence_is_reported_in_its_turn(void **) {
    for (int changes_world = 0; changes_world < 2; changes_world++) {
        g_auto(Buffer) recording = {}, report = {};
        Session *session;
        Game *game = start_recorded_game(&recording, &session);
        game_handle_line(game, session, SLICE("gong"));
        /* Change the game without an event, as an engine bug would, so that the recorder does not see it. */
        if (changes_world)
            world_set_property(game->world, session->character, NAME_pose, value_from_integer(1), ZONE_NONE);
        else
            session->output.data[0] = 'G';
        take_turn(game);
        game_handle_line(game, session, SLICE("look"));
        take_turn(game);
        game_free(game);
        assert_false(
            replay_recording(buffer_get_slice(&recording), nullptr, (ReplayObserver){}, &(ReplayCounts){}, &report));
        assert_non_null(strstr(buffer_get_string(&report), "when Ann typed \"gong\""));
        assert_non_null(
            strstr(report.data, changes_world ? "the changes to the world differ" : "Ann did not read this:\n+ Bong."));
    }
}

static void test_key_flood_is_throttled_and_idle_players_have_no_frame_timer(void **) {
    g_auto(Buffer) recording = {};
    Session *session;
    Game *game = start_recorded_game(&recording, &session);
    int64_t initial_arrival = game->world->last_arrival, last_timer_id = timer_queue_get_last_id(game->timers);
    game_handle_line(game, session, SLICE("north"));
    assert_int_equal(timer_queue_get_last_id(game->timers), last_timer_id);
    for (int i = 0; i < 100000; i++) game_handle_key(game, session, SLICE("pad_up"), KEY_TAP);
    assert_in_range(game->world->last_arrival - initial_arrival, 2, 101);
    const char *notice = strstr(buffer_get_string(&session->output), "some are ignored");
    assert_true(notice && !strstr(notice + 1, "some are ignored"));
    assert_non_null(timer_queue_find_owned(game->timers, session->character->id, TIMER_INPUT_FRAME));
    game_advance_time(game, game->now + 50);
    assert_null(timer_queue_find_owned(game->timers, session->character->id, TIMER_INPUT_FRAME));
    game_free(game);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_truncation_is_never_reported_as_corruption),
        cmocka_unit_test(test_every_flipped_bit_is_detected),
        cmocka_unit_test(test_recording_from_another_version_is_rejected),
        cmocka_unit_test(test_divergence_is_reported_in_its_turn),
        cmocka_unit_test(test_key_flood_is_throttled_and_idle_players_have_no_frame_timer),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
