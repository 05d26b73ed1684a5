/* Gives fuzzer input valid record checksums, which the fuzzer could not find by itself. */
#pragma once

#include "format/recording_format.h"

/* Reads `input` as length-prefixed record bodies, and appends each to `out` with its checksum. */
static inline void append_checksummed_records(Buffer *out, Slice input) {
    for (Unpacker unpacker = {.remaining = input}; unpacker.remaining.length && !unpacker.is_corrupt;) {
        Slice body = unpack_bytes(&unpacker);
        uint32_t checksum = GUINT32_TO_LE(recording_compute_digest(0, body));
        pack_bytes(out, body);
        buffer_append(out, (Slice){(const char *)&checksum, sizeof checksum});
    }
}
