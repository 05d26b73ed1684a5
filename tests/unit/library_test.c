/* The sandbox's standard library gives the same results as upstream Lua, and charges for all of its work. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "differential_fixture.h"

/* Defines random(n), which returns 1 to n, and pick(...). The chunk's first argument is the seed. */
#define RANDOM_PRELUDE                                            \
    "local seed = tonumber(...)\n"                                \
    "local function random(n)\n"                                  \
    "  seed = seed * 6364136223846793005 + 1442695040888963407\n" \
    "  return (seed >> 33) % n + 1\n"                             \
    "end\n"                                                       \
    "local function pick(...) return (select(random(select('#', ...)), ...)) end\n"

static const char *run_with_seed(DifferentialFixture *fixture, int seed,
                                 const char *(*run_function)(DifferentialFixture *, const Slice *, int)) {
    g_autofree char *text = g_strdup_printf("%d", seed);
    return run_function(fixture, (Slice[]){slice_from_string(text)}, 1);
}

static void assert_same_results_for_seeds(DifferentialFixture *fixture, int seed_count, const char *code) {
    int error_count = 0;
    differential_load(fixture, code);
    for (int seed = 0; seed < seed_count; seed++)
        error_count += g_str_has_prefix(run_with_seed(fixture, seed, differential_assert_same_results), "error");
    assert_in_range(error_count, seed_count / 50, seed_count / 2);
}

static const char *run_code(DifferentialFixture *fixture, const char *code) {
    differential_load(fixture, code);
    return differential_run_sandboxed(fixture, nullptr, 0);
}

static void test_table_functions_match_upstream(void **state) {
    assert_same_results_for_seeds(
        *state, 20000,
        RANDOM_PRELUDE
        "local t, other = {}, {}\n"
        "for i = 1, random(7) - 1 do t[i] = pick(i, i + 0.5, 'item' .. i) end\n"
        "local function index() return random(9) - 2 end\n"
        "local function optional_index() return pick(index(), index(), nil) end\n"
        "local max_int, min_int = math.maxinteger, math.mininteger\n"
        "local results = table.pack(pick(\n"
        "  function() return table.insert(t, 'new') end,\n"
        "  function() return table.insert(t, pick(index(), index(), max_int, min_int, '1'), 'new') end,\n"
        "  function() -- some versions of Lua blame the wrong argument\n"
        "    local is_ok, item = pcall(table.remove, t, pick(optional_index(), optional_index(), max_int, min_int))\n"
        "    return is_ok, is_ok and item\n"
        "  end,\n"
        "  function() return table.move(t, index(), index(), index(), pick(t, other, nil)) == t end,\n"
        "  function() return table.move(t, max_int - random(3), max_int, pick(1, max_int - 1)) == t end,\n"
        "  function() return table.move(t, pick(min_int, -1, 0), max_int, 1) end,\n"
        "  function() return table.concat(t, pick(', ', 5, nil), optional_index(), optional_index()) end,\n"
        "  function()\n"
        "    return table.unpack(t, pick(optional_index(), optional_index(), min_int), optional_index())\n"
        "  end,\n"
        "  function() return table.unpack(t, max_int - 1, max_int) end)())\n"
        "local after = ''\n"
        "for i = -2, 18 do after = after .. tostring(t[i]) .. tostring(other[i]) end\n"
        "return after, table.unpack(results, 1, results.n)");
}

static void test_string_functions_match_upstream(void **state) {
    assert_same_results_for_seeds(
        *state, 20000,
        RANDOM_PRELUDE
        "local s = pick('', 'a', 'Hello', 'na\\u{ef}ve \\u{20ac}', 'a\\0\\n\"', 'a\\x80\\x80', 12, 0.5)\n"
        "local function index() return pick(random(21) - 11, random(3), '2', nil, math.mininteger) end\n"
        "return pick(\n"
        "  function() return string.rep(s, random(40) - 3, pick('', ', ', 7, nil)) end,\n"
        "  function() return string.sub(s, index(), pick(index(), math.maxinteger)) end,\n"
        "  function() return string.byte(s, index(), index()) end,\n"
        "  function() return string.upper(s), string.lower(s), string.reverse(s) end,\n"
        "  function() return utf8.len(s, index(), index()) end,\n"
        "  function() return utf8.offset(s, random(9) - 5, index()) end,\n"
        "  function() return utf8.char(utf8.codepoint(s, index(), index())) end,\n"
        "  function() local n = 0 for p, c in utf8.codes(s, index()) do n = n * 7 + p * c end return n end,\n"
        "  function() return pick('10', ' 0x10 ', '1e1') // s, tonumber(s) end,\n"
        "  function()\n"
        "    local directive = pick('%s', '%8s', '%-8.2s', '%q', '%d', '%5.1f', '%%', '%', '%y')\n"
        "    return string.format('%%p ' .. directive .. '%s', s, pick(true, nil, 1.5))\n"
        "  end)()");
}

static void test_sort_is_stable(void **state) {
    differential_load(
        *state, RANDOM_PRELUDE
        "local t, keys, range = {}, {}, random(30)\n"
        "for i = 1, random(200) - 1 do t[i] = { key = pick(random(range), i // 9), original_index = i } end\n"
        "for i, item in ipairs(t) do keys[i] = item.key end\n"
        "table.sort(t, function(a, b) return a.key < b.key end)\n"
        "table.sort(keys)\n"
        "for i = 2, #t do\n"
        "  local a, b = t[i - 1], t[i]\n"
        "  assert(a.key < b.key or a.key == b.key and a.original_index < b.original_index)\n"
        "  assert(keys[i] == t[i].key)\n"
        "end\n"
        "return #t == #keys");
    for (int seed = 0; seed < 500; seed++)
        assert_string_equal(run_with_seed(*state, seed, differential_run_sandboxed), "true|");
}

static void test_sort_order_matches_upstream(void **state) {
    differential_load(*state, RANDOM_PRELUDE
                      "local words, numbers, boxes = {}, {}, {}\n"
                      "local box = { __lt = function(a, b) return a[1] < b[1] end }\n"
                      "for i = 1, random(40) do\n"
                      "  words[i] = pick('', 'a', 'B', '\\0', '\\xe9') .. pick('', 'a', '\\0', '10', '9')\n"
                      "  numbers[i], boxes[i] = random(99) + pick(0, 0.5), setmetatable({ random(99) }, box)\n"
                      "end\n"
                      "table.sort(words) table.sort(numbers) table.sort(boxes)\n"
                      "return table.concat(words, ' '), table.concat(numbers, ' '), boxes[1][1]");
    for (int seed = 0; seed < 500; seed++) run_with_seed(*state, seed, differential_assert_same_results);
}

static void test_sort_keeps_all_items_with_inconsistent_comparator(void **state) {
    differential_load(*state, RANDOM_PRELUDE "local t, count = {}, random(100)\n"
                                             "for i = 1, count do t[i] = i end\n"
                                             "local is_ok = pcall(table.sort, t, pick(\n"
                                             "  function() return true end,\n"
                                             "  function() return random(2) == 1 end,\n"
                                             "  function() t[random(count)] = nil return random(2) == 1 end,\n"
                                             "  function(a, b) return assert(random(50) > 1) and a > b end))\n"
                                             "if is_ok then table.sort(t) end\n"
                                             "for i = 1, count do assert(t[i] == i) end\n"
                                             "return true");
    for (int seed = 0; seed < 500; seed++)
        assert_string_equal(run_with_seed(*state, seed, differential_run_sandboxed), "true|");
}

/* The fixture has no watchdog, and each loop has few enough instructions to finish if its work in C were not
 * charged. */
static void test_work_in_c_is_charged(void **state) {
    static const char *const CALLS[] = {
        "s:upper()",
        "s:lower()",
        "s:reverse()",
        "s:sub(2)",
        "s:rep(1)",
        "(''):rep(1e6)",
        "s:byte(1, 1e4)",
        "s:find('y')",
        "s:find(s, 1, true)",
        "s:find('%d')",
        "(''):find(s)",
        "s:match('.*')",
        "s:match(set)",
        "s:match('%f' .. set)",
        "s:gmatch('y')()",
        "s:gsub('y', '')",
        "('x'):gsub('x', s)",
        "('x'):gsub('x', { x = s })",
        "s:format()",
        "('%s'):format(s)",
        "('%q'):format(s)",
        "('%d'):format(padded_one)",
        "('%.99f'):rep(9):format(get_floats())",
        "string.char(padded_one)",
        "('x'):sub(padded_one)",
        "utf8.len(s)",
        "utf8.codepoint(s, 1, 1e4)",
        "utf8.offset(s, 1e4)",
        "utf8.offset(s, -1e4)",
        "utf8.offset(invalid_utf8, 2)",
        "pcall(utf8.codes(''), invalid_utf8, 1)",
        "utf8.char(padded_one)",
        "tonumber(padded_one)",
        "tonumber(padded_one, 10)",
        "padded_one + 1",
        "-padded_one",
        "math.floor(padded_one)",
        "math.max(s, s)",
        "select(padded_one, 1)",
        "rawequal(s, s)",
        "pcall(error, 'x', 1e4)",
        "table.concat(list)",
        "table.concat({ s })",
        "table.concat({ 1, 2 }, s)",
        "table.concat({ get_floats() })",
        "table.insert(list, 1, 0)",
        "table.insert({}, padded_one, 0)",
        "table.remove(list, 1)",
        "table.move({}, 1, 1e4, 2)",
        "table.unpack({}, 1, 1e4)",
        "table.sort(list)",
        "table.sort({ s, s })",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CALLS); i++) {
        g_autofree char *code = g_strdup_printf(
            "local s, padded_one, invalid_utf8 = ('x'):rep(2e4), (' '):rep(2e4) .. 1, 'x' .. ('\\x80'):rep(2e4)\n"
            "local set, list = '[' .. s .. ']', {} for i = 1, 2000 do list[i] = i end\n"
            "local function get_floats() return 1e308, 1e308, 1e308, 1e308, 1e308, 1e308, 1e308, 1e308, 1e308 end\n"
            "for _ = 1, 500 do local _ = %s end",
            CALLS[i]);
        const char *results = run_code(*state, code);
        if (!strstr(results, "test:4: file exceeded file.steps (250000)")) fail_msg("%s gave: %s", CALLS[i], results);
    }
}

static void test_unsafe_functions_are_absent(void **state) {
    assert_string_equal(run_code(*state, "return string.dump, string.pack, string.unpack, math.randomseed, math.pow"),
                        "nil|nil|nil|nil|nil|");
    static const char *const REMOVED_GLOBALS[] = {"_G",     "collectgarbage", "coroutine", "debug", "dofile",
                                                  "io",     "load",           "next",      "os",    "print",
                                                  "rawget", "rawset",         "require",   "warn"};
    for (size_t i = 0; i < G_N_ELEMENTS(REMOVED_GLOBALS); i++) {
        g_autofree char *code = g_strconcat("return ", REMOVED_GLOBALS[i], nullptr);
        assert_non_null(strstr(run_code(*state, code), "there is no global"));
    }
}

static void test_length_is_a_border_and_depends_only_on_the_keys(void **state) {
    differential_load(
        *state, RANDOM_PRELUDE
        "local t, copy = {}, {}\n"
        "for _ = 1, random(200) do t[pick(random(12), random(40), 'k' .. random(30))] = pick(1, 1, nil) end\n"
        "for i = 40, 1, -1 do copy[i] = t[i] end\n"
        "return #t == #copy, #t == 0 or t[#t] ~= nil, t[#t + 1] == nil");
    for (int seed = 0; seed < 2000; seed++)
        assert_string_equal(run_with_seed(*state, seed, differential_run_sandboxed), "true|true|true|");
    assert_string_equal(run_code(*state,
                                 "local t, key = {}, 0\n"
                                 "for bit = 62, 0, -1 do key = key + (1 << bit) t[key], t[1 << bit] = 1, 1 end\n"
                                 "return #t == math.maxinteger, #{}, #{ 1, nil, 3 }"),
                        "true|#0|#3|");
}

/* length_check_replacement relies on this table to tell the two length operators apart. */
static void test_length_of_table_with_only_key_3_is_3(void **state) {
    assert_string_equal(run_code(*state, "local t = {} t[3] = true return #t"), "#3|");
}

static void test_format_shows_no_address(void **state) {
    assert_string_equal(run_code(*state, "return ('%s %p %10p %p %p %%p'):format({}, {}, type, 'text', nil)"),
                        "table table   function text nil %p|");
}

static void test_forged_memory_error_is_an_ordinary_error(void **state) {
    assert_string_equal(run_code(*state, "return pcall(error, 'not enough memory', 0)"), "false|not enough memory|");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_table_functions_match_upstream),
        cmocka_unit_test(test_string_functions_match_upstream),
        cmocka_unit_test(test_sort_is_stable),
        cmocka_unit_test(test_sort_order_matches_upstream),
        cmocka_unit_test(test_sort_keeps_all_items_with_inconsistent_comparator),
        cmocka_unit_test(test_work_in_c_is_charged),
        cmocka_unit_test(test_unsafe_functions_are_absent),
        cmocka_unit_test(test_length_is_a_border_and_depends_only_on_the_keys),
        cmocka_unit_test(test_length_of_table_with_only_key_3_is_3),
        cmocka_unit_test(test_format_shows_no_address),
        cmocka_unit_test(test_forged_memory_error_is_an_ordinary_error),
    };
    return cmocka_run_group_tests(tests, differential_set_up, differential_tear_down);
}
