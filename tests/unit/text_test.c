/* Tests of markup compilation, terminal formatting, input sanitising, English inflection and duration parsing. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/duration.h"
#include "core/text/english.h"
#include "core/text/markup.h"
#include "core/text/sanitize.h"
#include "core/text/terminal.h"
#include "core/text/words.h"

static void assert_formats(const char *source, Terminal terminal, const char *expected) {
    g_auto(Buffer) compiled = {};
    g_auto(Buffer) out = {};
    assert_true(markup_compile(slice_from_string(source), &compiled, &out));
    terminal_format_text(&out, buffer_get_slice(&compiled), terminal);
    assert_string_equal(buffer_get_string(&out), expected);
}

static void test_wrapping_counts_columns(void **) {
    Terminal narrow_terminal = {.width = 9};
    assert_formats("abcd abcd abcd", narrow_terminal, "abcd abcd\r\nabcd");
    assert_formats("世界 世界 世界", narrow_terminal, "世界 世界\r\n世界");
    assert_formats("cafe\u0301 cafe\u0301 x", narrow_terminal, "cafe\u0301 cafe\u0301\r\nx");
    assert_formats("abcdefghijkl", narrow_terminal, "abcdefghi\r\njkl");
    assert_formats("世界世界世界", narrow_terminal, "世界世界\r\n世界");
    assert_formats("one\ntwo three four", narrow_terminal, "one\r\ntwo three\r\nfour");
    assert_formats("{red}abcd{/} abcd x", (Terminal){.width = 9, .colour_depth = COLOUR_16},
                   "\33[31mabcd\33[0m abcd\r\nx");
}

static void test_colour_matches_depth_and_is_reset(void **) {
    assert_formats("{bold}{RED}hot", (Terminal){.colour_depth = COLOUR_16}, "\33[1m\33[31mhot\33[0m");
    assert_formats("{bold}{red}hot{/} {{x}", (Terminal){}, "hot {x}");
    assert_formats("{#FF8700}hot", (Terminal){.colour_depth = COLOUR_TRUE}, "\33[38;2;255;135;0mhot\33[0m");
    assert_formats("{#ff8700}a{#303030}b", (Terminal){.colour_depth = COLOUR_256},
                   "\33[38;5;208ma\33[38;5;236mb\33[0m");
    assert_formats("{#ff2010}a{#008080}b{#000000}c", (Terminal){.colour_depth = COLOUR_16},
                   "\33[91ma\33[36mb\33[90mc\33[0m");
    assert_formats("{#ff8700}hot", (Terminal){}, "hot");
}

static void test_output_is_valid_and_has_no_controls(void **) {
    assert_formats("a\xff\xfb\x01z \33[2J\a\r\xc2\x9b\xe2\x80\xae.", (Terminal){}, "a\uFFFD\uFFFDz [2J.");
}

static void test_random_bytes_never_become_markup_or_controls(void **) {
    static const char *const FRAGMENTS[] = {"\xEF", "\xB7", "\x90",  "\x91", "\x96", "\uFDD0", "\uFDD6",
                                            "\33",  "\xff", "\n",    "\r",   "\a",   "a",      " ",
                                            "é",    "世",   "{red}", "\xc2", "\x85", "\u2028", "\t"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int iteration = 0; iteration < 20000; iteration++) {
        g_auto(Buffer) input = {};
        g_auto(Buffer) sanitized = {};
        g_auto(Buffer) output = {};
        for (int remaining_count = g_rand_int_range(random, 0, 24); remaining_count; remaining_count--)
            buffer_append_string(&input, FRAGMENTS[g_rand_int_range(random, 0, G_N_ELEMENTS(FRAGMENTS))]);
        assert_int_equal(sanitize_input(&sanitized, buffer_get_slice(&input)),
                         g_utf8_validate(buffer_get_string(&input), -1, nullptr));
        terminal_format_text(&output, buffer_get_slice(&sanitized), (Terminal){.colour_depth = COLOUR_16});
        assert_string_equal(buffer_get_string(&output), buffer_get_string(&sanitized));
        assert_null(strpbrk(buffer_get_string(&sanitized), "\33\r\n\a\xff"));
        output.length = 0;
        terminal_format_text(&output, buffer_get_slice(&input), (Terminal){.width = 20});
        assert_true(g_utf8_validate(buffer_get_string(&output), -1, nullptr));
        assert_null(strpbrk(buffer_get_string(&output), "\33\a"));
    }
}

static void test_invalid_markup_reports_error(void **) {
    static const char *const CASES[][2] = {{"a {b", "never closed"},      {"{two words}", "is not markup"},
                                           {"{what:thier}", "\"their\""}, {"{if what}x", "has no {end}"},
                                           {"{else}", "has no {if}"},     {"{what.}", "is not markup"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Buffer) out = {};
        g_auto(Buffer) error = {};
        assert_false(markup_compile(slice_from_string(CASES[i][0]), &out, &error));
        assert_non_null(strstr(buffer_get_string(&error), CASES[i][1]));
    }
}

static void test_inflections(void **) {
    static const char *const PLURALS[][2] = {{"red cap", "red caps"}, {"loaf of bread", "loaves of bread"},
                                             {"ruby", "rubies"},      {"key", "keys"},
                                             {"torch", "torches"},    {"old man in black", "old men in black"}};
    static const char *const VERBS[][2] = {{"be", "is"},    {"kiss", "kisses"}, {"cry", "cries"},
                                           {"say", "says"}, {"go", "goes"},     {"sit down", "sits down"}};
    static const char *const ARTICLES[][2] = {{"apple", "an"},    {"hour", "an"}, {"unicorn", "a"},
                                              {"Umbrella", "an"}, {"ewe", "a"},   {"cap", "a"}};
    for (size_t i = 0; i < G_N_ELEMENTS(PLURALS); i++) {
        g_auto(Buffer) plural = {};
        g_auto(Buffer) verb = {};
        english_append_plural(&plural, slice_from_string(PLURALS[i][0]));
        english_append_verb(&verb, slice_from_string(VERBS[i][0]), false);
        assert_string_equal(buffer_get_string(&plural), PLURALS[i][1]);
        assert_string_equal(buffer_get_string(&verb), VERBS[i][1]);
        assert_string_equal(english_get_indefinite_article(slice_from_string(ARTICLES[i][0])), ARTICLES[i][1]);
    }
}

static void test_phrases_match_whole_words(void **) {
    assert_false(words_contains_phrase(SLICE("othello"), SLICE("hello")));
    assert_false(words_contains_phrase(SLICE("caféine"), SLICE("café")));
    assert_false(words_contains_phrase(SLICE("good old morning"), SLICE("good morning")));
    assert_true(words_contains_phrase(SLICE("well\u2014good, morning!"), SLICE("good morning")));
}

static void test_duration_parsing(void **) {
    static const struct {
        const char *text;
        Milliseconds expected;
    } CASES[] = {{"90s", 90000}, {" 1h 30M ", 5400000}, {"2 days", 172800000}, {"1.5", 1500}, {"500ms", 500},
                 {"", -1},       {"soon", -1},          {"-1s", -1},           {"5x", -1},    {"1e99d", -1},
                 {"1h30", -1}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        Milliseconds duration = -1;
        assert_int_equal(duration_parse(slice_from_string(CASES[i].text), &duration), CASES[i].expected >= 0);
        assert_int_equal(duration, CASES[i].expected);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_wrapping_counts_columns),
        cmocka_unit_test(test_colour_matches_depth_and_is_reset),
        cmocka_unit_test(test_output_is_valid_and_has_no_controls),
        cmocka_unit_test(test_random_bytes_never_become_markup_or_controls),
        cmocka_unit_test(test_invalid_markup_reports_error),
        cmocka_unit_test(test_inflections),
        cmocka_unit_test(test_phrases_match_whole_words),
        cmocka_unit_test(test_duration_parsing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
