/* Parsing and formatting of durations such as "1h30m". */
#pragma once

#include "base/buffer.h"

/* A duration, or a timestamp counted from the Unix epoch. */
typedef int64_t Milliseconds;

/* The timestamp of an event that does not occur. It is later than every other timestamp. */
constexpr Milliseconds NEVER = INT64_MAX;

/* The accepted duration syntax, for error messages. */
#define DURATION_SYNTAX "seconds, or text such as \"500ms\", \"90s\", \"5m\", \"6h\", \"2d\" or \"1h30m\""

/* Converts `seconds` to the nearest millisecond. Returns false if `seconds` is NaN, negative or over 100 years. */
[[nodiscard]] bool duration_from_seconds(double seconds, Milliseconds *duration);

/* Parses a number of seconds, or a sequence of numbers with units. Returns false if `text` is malformed or out of
 * range. */
[[nodiscard]] bool duration_parse(Slice text, Milliseconds *duration);

/* Appends `duration` in its two largest units, rounded up to at least whole seconds: "45s", "2h", "1d12h". */
void duration_format(Milliseconds duration, Buffer *out);
