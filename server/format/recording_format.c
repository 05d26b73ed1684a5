#include "format/recording_format.h"

#include <assert.h>

constexpr int CHECKSUM_BYTES = 4;

/* The number of fields in the body of each kind of record. */
static const struct {
    int integer_count;
    int string_count;
} RECORD_LAYOUTS[RECORD_KIND_COUNT] = {
    [RECORD_START] = {2, 2}, [RECORD_ROW] = {0, 1},   [RECORD_BOOT] = {4, 1}, [RECORD_EVENT] = {5, 2},
    [RECORD_FILES] = {1, 2}, [RECORD_ABORT] = {4, 1}, [RECORD_TURN] = {2, 1},
};

static uint64_t mix_word(uint64_t digest, uint64_t word) {
    digest = (digest ^ GUINT64_FROM_LE(word)) * UINT64_C(0x9e3779b97f4a7c15);
    return digest ^ digest >> 29;
}

uint32_t recording_compute_digest(uint64_t seed, Slice bytes) {
    uint64_t digest = seed + (bytes.length << 32), word = 0;
    if (bytes.length < sizeof word) {
        if (bytes.length) memcpy(&word, bytes.data, bytes.length);
    } else {
        for (size_t offset = 0; offset + sizeof word < bytes.length; offset += sizeof word) {
            memcpy(&word, bytes.data + offset, sizeof word);
            digest = mix_word(digest, word);
        }
        memcpy(&word, slice_get_end(bytes) - sizeof word, sizeof word);
    }
    return (uint32_t)(mix_word(mix_word(digest, word), 0) >> 32);
}

uint32_t recording_compute_rules_digest() {
    uint32_t digest = 0;
    for (const EmbeddedFile *file = EMBEDDED_SCRIPTS; file->path; file++)
        digest = recording_compute_digest(digest, file->contents);
    return digest;
}

void record_pack(Buffer *out, const Record *record) {
    assert(record->kind >= RECORD_START && record->kind < RECORD_KIND_COUNT);
    size_t start = out->length;
    buffer_append_byte(out, 0); /* a placeholder for the length, which nearly always fits in one byte */
    buffer_append_byte(out, (int)record->kind);
    for (int i = 0; i < RECORD_LAYOUTS[record->kind].integer_count; i++) pack_signed(out, record->integers[i]);
    for (int i = 0; i < RECORD_LAYOUTS[record->kind].string_count; i++) pack_bytes(out, record->strings[i]);
    size_t length = out->length - start - 1;
    uint32_t checksum = GUINT32_TO_LE(recording_compute_digest(0, (Slice){out->data + start + 1, length}));
    if (length < 0x80) {
        out->data[start] = (char)length;
    } else {
        g_auto(Buffer) prefix = {};
        pack_unsigned(&prefix, length);
        buffer_reserve(out, prefix.length);
        memmove(out->data + start + prefix.length, out->data + start + 1, length);
        memcpy(out->data + start, prefix.data, prefix.length);
        out->length += prefix.length - 1;
    }
    buffer_append(out, (Slice){(const char *)&checksum, sizeof checksum});
}

static bool decode_body(Slice body, Record *record) {
    Unpacker in = {.remaining = body};
    uint64_t kind = unpack_unsigned(&in);
    if (!kind || kind >= RECORD_KIND_COUNT) return false;
    *record = (Record){.kind = (RecordKind)kind, .strings = {SLICE(""), SLICE("")}};
    for (int i = 0; i < RECORD_LAYOUTS[kind].integer_count; i++) record->integers[i] = unpack_signed(&in);
    for (int i = 0; i < RECORD_LAYOUTS[kind].string_count; i++) record->strings[i] = unpack_bytes(&in);
    return !in.is_corrupt && !in.remaining.length;
}

/* Classifies the invalid record at the start of `rest`, whose body is declared to be `length` bytes long. A crash
 * leaves at most one incomplete record, followed by the zero bytes of preallocated space; anything else is
 * corruption. */
static RecordReadStatus classify_invalid_record(Slice rest, uint64_t length) {
    g_auto(Buffer) end_record = {};
    record_pack(&end_record, &(Record){.kind = RECORD_END});
    if (slice_ends_with(rest, buffer_get_slice(&end_record))) return READ_CORRUPT;
    while (rest.length && !rest.data[rest.length - 1]) rest.length--;
    g_auto(Buffer) prefix = {};
    pack_unsigned(&prefix, length);
    bool is_truncated = length >= rest.length || rest.length < prefix.length + length + CHECKSUM_BYTES;
    return is_truncated ? READ_TRUNCATED : READ_CORRUPT;
}

RecordReadStatus record_unpack(Slice *rest, Record *record) {
    if (!rest->length) return READ_END_OF_INPUT;
    Unpacker in = {.remaining = *rest};
    uint64_t length = unpack_unsigned(&in);
    if (in.is_corrupt || length > in.remaining.length || in.remaining.length - length < CHECKSUM_BYTES)
        return classify_invalid_record(*rest, length);
    Slice body = {in.remaining.data, length};
    uint32_t checksum;
    memcpy(&checksum, slice_get_end(body), sizeof checksum);
    if (GUINT32_FROM_LE(checksum) != recording_compute_digest(0, body) || !decode_body(body, record))
        return classify_invalid_record(*rest, length);
    *rest = slice_skip(in.remaining, length + CHECKSUM_BYTES);
    return READ_OK;
}

void recording_pack_files(Buffer *out, const SourceFiles *files) {
    array_each (file, files) {
        pack_bytes(out, shared_string_get_slice(file->path));
        pack_bytes(out, shared_string_get_slice(file->text));
    }
}

bool recording_unpack_files(Slice packed, SourceFiles *files) {
    Unpacker in = {.remaining = packed};
    while (in.remaining.length && !in.is_corrupt) {
        Slice path = unpack_bytes(&in), text = unpack_bytes(&in);
        in.is_corrupt |=
            files->count && slice_compare(shared_string_get_slice(files->items[files->count - 1].path), path) >= 0;
        /* The text is already normalised. Normalising it again could remove a second byte order mark. */
        if (!in.is_corrupt) array_push(files, (SourceFile){shared_string_new(path), shared_string_new(text)});
    }
    return !in.is_corrupt;
}
