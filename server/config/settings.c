#include "config/settings.h"

#include <assert.h>
#include <inttypes.h>

#include "base/address.h"
#include "base/duration.h"
#include "base/suggest.h"

/* The upper bound of every count and size. */
constexpr int64_t MAX_SETTING_VALUE = INT64_C(1) << 40;

static int64_t *get_number_field(const Settings *settings, const Setting *setting) {
    assert(setting->kind < SETTING_TEXT);
    return (int64_t *)((const char *)settings + setting->offset);
}

static const char **get_text_field(const Settings *settings, const Setting *setting) {
    assert(setting->kind >= SETTING_TEXT);
    return (const char **)((const char *)settings + setting->offset);
}

Settings settings_get_defaults() {
    Settings settings = {};
    g_auto(Buffer) error = {};
    for (const Setting *setting = SETTINGS; setting->key; setting++)
        if (!setting_parse_value(setting, &settings, slice_from_string(setting->default_value), &error))
            g_error("%s", buffer_get_string(&error));
    return settings;
}

static bool parse_bounded_integer(Slice text, int64_t max_value, int64_t *value) {
    return slice_parse_integer(slice_trim(text), value) && *value >= 0 && *value <= max_value;
}

/* Removes a suffix such as KiB from `text`, and returns its size in bytes. Returns 1 if there is no suffix. */
static int64_t strip_size_unit(Slice *text) {
    static const char *const UNITS[] = {"KiB", "MiB", "GiB"};
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS) && text->length > 3; i++) {
        if (!slice_ends_with_ignore_case(*text, slice_from_string(UNITS[i]))) continue;
        text->length -= 3;
        return INT64_C(1024) << (10 * i);
    }
    return 1;
}

static bool parse_count_or_size(const Setting *setting, Slice text, int64_t *value, Buffer *expected) {
    int64_t multiplier = setting->kind == SETTING_BYTES ? strip_size_unit(&text) : 1;
    if (parse_bounded_integer(text, MAX_SETTING_VALUE / multiplier, value)) {
        *value *= multiplier;
        if (*value >= setting->min_value) return true;
    }
    buffer_printf(expected, "a whole number from %" PRId64 " to %" PRId64 "%s", setting->min_value, MAX_SETTING_VALUE,
                  setting->kind == SETTING_BYTES ? " bytes (it may end in KiB, MiB or GiB)" : "");
    return false;
}

static bool parse_choice(const Setting *setting, Slice text, int64_t *value, Buffer *expected) {
    *value = 0;
    for (Slice rest = slice_from_string(setting->choices); rest.length; ++*value) {
        Slice word = slice_pop_token(&rest, '|');
        if (slice_equals_ignore_case(text, word)) return true;
        buffer_printf(expected, "%s\"%.*s\"", !*value ? "" : rest.length ? ", " : " or ", SLICE_ARGS(word));
    }
    return false;
}

static bool parse_port(Slice text, int64_t *value, Buffer *expected) {
    buffer_append_string(expected, "a port from 1 to 65535, 0 for any free one, or \"off\"");
    *value = PORT_OFF;
    return slice_equals_ignore_case(text, SLICE("off")) || parse_bounded_integer(text, UINT16_MAX, value);
}

static bool parse_period(Slice text, int64_t *value, Buffer *expected) {
    buffer_append_string(expected, "a time of a second or more with its unit, such as 30m, 6h or 1d, or \"off\"");
    *value = 0;
    return slice_equals_ignore_case(text, SLICE("off")) ||
           (duration_parse(text, value) && *value >= 1000 && !g_ascii_isdigit(text.data[text.length - 1]));
}

static bool validate_address(Slice text, Buffer *expected) {
    buffer_append_string(expected, "an IP address, such as 127.0.0.1 for this machine alone or 0.0.0.0 for everyone");
    AddressRange range;
    return !memchr(text.data, '/', text.length) && address_parse(text, &range);
}

static bool validate_ranges(Slice text, Buffer *expected) {
    buffer_append_string(expected, "a list of IP addresses or ranges, such as 127.0.0.1, 10.0.0.0/8");
    AddressRange range;
    for (Slice entry; (entry = address_list_pop_entry(&text)).length;)
        if (!address_parse(entry, &range)) return false;
    return true;
}

/* Validates `text`, and sets `number` if the setting is numeric. On failure, returns false, and `expected` then
 * describes the valid values. */
static bool parse_value(const Setting *setting, Slice text, int64_t *number, Buffer *expected) {
    switch (setting->kind) {
    case SETTING_NUMBER:
    case SETTING_BYTES: return parse_count_or_size(setting, text, number, expected);
    case SETTING_PERIOD: return parse_period(text, number, expected);
    case SETTING_PORT: return parse_port(text, number, expected);
    case SETTING_CHOICE: return parse_choice(setting, text, number, expected);
    case SETTING_ADDRESS: return validate_address(text, expected);
    case SETTING_RANGES: return validate_ranges(text, expected);
    default: return true;
    }
}

bool setting_parse_value(const Setting *setting, Settings *settings, Slice text, Buffer *error) {
    g_auto(Buffer) expected = {};
    int64_t number = 0;
    if (!parse_value(setting, text, &number, &expected)) {
        buffer_printf(error, "%s must be %s, not \"%.*s\".", setting->key, buffer_get_string(&expected),
                      SLICE_ARGS(text));
        return false;
    }
    if (setting->kind < SETTING_TEXT) {
        *get_number_field(settings, setting) = number;
        return true;
    }
    g_autofree char *copy = slice_duplicate(text);
    *get_text_field(settings, setting) = g_intern_string(copy);
    return true;
}

const Setting *setting_find(Slice key, Buffer *error) {
    Suggestion suggestion = {.input = key};
    for (const Setting *setting = SETTINGS; setting->key; setting++)
        if (slice_equals_ignore_case(key, slice_from_string(setting->key))) return setting;
    for (const Setting *setting = SETTINGS; setting->key; setting++)
        suggestion_add_candidate(&suggestion, slice_from_string(setting->key));
    /* Suggest "telnet.port" for "port", although their spellings are far apart. */
    for (const Setting *setting = SETTINGS; setting->key && !suggestion.best_match.length; setting++)
        if (slice_equals_ignore_case(key, slice_from_string(strrchr(setting->key, '.') + 1)))
            suggestion.best_match = slice_from_string(setting->key);
    buffer_printf(error, "There is no setting \"%.*s\".", SLICE_ARGS(key));
    suggestion_append_hint(&suggestion, error);
    return nullptr;
}

bool settings_set_value(Settings *settings, const char *key, const char *text, Buffer *error) {
    const Setting *setting = setting_find(slice_from_string(key), error);
    return setting && setting_parse_value(setting, settings, slice_from_string(text), error);
}

bool settings_apply_assignment(Settings *settings, Slice assignment, Buffer *error) {
    const Setting *setting = setting_find(slice_trim(slice_pop_token(&assignment, '=')), error);
    return setting && setting_parse_value(setting, settings, slice_trim(assignment), error);
}

void setting_format_value(const Setting *setting, const Settings *settings, Buffer *out) {
    if (setting->kind >= SETTING_TEXT) {
        buffer_append_string(out, *get_text_field(settings, setting));
        return;
    }
    int64_t value = *get_number_field(settings, setting);
    if (setting->kind == SETTING_CHOICE) {
        Slice rest = slice_from_string(setting->choices);
        while (value--) slice_pop_token(&rest, '|');
        buffer_append(out, slice_pop_token(&rest, '|'));
    } else if (value == (setting->kind == SETTING_PERIOD ? 0 : PORT_OFF)) {
        buffer_append_string(out, "off");
    } else if (setting->kind == SETTING_PERIOD) {
        duration_format(value, out);
    } else {
        buffer_printf(out, "%" PRId64, value);
    }
}

void settings_format_all(const Settings *settings, Buffer *out) {
    for (const Setting *setting = SETTINGS; setting->key; setting++) {
        buffer_printf(out, "%s=", setting->key);
        setting_format_value(setting, settings, out);
        buffer_append_byte(out, '\n');
    }
}
