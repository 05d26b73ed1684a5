#include "game/session/recorder.h"

#include <assert.h>

#include "core/script/abort.h"
#include "game/session/output.h"
#include "game/session/session.h"

struct Recorder {
    RecordWriter *write; /* nullptr in a replay */
    void *context;
    uint32_t session_count; /* the sessions that have been numbered */
    uint64_t event_count;
    bool was_at_login;     /* the current event's session was not playing when the event began */
    Buffer packed_record;  /* scratch */
    Buffer redacted_text;  /* scratch */
    Buffer output_digests; /* the text of `last_turn` */
    Record last_turn;
};

/* A larger scratch buffer is freed after use. */
constexpr size_t MAX_RETAINED_BUFFER_BYTES = 64 * 1024;

static void write_record(Recorder *recorder, const Record *record) {
    if (!recorder->write) return;
    recorder->packed_record.length = 0;
    record_pack(&recorder->packed_record, record);
    recorder->write(recorder->context, buffer_get_slice(&recorder->packed_record));
    if (recorder->packed_record.capacity > MAX_RETAINED_BUFFER_BYTES) buffer_free(&recorder->packed_record);
}

static void write_aborts(Game *game) {
    if (G_LIKELY(!game->vm->aborts.count) || !game->recorder->write) return;
    array_each (abort, &game->vm->aborts)
        write_record(game->recorder, &(Record){.kind = RECORD_ABORT,
                                               .integers = {(int64_t)abort->serial, (int64_t)abort->script_digest,
                                                            abort->charge_count, abort->halt_reason},
                                               .strings = {shared_string_get_slice(abort->message)}});
    abort_clear_records(game->vm);
}

void recorder_start(Game *game, RecordWriter *write, void *context) {
    assert(!game->recorder && !game->catalog);
    game->recorder = g_memdup2(&(Recorder){.write = write, .context = context}, sizeof(Recorder));
    if (write) game->vm->abort_mode = ABORTS_RECORDED;
    g_auto(Buffer) settings = {};
    settings_format_all(&game->settings, &settings);
    write_record(game->recorder, &(Record){.kind = RECORD_START,
                                           .integers = {EVENT_KIND_COUNT, recording_compute_rules_digest()},
                                           .strings = {SLICE(BELFRY_VERSION), buffer_get_slice(&settings)}});
}

void recorder_free(Recorder *recorder) {
    write_record(recorder, &(Record){.kind = RECORD_END});
    buffer_free(&recorder->packed_record);
    buffer_free(&recorder->redacted_text);
    buffer_free(&recorder->output_digests);
    g_free(recorder);
}

const Record *recorder_get_last_turn(const Game *game) { return &game->recorder->last_turn; }

/* Appends `row` to `out`, overwriting its value if it is an account's password hash. */
static void pack_redacted_row(const Game *game, Buffer *out, const Row *row) {
    const Object *owner = row->kind == ROW_PROPERTY &&
                                  slice_equals(row->cells[1].bytes, world_get_name_string(game->world, NAME_password))
                              ? world_get_object(game->world, (ObjectId)row->cells[0].integer)
                              : nullptr;
    row_begin(out, row->kind, row->cell_count);
    for (int i = 0; i < row->cell_count; i++) {
        const Cell *cell = &row->cells[i];
        if (cell->type == CELL_INTEGER)
            row_append_integer(out, cell->integer);
        else if (cell->type == CELL_REAL)
            row_append_real(out, cell->real);
        else
            row_append_bytes(out, cell->type, cell->bytes);
        if (i >= row_get_key_cell_count(row->kind) && cell->type >= CELL_TEXT && owner && owner->flags & OBJECT_ACCOUNT)
            memset(out->data + out->length - cell->bytes.length, REDACTION_BYTE, cell->bytes.length);
    }
}

void recorder_write_row(Game *game, const Row *row) {
    Recorder *recorder = game->recorder;
    recorder->redacted_text.length = 0;
    if (recorder->write) pack_redacted_row(game, &recorder->redacted_text, row);
    write_record(recorder, &(Record){.kind = RECORD_ROW, .strings = {buffer_get_slice(&recorder->redacted_text)}});
}

void recorder_write_boot(Game *game, const BootOptions *boot) {
    g_auto(Buffer) files = {};
    if (boot->files) recording_pack_files(&files, boot->files);
    write_record(game->recorder,
                 &(Record){.kind = RECORD_BOOT,
                           .integers = {boot->now, (int64_t)boot->seed, boot->files != nullptr, boot->is_resuming},
                           .strings = {buffer_get_slice(&files)}});
}

void recorder_write_files(Game *game, bool was_read, const SourceFiles *files, Slice error) {
    g_auto(Buffer) packed = {};
    recording_pack_files(&packed, files);
    write_record(
        game->recorder,
        &(Record){.kind = RECORD_FILES, .integers = {was_read}, .strings = {buffer_get_slice(&packed), error}});
}

void recorder_begin_event(Game *game, const Event *event, EventRedactor *redact) {
    Recorder *recorder = game->recorder;
    Session *session = event->session;
    if (session && !session->recording_number) session->recording_number = ++recorder->session_count;
    recorder->was_at_login = session && !session_is_playing(session);
    if (!recorder->write) return;
    Event redacted = redact(game, event, ++recorder->event_count, &recorder->redacted_text);
    static_assert(2 + EVENT_NUMBER_COUNT == MAX_RECORD_INTEGER_COUNT);
    Record record = {.kind = RECORD_EVENT,
                     .integers = {redacted.kind, session ? session->recording_number : 0},
                     .strings = {redacted.name, redacted.text}};
    memcpy(record.integers + 2, redacted.numbers, sizeof redacted.numbers);
    write_record(recorder, &record);
}

void recorder_finish_event(Game *game, const Event *event) {
    /* The login screen echoes what is typed, and even a digest of a password must not be recorded. */
    if (game->recorder->was_at_login && !session_is_playing(event->session))
        event->session->unrecorded_output_length = (uint32_t)event->session->output.length;
    write_aborts(game);
}

static uint32_t compute_changes_digest(const Game *game, Slice changes) {
    Slice name = world_get_name_string(game->world, NAME_password);
    if (!changes.length || !memmem(changes.data, changes.length, name.data, name.length))
        return recording_compute_digest(0, changes);
    g_auto(Buffer) redacted = {};
    Row row;
    for (Unpacker unpacker = {.remaining = changes}; row_unpack(&unpacker, &row, &(Slice){});)
        pack_redacted_row(game, &redacted, &row);
    return recording_compute_digest(0, buffer_get_slice(&redacted));
}

void recorder_write_turn(Game *game, Slice changes) {
    Recorder *recorder = game->recorder;
    write_aborts(game);
    recorder->output_digests.length = 0;
    uint32_t combined_digest = 0;
    array_each (entry, output_get_pending_sessions(game)) {
        Session *session = *entry;
        Slice output = slice_skip(buffer_get_slice(&session->output),
                                  MIN(session->unrecorded_output_length, session->output.length));
        uint32_t digest = recording_compute_digest(
            2 * (uint64_t)session->recording_number + (session->state == SESSION_CLOSED), output);
        buffer_append(&recorder->output_digests,
                      (Slice){(char[]){(char)digest, (char)(digest >> 8)}, OUTPUT_DIGEST_BYTES});
        combined_digest = 31 * combined_digest + digest;
        session->unrecorded_output_length = 0;
    }
    recorder->last_turn = (Record){.kind = RECORD_TURN,
                                   .integers = {compute_changes_digest(game, changes), combined_digest},
                                   .strings = {buffer_get_slice(&recorder->output_digests)}};
    write_record(recorder, &recorder->last_turn);
}
