#include "cli/replay/replayer.h"

#include <assert.h>
#include <inttypes.h>

#include "cli/replay/replay_edit.h"
#include "core/text/words.h"
#include "engine/engine.h"
#include "engine/event_dispatch.h"
#include "game/session/output.h"
#include "game/session/recorder.h"

constexpr int MAX_QUOTED_INPUT_BYTES = 200;

typedef struct Replayer Replayer;

/* The recorded game or the edited one. */
typedef struct {
    Replayer *replayer;
    Game *game; /* nullptr between runs */
    Turn turn;
    Slice following_records; /* the records after the current one, which hold the files that it reads */
} ReplayGame;

/* Identifies an event in a report. */
typedef struct {
    Event event;    /* its connection handle is a ReplayConnection, or nullptr */
    int64_t number; /* counted from 1 over the whole recording */
    Milliseconds time;
} EventInfo;

struct Replayer {
    Slice recording;
    Slice unread; /* the rest of `recording` */
    ReplayGame games[REPLAY_GAME_COUNT];
    int game_count;
    WorldEdit edit;
    Array(ReplayConnection *) connections; /* of the current run, indexed by session number minus 1 */
    bool is_booted;
    bool has_different_rules; /* the recording was made with other built-in scripts */
    EventInfo last_event;
    EventInfo last_connection_event; /* in the current turn; zeroed if there is none */
    ReplayObserver observer;
    ReplayCounts *counts;
    Buffer *report;
    Buffer
        state_difference; /* the first change to the world that the edit causes; reported only if no output differs */
};

/* Reports that the recording is corrupt at the current offset, and returns false. */
static bool report_corruption(const Replayer *replayer) {
    buffer_printf(replayer->report,
                  "The recording is corrupt, at about byte %zu. The %" PRId64 " events before that replay identically.",
                  replayer->recording.length - replayer->unread.length, replayer->counts->event_count);
    return false;
}

static const char *get_player_name(const ReplayConnection *connection) {
    return connection->player_name ? connection->player_name : "someone at the login screen";
}

static void describe_event(const EventInfo *info, Buffer *out) {
    const Event *event = &info->event;
    g_autoptr(GDateTime) date_time = g_date_time_new_from_unix_utc(info->time / 1000);
    g_autofree char *date = date_time ? g_date_time_format(date_time, "%F %T") : nullptr;
    buffer_printf(out, "event %" PRId64 ", %s.%03d UTC", info->number, date ? date : "?", (int)(info->time % 1000));
    if (event->kind == EVENT_LINE || event->kind == EVENT_KEY)
        buffer_printf(
            out, ", when %s %s \"%.*s\"", get_player_name(event->connection_handle),
            event->name.length ? "pressed" : "typed",
            SLICE_ARGS(words_truncate_utf8(event->name.length ? event->name : event->text, MAX_QUOTED_INPUT_BYTES)));
    else if (event->connection_handle)
        buffer_printf(out, ", on the connection of %s", get_player_name(event->connection_handle));
    else
        buffer_append_string(out, event->kind == EVENT_RESUMED ? ", as the game started" : ", as time passed");
}

static void describe_turn(const Replayer *replayer, Buffer *out) {
    describe_event(replayer->last_connection_event.event.connection_handle ? &replayer->last_connection_event
                                                                           : &replayer->last_event,
                   out);
}

static void ignore_password(void *, void *, const char *, const char *) {}

static bool read_files(void *context, SourceFiles *files, Buffer *error) {
    ReplayGame *replay_game = context;
    Record record;
    if (record_unpack(&replay_game->following_records, &record) != READ_OK || record.kind != RECORD_FILES) {
        buffer_append_string(error, "The recording holds no files for this.");
        return false;
    }
    buffer_append(error, record.strings[1]);
    /* Corrupt files make the game diverge, which the comparison of the turn reports. */
    (void)recording_unpack_files(record.strings[0], files);
    if (replay_game != replay_game->replayer->games) world_edit_apply(&replay_game->replayer->edit, files);
    return record.integers[0];
}

static void end_run(Replayer *replayer) {
    for (int i = 0; i < replayer->game_count; i++) g_clear_pointer(&replayer->games[i].game, game_free);
    while (replayer->connections.count) {
        ReplayConnection *connection = array_pop(&replayer->connections);
        g_free(connection->player_name);
        g_free(connection);
    }
    replayer->is_booted = false;
    replayer->last_event = replayer->last_connection_event = (EventInfo){};
}

static bool replay_start_record(Replayer *replayer, const Record *record) {
    end_run(replayer);
    Settings settings = settings_get_defaults();
    g_auto(Buffer) error = {};
    bool has_valid_settings = true;
    for (Slice rest = record->strings[1]; rest.length && has_valid_settings;)
        has_valid_settings = settings_apply_assignment(&settings, slice_pop_token(&rest, '\n'), &error);
    bool is_same_version = slice_equals_string(record->strings[0], BELFRY_VERSION);
    if (!is_same_version || record->integers[0] != EVENT_KIND_COUNT || !has_valid_settings) {
        buffer_printf(replayer->report,
                      "The recording was made by %s Belfry %.*s, and this is " BELFRY_VERSION
                      ". Replay it with that one.",
                      is_same_version ? "another build of" : "another version,", SLICE_ARGS(record->strings[0]));
        return false;
    }
    replayer->has_different_rules = record->integers[1] != recording_compute_rules_digest();
    for (ReplayGame *replay_game = replayer->games; replay_game < replayer->games + replayer->game_count;
         replay_game++) {
        replay_game->replayer = replayer;
        replay_game->game = game_new(
            &settings,
            (DriverCallbacks){.context = replay_game, .check_password = ignore_password, .read_files = read_files});
        replay_game->game->vm->abort_mode = ABORTS_REPLAYED;
    }
    recorder_start(replayer->games[RECORDED_GAME].game, nullptr, nullptr);
    replayer->counts->run_count++;
    replayer->counts->is_truncated = true;
    return true;
}

static bool replay_row_record(Replayer *replayer, const Record *record) {
    Row row;
    bool succeeded = row_unpack(&(Unpacker){.remaining = record->strings[0]}, &row, &(Slice){});
    for (int i = 0; succeeded && i < replayer->game_count; i++)
        succeeded = game_restore_row(replayer->games[i].game, &row);
    return succeeded || report_corruption(replayer);
}

static void schedule_recorded_abort(Replayer *replayer, const Record *record) {
    const int64_t *numbers = record->integers;
    for (int i = 0; i < replayer->game_count; i++) {
        Vm *vm = replayer->games[i].game->vm;
        /* The edited game may have made a different number of script calls so far. */
        uint64_t serial = (uint64_t)numbers[0] + vm->last_serial - replayer->games[RECORDED_GAME].game->vm->last_serial;
        array_push(&vm->aborts, (AbortRecord){.serial = serial,
                                              .script_digest = (uint64_t)numbers[1],
                                              .charge_count = (uint32_t)numbers[2],
                                              .halt_reason = numbers[3] == HALT_MEMORY ? HALT_MEMORY : HALT_TIMEOUT,
                                              .message = shared_string_new(record->strings[0])});
    }
    replayer->counts->abort_count++;
}

/* Consumes the file and abort records that follow the current record. They describe what happened while it was
 * handled, so the games need them first. */
static void read_attached_records(Replayer *replayer) {
    for (int i = 0; i < replayer->game_count; i++) replayer->games[i].following_records = replayer->unread;
    while (record_is_next_of_kind(replayer->unread, RECORD_FILES) ||
           record_is_next_of_kind(replayer->unread, RECORD_ABORT)) {
        Record record;
        if (record_unpack(&replayer->unread, &record) != READ_OK) return;
        if (record.kind == RECORD_ABORT) schedule_recorded_abort(replayer, &record);
    }
}

/* The upper bound leaves the game room to add durations without overflow. */
static bool is_valid_time(Milliseconds time) { return time >= 0 && time < INT64_C(1) << 46; }

static bool replay_boot_record(Replayer *replayer, const Record *record) {
    g_auto(SourceFiles) files = {};
    BootOptions boot_options = {.files = record->integers[2] ? &files : nullptr,
                                .now = record->integers[0],
                                .seed = (uint64_t)record->integers[1],
                                .claim_code = RECORDED_CLAIM_CODE,
                                .is_resuming = record->integers[3]};
    replayer->last_event = (EventInfo){
        .event = {.kind = EVENT_RESUMED}, .number = replayer->counts->event_count, .time = boot_options.now};
    if (!is_valid_time(boot_options.now) || !recording_unpack_files(record->strings[0], &files))
        return report_corruption(replayer);
    read_attached_records(replayer);
    for (int i = 0; i < replayer->game_count; i++) {
        g_auto(Buffer) errors = {};
        if (!game_finish_restore(replayer->games[i].game)) return report_corruption(replayer);
        if (i == EDITED_GAME) world_edit_apply(&replayer->edit, &files);
        if (i == EDITED_GAME && !boot_options.files) boot_options.files = replayer->edit.edited_files;
        BootStatus status = game_boot(replayer->games[i].game, &boot_options, &errors);
        /* If the recorded boot did not fail too, the next record is reported as corrupt. */
        if (i == RECORDED_GAME && status == BOOT_FAILED) return true;
        if (i == RECORDED_GAME || status == BOOT_DONE) continue;
        buffer_printf(replayer->report, "The edited world has errors:\n%s", buffer_get_string(&errors));
        return false;
    }
    if (replayer->observer.on_boot)
        replayer->observer.on_boot(replayer->observer.context, replayer->games[RECORDED_GAME].game);
    replayer->is_booted = true;
    return true;
}

static Slice get_uncompared_output(const ReplayConnection *connection, int game_index) {
    const Session *session = connection->sessions[game_index];
    return session
               ? slice_skip(buffer_get_slice(&session->output), MIN(connection->compared_bytes, session->output.length))
               : SLICE("");
}

/* Returns whether both games have added the same output to `connection`, and reports the difference if they have
 * not. */
static bool compare_connection_output(const Replayer *replayer, ReplayConnection *connection) {
    Slice recorded_output = get_uncompared_output(connection, RECORDED_GAME),
          edited_output = get_uncompared_output(connection, EDITED_GAME);
    connection->compared_bytes += recorded_output.length;
    if (slice_equals(recorded_output, edited_output)) return true;
    buffer_append_string(replayer->report, "The edit first shows at ");
    describe_event(&replayer->last_event, replayer->report);
    buffer_printf(replayer->report, ". It changes what %s reads:", get_player_name(connection));
    replay_describe_output_difference(replayer->report, recorded_output, edited_output);
    return false;
}

static bool compare_edited_output(const Replayer *replayer) {
    for (int i = 0; i < replayer->game_count; i++)
        array_each (session, output_get_pending_sessions(replayer->games[i].game))
            if (!compare_connection_output(replayer, (*session)->connection_handle)) return false;
    return true;
}

/* Returns the connection with the session `number`, creating it if an event of `kind` opens a session. Returns
 * nullptr if the event has no session or `number` is invalid. */
static ReplayConnection *resolve_connection(Replayer *replayer, EventKind kind, int64_t number) {
    if (event_get_scope(kind) == EVENT_SCOPE_NEW_SESSION && number == replayer->connections.count + 1) {
        array_push(&replayer->connections, g_new0(ReplayConnection, 1));
        return replayer->connections.items[number - 1];
    }
    ReplayConnection *connection =
        number > 0 && number <= replayer->connections.count ? replayer->connections.items[number - 1] : nullptr;
    return event_get_scope(kind) == EVENT_SCOPE_SESSION && connection && connection->sessions[RECORDED_GAME]
               ? connection
               : nullptr;
}

static bool replay_event_record(Replayer *replayer, const Record *record) {
    if (record->integers[0] < 0 || record->integers[0] >= EVENT_KIND_COUNT) return report_corruption(replayer);
    Event event = {.kind = (EventKind)record->integers[0], .name = record->strings[0], .text = record->strings[1]};
    memcpy(event.numbers, record->integers + 2, sizeof event.numbers);
    ReplayConnection *connection = resolve_connection(replayer, event.kind, record->integers[1]);
    event.connection_handle = connection;
    if ((!connection && event_get_scope(event.kind) != EVENT_SCOPE_GAME) ||
        (event.kind == EVENT_TIME && !is_valid_time(event.numbers[0])))
        return report_corruption(replayer);
    replayer->counts->event_count++;
    replayer->counts->command_count += event.kind == EVENT_LINE || event.kind == EVENT_KEY;
    read_attached_records(replayer);
    const ReplayObserver *observer = &replayer->observer;
    assert(replayer->game_count >= 1 && replayer->game_count <= REPLAY_GAME_COUNT);
    /* The recorded game runs last, so that `event.session` is its session after the loop. */
    for (int i = replayer->game_count - 1; i >= 0; i--) {
        Game *game = replayer->games[i].game;
        event.session = connection ? connection->sessions[i] : nullptr;
        if (event_get_scope(event.kind) == EVENT_SCOPE_SESSION && !event.session) continue;
        if (i == RECORDED_GAME && observer->on_before_event) observer->on_before_event(observer->context, game, &event);
        event.session = game_handle_event(game, &event);
        if (connection) connection->sessions[i] = event.session;
    }
    replayer->last_event = (EventInfo){
        .event = event, .number = replayer->counts->event_count, .time = replayer->games[RECORDED_GAME].game->now};
    if (connection) replayer->last_connection_event = replayer->last_event;
    if (connection && !connection->player_name && event.session->account)
        connection->player_name = slice_duplicate(object_get_text(event.session->account, NAME_name));
    if (observer->on_after_event)
        observer->on_after_event(observer->context, replayer->games[RECORDED_GAME].game, &event);
    return replayer->game_count == 1 || compare_edited_output(replayer);
}

/* Reports that the turn record `replayed` differs from `recorded`, and returns false. A recording holds only
 * digests, so the report can say whose output differs, but not what the original was. */
static bool report_difference(const Replayer *replayer, const Record *recorded, const Record *replayed) {
    Buffer *out = replayer->report;
    buffer_append_string(out, "The replay differs from the recording in the turn of ");
    describe_turn(replayer, out);
    const Turn *turn = &replayer->games[RECORDED_GAME].turn;
    size_t offset = 0;
    while (offset < MIN(recorded->strings[0].length, replayed->strings[0].length) &&
           recorded->strings[0].data[offset] == replayed->strings[0].data[offset])
        offset++;
    if (offset < replayed->strings[0].length) {
        const SessionOutput *session_output = &turn->outputs.items[offset / OUTPUT_DIGEST_BYTES];
        buffer_printf(out, ". Then, %s did not read this:", get_player_name(session_output->connection_handle));
        replay_describe_output_difference(out, SLICE(""), buffer_get_slice(&session_output->bytes));
    } else if (recorded->integers[1] != replayed->integers[1]) {
        buffer_append_string(out, ". Then, someone read something that they now do not.");
    } else {
        buffer_append_string(out, ". All output is identical, but the changes to the world differ.");
    }
    if (replayer->has_different_rules)
        buffer_append_string(out, "\nThe build that made it had different built-in scripts, which may be the cause.");
    return false;
}

static void record_state_difference(Replayer *replayer) {
    g_auto(Buffer) rows = {};
    const ReplayGame *games = replayer->games;
    if (replayer->state_difference.length ||
        !replay_describe_state_difference(&rows, games[RECORDED_GAME].game,
                                          buffer_get_slice(&games[RECORDED_GAME].turn.changes),
                                          buffer_get_slice(&games[EDITED_GAME].turn.changes)))
        return;
    buffer_append_string(&replayer->state_difference,
                         "All output is identical, but the edit changes the world, first in the turn of ");
    describe_turn(replayer, &replayer->state_difference);
    buffer_printf(&replayer->state_difference, ":%s", buffer_get_string(&rows));
}

static bool replay_turn_record(Replayer *replayer, const Record *record) {
    for (int i = 0; i < replayer->game_count; i++) game_take_turn(replayer->games[i].game, &replayer->games[i].turn);
    const Record *replayed = recorder_get_last_turn(replayer->games[RECORDED_GAME].game);
    if (memcmp(replayed->integers, record->integers, sizeof replayed->integers) != 0 ||
        !slice_equals(replayed->strings[0], record->strings[0]))
        return report_difference(replayer, record, replayed);
    if (replayer->game_count > 1) record_state_difference(replayer);
    for (int i = 0; i < replayer->game_count; i++) {
        array_each (session_output, &replayer->games[i].turn.outputs) {
            ReplayConnection *connection = session_output->connection_handle;
            if (i == RECORDED_GAME && replayer->observer.on_output)
                replayer->observer.on_output(replayer->observer.context, connection,
                                             buffer_get_slice(&session_output->bytes));
            if (session_output->is_final) connection->sessions[i] = nullptr;
            connection->compared_bytes = 0;
        }
        game_recycle_turn(replayer->games[i].game, &replayer->games[i].turn);
    }
    replayer->counts->turn_count++;
    replayer->last_connection_event = (EventInfo){};
    read_attached_records(replayer);
    return true;
}

/* Returns false after reporting a difference, or a record that is invalid or out of order. */
static bool replay_record(Replayer *replayer, const Record *record) {
    bool is_started = replayer->games[RECORDED_GAME].game, is_booted = replayer->is_booted;
    switch (record->kind) {
    case RECORD_START: return replay_start_record(replayer, record);
    case RECORD_ROW:
        return is_started && !is_booted ? replay_row_record(replayer, record) : report_corruption(replayer);
    case RECORD_BOOT:
        return is_started && !is_booted ? replay_boot_record(replayer, record) : report_corruption(replayer);
    case RECORD_EVENT: return is_booted ? replay_event_record(replayer, record) : report_corruption(replayer);
    case RECORD_TURN: return is_booted ? replay_turn_record(replayer, record) : report_corruption(replayer);
    case RECORD_END:
        end_run(replayer);
        replayer->counts->is_truncated = false;
        return true;
    default: return report_corruption(replayer);
    }
}

bool replay_recording(Slice recording, const SourceFiles *edited_files, ReplayObserver observer, ReplayCounts *counts,
                      Buffer *report) {
    if (!slice_starts_with(recording, SLICE(RECORDING_MAGIC))) {
        buffer_append_string(report,
                             slice_starts_with(recording, SLICE("Belfry recording "))
                                 ? "The recording was made by another version of Belfry. Replay it with that one."
                                 : "That is not a recording. \"belfry serve --record FILE\" makes one.");
        return false;
    }
    Replayer replayer = {.recording = recording,
                         .unread = slice_skip(recording, strlen(RECORDING_MAGIC)),
                         .game_count = edited_files ? 2 : 1,
                         .observer = observer,
                         .counts = counts,
                         .report = report};
    if (edited_files) replayer.edit = world_edit_compute(edited_files, replayer.unread);
    RecordReadStatus status = READ_OK;
    bool is_identical = true;
    while (is_identical) {
        Record record;
        status = record_unpack(&replayer.unread, &record);
        if (status != READ_OK) break;
        is_identical = replay_record(&replayer, &record);
    }
    if (status == READ_CORRUPT) is_identical = report_corruption(&replayer);
    counts->is_truncated |= status == READ_TRUNCATED || !counts->run_count;
    if (is_identical) buffer_append(report, buffer_get_slice(&replayer.state_difference));
    is_identical = is_identical && !replayer.state_difference.length;
    end_run(&replayer);
    for (int i = 0; i < replayer.game_count; i++) turn_clear(&replayer.games[i].turn);
    array_free(&replayer.connections);
    world_edit_clear(&replayer.edit);
    buffer_free(&replayer.state_difference);
    return is_identical;
}
