/* The file format of a recording: RECORDING_MAGIC, then a sequence of records. A record is the varint length of its
 * body, the body, and a 4-byte little-endian checksum of the body. The body is the record's kind, then the integers and
 * the strings that the kind has. docs/replay.md describes how recordings are used. */
#pragma once

#include "base/pack.h"
#include "format/source_files.h"

#define RECORDING_MAGIC "Belfry recording 1\n"

/* These values are stored. */
typedef enum : uint8_t {
    /* Starts a server run. Integers: the number of event kinds, the digest of the built-in rules. Strings: the server
     * version, the settings. */
    RECORD_START = 1,
    /* String: one packed row of the initial state. */
    RECORD_ROW = 2,
    /* Integers: the time, the random seed, whether world files were given, whether the run resumes after a restart.
     * String: the packed world files. */
    RECORD_BOOT = 3,
    /* Integers: the event's kind, its session number, and three event-specific integers. Strings: the event's name
     * and its text. */
    RECORD_EVENT = 4,
    /* The world files that the preceding event read. Integer: whether the read succeeded. Strings: the packed files,
     * the error message. */
    RECORD_FILES = 5,
    /* A script abort during the preceding boot or event. Integers: the fields of the abort. String: its message. */
    RECORD_ABORT = 6,
    /* Ends a turn. Integers: the digest of the change set, the digest of all output. String: OUTPUT_DIGEST_BYTES of the
     * digest of each session's output. */
    RECORD_TURN = 7,
    /* Ends a server run that stopped cleanly. */
    RECORD_END = 8,
    RECORD_KIND_COUNT,
} RecordKind;

constexpr int MAX_RECORD_INTEGER_COUNT = 5;
constexpr int MAX_RECORD_STRING_COUNT = 2;
constexpr int OUTPUT_DIGEST_BYTES = 2;

typedef struct {
    RecordKind kind;
    int64_t integers[MAX_RECORD_INTEGER_COUNT];
    Slice strings[MAX_RECORD_STRING_COUNT]; /* borrowed */
} Record;

/* Appends `record` to `out`, with its length and checksum. */
void record_pack(Buffer *out, const Record *record);

typedef enum : uint8_t {
    READ_OK,           /* a valid record was read */
    READ_END_OF_INPUT, /* the input is empty */
    READ_TRUNCATED,    /* the input ends with an incomplete record, as after a crash */
    READ_CORRUPT,      /* the next record is invalid, and a crash does not explain that */
} RecordReadStatus;

/* Reads the first record of `rest` into `record`, whose strings then point into the input. Advances `rest` only if the
 * result is READ_OK. */
[[nodiscard]] RecordReadStatus record_unpack(Slice *rest, Record *record);

/* Returns whether the first record of `rest` has the kind `kind`. Does not validate the record. */
static inline bool record_is_next_of_kind(Slice rest, RecordKind kind) {
    Slice body = unpack_bytes(&(Unpacker){.remaining = rest});
    return body.length && *body.data == (char)kind;
}

/* Appends the path and the text of each of `files` to `out`. */
void recording_pack_files(Buffer *out, const SourceFiles *files);

/* Appends the files in `packed` to `files`. Returns false if `packed` is malformed or not sorted by path. */
[[nodiscard]] bool recording_unpack_files(Slice packed, SourceFiles *files);

/* Returns a digest of `bytes`. It is several times faster than slice_compute_digest, because all player output passes
 * through it. Digests are stored in recordings, so the algorithm must not change. */
uint32_t recording_compute_digest(uint64_t seed, Slice bytes);

/* Returns the digest of the rule scripts that are built into this executable. */
uint32_t recording_compute_rules_digest();
