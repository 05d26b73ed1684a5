/* Replays arbitrary records, with valid checksums, after a real boot and login. The replay must either succeed or
 * report a reason. */
#include <assert.h>

#include "cli/replay/replayer.h"
#include "fuzz.h"
#include "record_checksums.h"

static void append_event(Buffer *out, EventKind kind, Slice name, Slice text, int64_t number) {
    record_pack(out, &(Record){.kind = RECORD_EVENT, .integers = {kind, 1, number}, .strings = {name, text}});
}

void fuzz_one_input(Slice input) {
    g_auto(Buffer) records = {}, recording = {}, report = {};
    append_checksummed_records(&records, input);
    /* Skip input with no valid record, because booting takes a thousand times as long as decoding. */
    Record first_record;
    if (record_unpack(&(Slice){records.data, records.length}, &first_record) != READ_OK) return;
    buffer_append_string(&recording, RECORDING_MAGIC);
    record_pack(&recording,
                &(Record){.kind = RECORD_START, .integers = {EVENT_KIND_COUNT}, .strings = {SLICE(BELFRY_VERSION)}});
    g_auto(SourceFiles) files = {};
    g_auto(Buffer) packed = {};
    source_files_add(&files, SLICE("t/main.lua"), SLICE("return Def.Room { Title = 'Hall' }"));
    recording_pack_files(&packed, &files);
    record_pack(&recording,
                &(Record){.kind = RECORD_BOOT, .integers = {1, 1, true}, .strings = {buffer_get_slice(&packed)}});
    append_event(&recording, EVENT_CONNECT, SLICE(""), SLICE(""), 0);
    append_event(&recording, EVENT_LINE, SLICE(""), SLICE("create Ann password"), 0);
    append_event(&recording, EVENT_PASSWORD_RESULT, SLICE("Ann"), SLICE("*"), true);
    buffer_append(&recording, buffer_get_slice(&records));
    bool is_identical =
        replay_recording(buffer_get_slice(&recording), nullptr, (ReplayObserver){}, &(ReplayCounts){}, &report);
    assert(is_identical == !report.length);
}
