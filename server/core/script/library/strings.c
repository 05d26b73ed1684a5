#include "core/script/library/strings.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdckdint.h>

#include "core/script/budget.h"
#include "core/script/handle.h"
#include "core/script/library/basics.h"
#include "core/script/library/meter.h"
#include "core/script/library/patterns.h"
#include "core/script/permanents.h"

constexpr int COST_STRING = 8;         /* creating a short string */
constexpr int COST_DIRECTIVE = 16;     /* one directive of string.format */
constexpr int COST_REMAINDER = 100;    /* % on floats whose exponents are far apart */
constexpr int COST_PER_DECIMAL = 4;    /* each decimal place of a formatted float */
constexpr int BYTES_PER_SLOW_STEP = 4; /* for work done one byte at a time */

/* Returns the byte count of the text in argument 1 between the positions in arguments 2 and 3. Without argument 3,
 * the span reaches the end if `defaults_to_end`, and is otherwise one byte. */
static uint64_t measure_span(lua_State *lua, bool defaults_to_end) {
    Slice text = library_check_text(lua, 1);
    lua_Integer first = library_get_position(lua, 2, 1, text), last = library_get_position(lua, 3, -1, text);
    if (!defaults_to_end && lua_isnoneornil(lua, 3)) return 1;
    first = MAX(first, 1);
    last = MIN(last, (lua_Integer)text.length);
    return first <= last ? (uint64_t)(last - first + 1) : 0;
}

static void charge_span_copied(lua_State *lua) { budget_charge_bytes(lua, measure_span(lua, true)); }
static void charge_span_decoded(lua_State *lua) { budget_charge(lua, measure_span(lua, true) / BYTES_PER_SLOW_STEP); }
static void charge_span_returned(lua_State *lua) { budget_charge(lua, measure_span(lua, false)); }

static void charge_each_byte(lua_State *lua) {
    budget_charge(lua, library_check_text(lua, 1).length / BYTES_PER_SLOW_STEP);
}

static void charge_each_argument(lua_State *lua) { budget_charge(lua, COST_STRING * (uint64_t)lua_gettop(lua)); }

/* Doubles the filled part repeatedly, whereas upstream Lua copies each repetition separately. */
static int string_rep(lua_State *lua) {
    Slice text = library_check_text(lua, 1);
    lua_Integer count = luaL_checkinteger(lua, 2);
    Slice separator = lua_isnoneornil(lua, 3) ? SLICE("") : library_check_text(lua, 3);
    if (count <= 0) {
        lua_pushliteral(lua, "");
        return 1;
    }
    size_t unit_bytes = text.length + separator.length, total_bytes;
    if (ckd_mul(&total_bytes, unit_bytes, (size_t)count)) total_bytes = SIZE_MAX;
    budget_charge_bytes(lua, MAX(total_bytes, (size_t)count));
    luaL_Buffer out;
    char *bytes = luaL_buffinitsize(lua, &out, total_bytes);
    memcpy(bytes, text.data, text.length);
    memcpy(bytes + text.length, separator.data, separator.length);
    for (size_t filled_bytes = unit_bytes; filled_bytes < total_bytes; filled_bytes *= 2)
        memcpy(bytes + filled_bytes, bytes, MIN(filled_bytes, total_bytes - filled_bytes));
    luaL_pushresultsize(&out, total_bytes - separator.length);
    return 1;
}

static void charge_quoting(lua_State *lua, Slice text) {
    for (size_t i = 0; i < text.length; i++) budget_charge(lua, g_ascii_iscntrl(text.data[i]) ? COST_DIRECTIVE : 1);
}

/* Charges for one directive, and converts its argument at `index` to text if necessary. `modifiers` is the text
 * between the % and the `conversion` letter. */
static void prepare_directive(lua_State *lua, int index, Slice modifiers, char conversion) {
    budget_charge(lua, COST_DIRECTIVE);
    if (conversion == 's' || conversion == 'p') {
        budget_charge_bytes(lua, library_push_tostring(lua, index).length);
        lua_replace(lua, index);
    } else if (conversion == 'q' && lua_type(lua, index) == LUA_TSTRING) {
        charge_quoting(lua, handle_to_slice(lua, index));
    } else {
        meter_charge_number_conversion(lua, index);
        if (!strchr("aAeEfFgGq", conversion)) return;
        slice_pop_token(&modifiers, '.');
        uint64_t decimal_count = modifiers.length ? g_ascii_strtoull(modifiers.data, nullptr, 10) : 0;
        budget_charge(lua, meter_get_float_cost(lua_tonumber(lua, index)) + COST_PER_DECIMAL * MIN(decimal_count, 99));
    }
}

/* Charges for string.format. So that no address is shown, each %p becomes %s, and the arguments of both become text.
 * Upstream Lua's function rejects anything malformed. */
static void prepare_format(lua_State *lua) {
    charge_each_byte(lua);
    Slice format = handle_to_slice(lua, 1);
    const char *end = slice_get_end(format);
    int argument_count = lua_gettop(lua), index = 1;
    char *rewritten = nullptr;
    for (const char *cursor = format.data; cursor < end && index < argument_count; cursor++) {
        if (*cursor != '%') continue;
        cursor++;
        if (*cursor == '%') continue;
        Slice modifiers = {cursor, strspn(cursor, "-+ #.0123456789")};
        cursor = slice_get_end(modifiers);
        prepare_directive(lua, ++index, modifiers, *cursor);
        if (*cursor != 'p') continue;
        if (!rewritten) rewritten = memcpy(lua_newuserdatauv(lua, format.length, 0), format.data, format.length);
        rewritten[cursor - format.data] = 's';
    }
    if (!rewritten) return;
    lua_pushlstring(lua, rewritten, format.length);
    lua_replace(lua, 1);
    lua_pop(lua, 1);
}

/* Charges for skipping `character_count` characters from `offset`, backwards if the count is negative. In invalid
 * UTF-8, a character can have any length. */
static void charge_utf8_scan(lua_State *lua, Slice text, lua_Integer offset, lua_Integer character_count) {
    lua_Integer direction = character_count > 0 ? 1 : -1;
    for (lua_Integer passed_count = 0; (size_t)offset <= text.length; offset += direction) {
        budget_charge(lua, 1);
        if ((text.data[offset] & 0xc0) == 0x80) continue;
        if (passed_count == character_count) return;
        passed_count += direction;
    }
}

static void charge_utf8_offset(lua_State *lua) {
    Slice text = library_check_text(lua, 1);
    lua_Integer character_count = luaL_checkinteger(lua, 2);
    lua_Integer position = library_get_position(lua, 3, character_count < 0 ? (lua_Integer)text.length + 1 : 1, text);
    charge_utf8_scan(lua, text, MAX(position, 0) - 1, character_count);
}

static void charge_next_code_point(lua_State *lua) {
    charge_utf8_scan(lua, library_check_text(lua, 1), lua_tointeger(lua, 2), 1);
}

/* utf8.codes. Its upvalues are the metered strict iterator and the metered lax iterator. */
static int utf8_codes(lua_State *lua) {
    bool is_lax = lua_toboolean(lua, 2);
    budget_charge(lua, COST_READ);
    meter_charge_text_conversion(lua, 1);
    library_check_text(lua, 1);
    lua_pushvalue(lua, lua_upvalueindex(1 + is_lax));
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    return 3;
}

static void open_utf8(lua_State *lua) {
    static const MeteredFunction FUNCTIONS[] = {
        {"char", "n", COST_STRING, charge_each_argument},
        {"codepoint", "tn", COST_READ, charge_span_returned},
        {"len", "tn", COST_READ, charge_span_decoded},
        {"offset", "tn", COST_READ, charge_utf8_offset},
        {},
    };
    static const MeteredFunction ITERATORS[] = {{"utf8.codes.strict", "tn", 1, charge_next_code_point},
                                                {"utf8.codes.lax", "tn", 1, charge_next_code_point}};
    luaL_requiref(lua, "utf8", luaopen_utf8, true);
    int library = lua_gettop(lua);
    for (int is_lax = 0; is_lax <= 1; is_lax++) {
        lua_getfield(lua, library, "codes");
        lua_pushliteral(lua, "");
        lua_pushboolean(lua, is_lax);
        lua_call(lua, 2, 1);
        meter_wrap_function(lua, &ITERATORS[is_lax]);
        permanents_register_value(lua, ITERATORS[is_lax].name, -1);
    }
    lua_pushcclosure(lua, utf8_codes, 2);
    lua_pushvalue(lua, library);
    meter_wrap_library(lua, FUNCTIONS);
    lua_pop(lua, 1);
    lua_setfield(lua, library, "codes");
}

void library_open_strings(lua_State *lua) {
    static const MeteredFunction FUNCTIONS[] = {
        {"byte", "tn", COST_READ, charge_span_returned},
        {"char", "n", COST_STRING},
        {"find", "ttn-", COST_READ, .function = library_string_find},
        {"format", "t-", COST_STRING, prepare_format},
        {"gmatch", "ttn", COST_WRITE, .function = library_string_gmatch},
        {"gsub", "tttn", COST_STRING, .function = library_string_gsub},
        {"len", "t", 1},
        {"lower", "t", COST_STRING, charge_each_byte},
        {"match", "ttn", COST_READ, .function = library_string_match},
        {"rep", "tnt", COST_STRING, .function = string_rep},
        {"reverse", "t", COST_STRING, charge_each_byte},
        {"sub", "tn", COST_STRING, charge_span_copied},
        {"upper", "t", COST_STRING, charge_each_byte},
        {},
    };
    static const MeteredFunction ARITHMETIC[] = {
        {"__add", "n", COST_READ},  {"__sub", "n", COST_READ},      {"__mul", "n", COST_READ},
        {"__div", "n", COST_READ},  {"__pow", "n", COST_READ},      {"__unm", "n", COST_READ},
        {"__idiv", "n", COST_READ}, {"__mod", "n", COST_REMAINDER}, {},
    };
    open_utf8(lua);
    library_open_patterns(lua);
    luaL_requiref(lua, "string", luaopen_string, true);
    meter_wrap_library(lua, FUNCTIONS);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    meter_wrap_library(lua, ARITHMETIC);
}
