/* The stored encoding of a Value: its type, then the fields of that type. docs/storage.md specifies it. */
#pragma once

#include "base/pack.h"
#include "core/world/value.h"

/* Appends the encoding of `value` to `out`. */
void value_pack(Buffer *out, Value value);

/* Decodes one value from `in`. Malformed input sets `in->is_corrupt`. The caller owns the result in either case. */
[[nodiscard]] Value value_unpack(Unpacker *in);
