/* Runs the recording decoder on the raw input, and on the input with valid checksums added. Every record that is
 * decoded must survive being encoded and decoded again. */
#include <assert.h>

#include "fuzz.h"
#include "record_checksums.h"

static void check_round_trip(Slice input) {
    Record record, decoded;
    for (Slice rest = input; record_unpack(&rest, &record) == READ_OK;) {
        g_auto(Buffer) packed = {};
        record_pack(&packed, &record);
        Slice unread = buffer_get_slice(&packed);
        RecordReadStatus status = record_unpack(&unread, &decoded);
        assert(status == READ_OK && !unread.length);
        assert(!memcmp(record.integers, decoded.integers, sizeof record.integers));
        assert(slice_equals(record.strings[0], decoded.strings[0]) &&
               slice_equals(record.strings[1], decoded.strings[1]));
    }
    g_auto(SourceFiles) files = {};
    /* Either result is valid for arbitrary input. */
    (void)recording_unpack_files(input, &files);
}

void fuzz_one_input(Slice input) {
    g_auto(Buffer) records = {};
    append_checksummed_records(&records, input);
    check_round_trip(input);
    check_round_trip(buffer_get_slice(&records));
}
