/* Differential tests of the pattern matcher against upstream Lua's. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/buffer.h"
#include "differential_fixture.h"

constexpr int CASE_COUNT = 30000;

#define PICK(random, choices) (choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))]

static const char *const CLASSES[] = {"a",    "a",    "b",     "b",      ".",     ".",      "%a",          "%A",
                                      "%d",   "%s",   "%S",    "%w",     "%W",    "%p",     "%l",          "%u",
                                      "%c",   "%x",   "%g",    "%z",     "%Z",    "%.",     "%%",          "%(",
                                      "[ab]", "[^a]", "[a-c]", " ",      "1",     "[%d%s]", "[]]",         "[^]a]",
                                      "[a-]", "[-a]", "[%]]",  "[%a-z]", "[b-a]", "[ -%%]", "[\x80-\xff]", "[^%W_]"};
static const char *const QUANTIFIERS[] = {"", "", "", "*", "+", "-", "?"};
static const char *const SPECIAL_ITEMS[] = {"()",   "%1",     "%2",     "%b()",   "%bab",
                                            "%baa", "%f[%w]", "%f[%W]", "%f[^a]", "%f[%z]"};
static const char PATTERN_BYTES[] = "()[]%^$*+-?.abf01"; /* PICK can also choose the final NUL */
static const char SUBJECT_BYTES[] = "aaaaaabbbbc  ()1A.%]-^$_\v\xe9";
static const char *const NUMBERS[] = {
    "", "", "", "", "0", "1", "2", "3", "9", "14", "-1", "-3", "-40", "9223372036854775807", "-9223372036854775808"};
static const char *const TEMPLATE_PIECES[] = {"x", "x", "-", "%0", "%0", "%1", "%1", "%%", "%%", "%2", "%", "%a"};

static void add_items(GRand *random, Buffer *out, int depth) {
    for (int item_count = g_rand_int_range(random, 0, 4); item_count > 0; item_count--) {
        int kind = g_rand_int_range(random, 0, 20);
        if (kind < 4 && depth < 2) {
            buffer_append_byte(out, '(');
            add_items(random, out, depth + 1);
            buffer_append_byte(out, ')');
        } else if (kind < 7) {
            buffer_append_string(out, PICK(random, SPECIAL_ITEMS));
        } else {
            buffer_append_string(out, PICK(random, CLASSES));
            buffer_append_string(out, PICK(random, QUANTIFIERS));
        }
    }
}

/* Generates a pattern. Most are well formed; the others have one corrupt byte, are truncated, or are random bytes. */
static void make_pattern(GRand *random, Buffer *out) {
    int kind = g_rand_int_range(random, 0, 10);
    if (!kind) {
        for (int byte_count = g_rand_int_range(random, 1, 7); byte_count; byte_count--)
            buffer_append_byte(out, PICK(random, PATTERN_BYTES));
        return;
    }
    if (!g_rand_int_range(random, 0, 6)) buffer_append_byte(out, '^');
    add_items(random, out, 0);
    if (!g_rand_int_range(random, 0, 6)) buffer_append_byte(out, '$');
    if (kind > 2 || !out->length) return;
    size_t offset = (size_t)g_rand_int_range(random, 0, (int)out->length);
    if (kind == 1)
        out->length = offset;
    else
        out->data[offset] = PICK(random, PATTERN_BYTES);
}

/* `code` receives a subject, a pattern, a number or "", and a replacement. Its first result is nil if nothing
 * matched. */
static void assert_same_results_for_random_cases(DifferentialFixture *fixture, guint32 seed, const char *code) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int error_count = 0, miss_count = 0;
    differential_load(fixture, code);
    for (int i = 0; i < CASE_COUNT; i++) {
        g_auto(Buffer) subject = {};
        g_auto(Buffer) pattern = {};
        g_auto(Buffer) template = {};
        for (int remaining_count = g_rand_int_range(random, 0, 15); remaining_count; remaining_count--)
            buffer_append_byte(&subject, PICK(random, SUBJECT_BYTES));
        for (int remaining_count = g_rand_int_range(random, 0, 3); remaining_count; remaining_count--)
            buffer_append_string(&template, PICK(random, TEMPLATE_PIECES));
        make_pattern(random, &pattern);
        Slice arguments[] = {buffer_get_slice(&subject), buffer_get_slice(&pattern),
                             slice_from_string(PICK(random, NUMBERS)), buffer_get_slice(&template)};
        const char *results = differential_assert_same_results(fixture, arguments, G_N_ELEMENTS(arguments));
        error_count += g_str_has_prefix(results, "error: ");
        miss_count += g_str_has_prefix(results, "nil|");
    }
    /* The comparison would prove little if nearly every case had the same outcome. */
    assert_in_range(error_count, CASE_COUNT / 50, CASE_COUNT / 3);
    assert_in_range(miss_count, CASE_COUNT / 10, CASE_COUNT * 2 / 3);
}

static void test_find_matches_upstream(void **state) {
    assert_same_results_for_random_cases(*state, 1, "local s, p, n = ... return s:find(p, tonumber(n))");
}

static void test_match_matches_upstream(void **state) {
    assert_same_results_for_random_cases(*state, 2, "local s, p, n = ... return s:match(p, tonumber(n))");
}

static void test_gmatch_matches_upstream(void **state) {
    assert_same_results_for_random_cases(
        *state, 3,
        "local s, p, n = ... local all = {}\n"
        "for a, b, c in s:gmatch(p, tonumber(n)) do all[#all + 1] = ('%q %q %q'):format(a, b, c) end\n"
        "return all[1], table.unpack(all, 2)");
}

static void test_gsub_with_string_matches_upstream(void **state) {
    assert_same_results_for_random_cases(*state, 4,
                                         "local s, p, n, r = ... local new, count = s:gsub(p, r, tonumber(n))\n"
                                         "return count > 0 or nil, new, count");
}

static void test_gsub_with_table_or_function_matches_upstream(void **state) {
    assert_same_results_for_random_cases(
        *state, 5,
        "local s, p, n, r = ...\n"
        "local t = { a = 'A', b = false, c = {}, [''] = '%1', [1] = 2.5, [2] = 7, ab = true }\n"
        "local function f(a, b, ...) return b and b .. select('#', ...) or t[a] end\n"
        "local new, count = s:gsub(p, #r % 2 == 0 and t or f, tonumber(n))\n"
        "return count > 0 or nil, new, count");
}

static void test_plain_find_matches_upstream(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    differential_load(*state, "local s, p, n = ... return s:find(p, tonumber(n), true)");
    for (int i = 0; i < CASE_COUNT / 3; i++) {
        char subject[400], needle[200];
        for (size_t offset = 0; offset < sizeof subject; offset++)
            subject[offset] = g_rand_int_range(random, 0, 30) ? '^' : '\0';
        memcpy(needle, subject + g_rand_int_range(random, 0, sizeof subject - sizeof needle + 1), sizeof needle);
        needle[g_rand_int_range(random, 0, sizeof needle)] = '\0';
        Slice arguments[] = {{subject, sizeof subject},
                             {needle, (size_t)g_rand_int_range(random, 0, sizeof needle + 1)},
                             slice_from_string(PICK(random, NUMBERS))};
        differential_assert_same_results(*state, arguments, G_N_ELEMENTS(arguments));
    }
}

static void test_every_class_matches_upstream_on_every_byte(void **state) {
    differential_load(*state, "local all = {} for byte = 0, 255 do all[#all + 1] = string.char(byte) end\n"
                              "all = table.concat(all)\n"
                              "return all:gsub('[%' .. ... .. ']', '')");
    for (int letter = 0; letter <= UCHAR_MAX; letter++)
        differential_assert_same_results(*state, &(Slice){&(char){(char)letter}, 1}, 1);
}

static void test_complexity_limits_match_upstream(void **state) {
    static const char *const CASES_AT_LIMITS[][3] = {
        {"a?", "199", "#1|#199|"},
        {"a?", "200", "error: test:1: pattern too complex|"},
        {"a-", "199", "#1|#0|"},
        {"a-", "200", "error: test:1: pattern too complex|"},
        {"b*", "5000", "#1|#0|"},
        {"(a)", "32", "#1|#32|a|"},
        {"(a)", "33", "error: test:1: too many captures|"},
    };
    differential_load(*state, "local item, count = ... return ('a'):rep(300):find(item:rep(count))");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES_AT_LIMITS); i++) {
        const char *const *row = CASES_AT_LIMITS[i];
        assert_true(g_str_has_prefix(differential_assert_same_results(
                                         *state, (Slice[]){slice_from_string(row[0]), slice_from_string(row[1])}, 2),
                                     row[2]));
    }
}

static void test_ordinary_use_takes_few_steps(void **state) {
    differential_load(*state, "local line = ...\n"
                              "for word in line:match('^%s*(.-)%s*$'):gmatch('%a+') do end\n"
                              "return line:find('dog'), line:gsub('%s+', ' ')");
    differential_assert_same_results(
        *state, &SLICE("  The quick brown fox   jumps over the lazy dog, and then it lies down.  "), 1);
    assert_in_range(differential_get_step_count(*state), 100, 1000);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_find_matches_upstream),
        cmocka_unit_test(test_match_matches_upstream),
        cmocka_unit_test(test_gmatch_matches_upstream),
        cmocka_unit_test(test_gsub_with_string_matches_upstream),
        cmocka_unit_test(test_gsub_with_table_or_function_matches_upstream),
        cmocka_unit_test(test_plain_find_matches_upstream),
        cmocka_unit_test(test_every_class_matches_upstream_on_every_byte),
        cmocka_unit_test(test_complexity_limits_match_upstream),
        cmocka_unit_test(test_ordinary_use_takes_few_steps),
    };
    return cmocka_run_group_tests(tests, differential_set_up, differential_tear_down);
}
