#include "base/duration.h"

#include <inttypes.h>
#include <math.h>

constexpr double MAX_DURATION_SECONDS = 100 * 366 * 86400.0;
constexpr size_t MINUTE_UNIT_INDEX = 2;

/* In ascending order of size. */
static const struct {
    const char *spellings[5]; /* nullptr-terminated; duration_format uses the first */
    double seconds;
} UNITS[] = {
    {{"ms"}, 0.001},
    {{"s", "sec", "second", "seconds"}, 1},
    {{"m", "min", "minute", "minutes"}, 60},
    {{"h", "hour", "hours"}, 3600},
    {{"d", "day", "days"}, 86400},
};

bool duration_from_seconds(double seconds, Milliseconds *duration) {
    if (!(seconds >= 0 && seconds <= MAX_DURATION_SECONDS)) return false;
    *duration = llround(seconds * 1000);
    return true;
}

/* Returns the length of `unit` in seconds, or NaN if `unit` is unknown. */
static double get_unit_seconds(Slice unit) {
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        for (const char *const *spelling = UNITS[i].spellings; *spelling; spelling++)
            if (slice_equals_ignore_case(unit, slice_from_string(*spelling))) return UNITS[i].seconds;
    return NAN;
}

bool duration_parse(Slice text, Milliseconds *duration) {
    g_autofree char *copy = slice_duplicate(slice_trim(text));
    double seconds = 0;
    char *cursor = copy;
    do {
        if (!g_ascii_isdigit(*cursor) && *cursor != '.') return false;
        bool is_first_term = cursor == copy;
        char *number = cursor;
        double amount = g_ascii_strtod(number, &cursor);
        if (cursor == number) return false;
        cursor += strspn(cursor, " ");
        const char *unit = cursor;
        while (g_ascii_isalpha(*cursor)) cursor++;
        seconds += amount * (is_first_term && !*unit ? 1 : get_unit_seconds(slice_from_range(unit, cursor)));
        cursor += strspn(cursor, " ");
    } while (*cursor);
    return duration_from_seconds(seconds, duration);
}

void duration_format(Milliseconds duration, Buffer *out) {
    size_t major_index = G_N_ELEMENTS(UNITS) - 1;
    while (major_index > MINUTE_UNIT_INDEX && (double)duration < 1000 * UNITS[major_index].seconds) major_index--;
    int64_t minor_count = (int64_t)ceil((double)duration / 1000 / UNITS[major_index - 1].seconds);
    int64_t minor_per_major = (int64_t)(UNITS[major_index].seconds / UNITS[major_index - 1].seconds);
    if (minor_count >= minor_per_major)
        buffer_printf(out, "%" PRId64 "%s", minor_count / minor_per_major, UNITS[major_index].spellings[0]);
    if (minor_count % minor_per_major || !minor_count)
        buffer_printf(out, "%" PRId64 "%s", minor_count % minor_per_major, UNITS[major_index - 1].spellings[0]);
}
