#include "core/script/library/patterns.h"

#include <lauxlib.h>

#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/library/meter.h"
#include "core/script/library/pattern_matcher.h"
#include "core/script/permanents.h"

constexpr int COST_CAPTURE = 4;
constexpr int COST_MATCH = 4;
constexpr int COST_REPLACER = 8; /* consulting a replacement function or table */

/* Initialises `matcher` with the subject in argument 1 and the pattern in argument 2. */
static void init_matcher(PatternMatcher *matcher, lua_State *lua, bool can_anchor) {
    Slice subject = library_check_text(lua, 1);
    pattern_init_matcher(matcher, lua, subject, library_check_text(lua, 2), can_anchor);
}

/* Returns the start offset that argument 3 gives, which may be past the end of the subject. */
static size_t get_start_offset(const PatternMatcher *matcher) {
    lua_Integer position = library_get_position(matcher->lua, 3, 1, matcher->subject);
    return (size_t)MAX(position, 1) - 1;
}

static lua_Integer get_subject_offset(const PatternMatcher *matcher, const char *position) {
    return position - matcher->subject.data;
}

/* Returns capture `index`, from 0. If the pattern has no captures, the whole match is capture 0. */
static Capture get_capture(const PatternMatcher *matcher, int index) {
    if (!index && !matcher->capture_count) return (Capture){CAPTURE_TEXT, matcher->match};
    if (index >= matcher->capture_count) script_raise_error(matcher->lua, "invalid capture index %%%d", index + 1);
    if (matcher->captures[index].kind == CAPTURE_OPEN) script_raise_error(matcher->lua, "unfinished capture");
    return matcher->captures[index];
}

static void push_capture(const PatternMatcher *matcher, int index) {
    Capture capture = get_capture(matcher, index);
    budget_charge(matcher->lua, COST_CAPTURE + capture.text.length / BYTES_PER_STEP);
    if (capture.kind == CAPTURE_POSITION)
        lua_pushinteger(matcher->lua, get_subject_offset(matcher, capture.text.data) + 1);
    else
        lua_pushlstring(matcher->lua, capture.text.data, capture.text.length);
}

static int push_captures(const PatternMatcher *matcher, int min_count) {
    int count = MAX(matcher->capture_count, min_count);
    luaL_checkstack(matcher->lua, count, "too many captures");
    for (int index = 0; index < count; index++) push_capture(matcher, index);
    return count;
}

static int push_no_match(lua_State *lua) {
    luaL_pushfail(lua);
    return 1;
}

int library_string_find(lua_State *lua) {
    PatternMatcher matcher;
    bool is_plain = lua_toboolean(lua, 4);
    init_matcher(&matcher, lua, !is_plain);
    size_t start_offset = get_start_offset(&matcher);
    if (start_offset > matcher.subject.length) return push_no_match(lua);
    const char *start = matcher.subject.data + start_offset;
    bool is_found = is_plain || pattern_is_plain(&matcher) ? pattern_search_plain(&matcher, start)
                                                           : pattern_search(&matcher, start, nullptr);
    if (!is_found) return push_no_match(lua);
    lua_pushinteger(lua, get_subject_offset(&matcher, matcher.match.data) + 1);
    lua_pushinteger(lua, get_subject_offset(&matcher, slice_get_end(matcher.match)));
    return 2 + push_captures(&matcher, 0);
}

int library_string_match(lua_State *lua) {
    PatternMatcher matcher;
    init_matcher(&matcher, lua, true);
    size_t start_offset = get_start_offset(&matcher);
    bool is_found = start_offset <= matcher.subject.length &&
                    pattern_search(&matcher, matcher.subject.data + start_offset, nullptr);
    return is_found ? push_captures(&matcher, 1) : push_no_match(lua);
}

/* The upvalues of next_gmatch_result, which are stored with a waiting script. UPVALUE_HAS_MATCHED is whether a match
 * ended at UPVALUE_OFFSET. */
typedef enum : uint8_t {
    UPVALUE_SUBJECT = 1,
    UPVALUE_PATTERN = 2,
    UPVALUE_OFFSET = 3,
    UPVALUE_HAS_MATCHED = 4
} GmatchUpvalue;

static int next_gmatch_result(lua_State *lua) {
    PatternMatcher matcher;
    budget_charge(lua, COST_MATCH);
    pattern_init_matcher(&matcher, lua, handle_to_slice(lua, lua_upvalueindex(UPVALUE_SUBJECT)),
                         handle_to_slice(lua, lua_upvalueindex(UPVALUE_PATTERN)), false);
    size_t start_offset = (size_t)lua_tointeger(lua, lua_upvalueindex(UPVALUE_OFFSET));
    if (start_offset > matcher.subject.length) return 0;
    const char *start = matcher.subject.data + start_offset;
    if (!pattern_search(&matcher, start, lua_toboolean(lua, lua_upvalueindex(UPVALUE_HAS_MATCHED)) ? start : nullptr))
        return 0;
    lua_pushinteger(lua, get_subject_offset(&matcher, slice_get_end(matcher.match)));
    lua_replace(lua, lua_upvalueindex(UPVALUE_OFFSET));
    lua_pushboolean(lua, true);
    lua_replace(lua, lua_upvalueindex(UPVALUE_HAS_MATCHED));
    return push_captures(&matcher, 1);
}

int library_string_gmatch(lua_State *lua) {
    PatternMatcher matcher;
    init_matcher(&matcher, lua, false);
    size_t start_offset = get_start_offset(&matcher);
    lua_settop(lua, UPVALUE_PATTERN);
    lua_pushinteger(lua, (lua_Integer)start_offset);
    lua_pushboolean(lua, false);
    lua_pushcclosure(lua, next_gmatch_result, UPVALUE_HAS_MATCHED);
    return 1;
}

/* Appends the text that % followed by `escaped` denotes in a replacement string. */
static void append_escape(const PatternMatcher *matcher, luaL_Buffer *out, char escaped) {
    if (escaped == '%' || escaped == '0') {
        meter_append_text(out, escaped == '%' ? SLICE("%") : matcher->match);
        return;
    }
    if (!g_ascii_isdigit(escaped)) script_raise_error(matcher->lua, "invalid use of '%%' in replacement string");
    Capture capture = get_capture(matcher, escaped - '1');
    if (capture.kind == CAPTURE_TEXT) {
        meter_append_text(out, capture.text);
        return;
    }
    push_capture(matcher, escaped - '1');
    meter_append_value(out);
}

static void append_template(const PatternMatcher *matcher, luaL_Buffer *out, Slice rest) {
    for (const char *percent; (percent = memchr(rest.data, '%', rest.length));) {
        meter_append_text(out, slice_from_range(rest.data, percent));
        append_escape(matcher, out, percent[1]); /* a Lua string ends in NUL */
        rest = slice_from_range(percent + 2, slice_get_end(rest));
    }
    meter_append_text(out, rest);
}

/* Appends the replacement that the function or table in argument 3 gives for the current match. */
static void append_computed_replacement(const PatternMatcher *matcher, luaL_Buffer *out) {
    lua_State *lua = matcher->lua;
    budget_charge(lua, COST_REPLACER);
    if (lua_isfunction(lua, 3)) {
        lua_pushvalue(lua, 3);
        lua_call(lua, push_captures(matcher, 1), 1);
    } else {
        push_capture(matcher, 0);
        lua_gettable(lua, 3);
    }
    if (lua_isstring(lua, -1)) {
        meter_append_value(out);
        return;
    }
    if (lua_toboolean(lua, -1))
        script_raise_error(lua, "invalid replacement value (a %s)", handle_get_type_name(lua, -1));
    lua_pop(lua, 1);
    meter_append_text(out, matcher->match);
}

int library_string_gsub(lua_State *lua) {
    PatternMatcher matcher;
    init_matcher(&matcher, lua, true);
    lua_Integer max_count = luaL_optinteger(lua, 4, LUA_MAXINTEGER), count = 0;
    Slice template = handle_to_slice(lua, 3);
    luaL_argexpected(lua, template.data || lua_isfunction(lua, 3) || handle_is_table(lua, 3), 3,
                     "string/function/table");
    if (matcher.is_anchored) max_count = MIN(max_count, 1);
    luaL_Buffer out;
    luaL_buffinit(lua, &out);
    const char *copied_end = matcher.subject.data;
    for (; count < max_count && pattern_search(&matcher, copied_end, count ? copied_end : nullptr); count++) {
        budget_charge(lua, COST_MATCH);
        meter_append_text(&out, slice_from_range(copied_end, matcher.match.data));
        if (template.data)
            append_template(&matcher, &out, template);
        else
            append_computed_replacement(&matcher, &out);
        copied_end = slice_get_end(matcher.match);
    }
    if (count) {
        meter_append_text(&out, slice_from_range(copied_end, slice_get_end(matcher.subject)));
        luaL_pushresult(&out);
    } else {
        lua_pushvalue(lua, 1);
    }
    lua_pushinteger(lua, count);
    return 2;
}

void library_open_patterns(lua_State *lua) { permanents_register_function(lua, "gmatch.step", next_gmatch_result); }
