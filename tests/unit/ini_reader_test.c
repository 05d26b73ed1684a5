/* Tests both dialects of the INI reader. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/buffer.h"
#include "base/ini_reader.h"

/* Asserts that `text` parses as `expected`, which has one item for each returned line: "1[section]" for a header,
 * "2(section|key|value)" for an entry, and "3?" for a malformed line. */
static void assert_parses_as(IniDialect dialect, const char *text, const char *expected) {
    g_auto(IniReader) reader = ini_reader_make(slice_from_string(text), dialect);
    g_auto(Buffer) actual = {};
    for (IniLine line; ini_reader_read_line(&reader, &line);) {
        buffer_printf(&actual, "%s%d", actual.length ? " " : "", line.number);
        switch (line.kind) {
        case INI_LINE_SECTION: buffer_printf(&actual, "[%.*s]", SLICE_ARGS(line.section)); break;
        case INI_LINE_ENTRY:
            buffer_printf(&actual, "(%.*s|%.*s|%.*s)", SLICE_ARGS(line.section), SLICE_ARGS(line.key),
                          SLICE_ARGS(line.value));
            break;
        case INI_LINE_MALFORMED: buffer_append_byte(&actual, '?'); break;
        }
    }
    assert_string_equal(buffer_get_string(&actual), expected);
}

static void assert_both_dialects_parse_as(const char *text, const char *expected) {
    assert_parses_as(INI_DIALECT_SIMPLE, text, expected);
    assert_parses_as(INI_DIALECT_FREE_TEXT, text, expected);
}

static void test_line_numbers_count_blank_lines_and_comments(void **) {
    assert_both_dialects_parse_as("", "");
    assert_both_dialects_parse_as("a=1\n\n# b=2\n  ; c=3\n[s]\nd=4", "1(|a|1) 5[s] 6(s|d|4)");
}

static void test_whitespace_and_no_break_spaces_are_trimmed(void **) {
    assert_both_dialects_parse_as("\t[ s t ] \n  a b\u00A0=\u00A0c\u00A0d \n\u00A0\n", "1[s t] 2(s t|a b|c d)");
}

static void test_entry_splits_at_first_equals_sign(void **) {
    assert_both_dialects_parse_as("a = b = c\nd =\n[e] = f\n[g=h]", "1(|a|b = c) 2(|d|) 3(|[e]|f) 4[g=h]");
}

static void test_reading_continues_after_malformed_lines(void **) {
    assert_both_dialects_parse_as("[s]\na: 1\n[t\n[u] v\nw]\nb = 2", "1[s] 2? 3? 4? 5? 6(s|b|2)");
}

static void test_long_line_is_not_truncated(void **) {
    g_autofree char *value = g_strnfill(100'000, 'x');
    g_autofree char *text = g_strdup_printf("a = %s\nb = 1", value);
    g_autofree char *expected = g_strdup_printf("1(|a|%s) 2(|b|1)", value);
    assert_both_dialects_parse_as(text, expected);
}

static void test_inline_comment_is_stripped_only_from_simple_values(void **) {
    const char *text = "a = 1 # c\nb = 2\t; c\nc = x#y;z\nd = #e";
    assert_parses_as(INI_DIALECT_SIMPLE, text, "1(|a|1) 2(|b|2) 3(|c|x#y;z) 4(|d|)");
    assert_parses_as(INI_DIALECT_FREE_TEXT, text, "1(|a|1 # c) 2(|b|2\t; c) 3(|c|x#y;z) 4(|d|#e)");
}

static void test_quotes_are_stripped_only_from_simple_values(void **) {
    const char *text = "a = \" x #y\" # c\nb = 'z'\nc = \"\nd = \"e'";
    assert_parses_as(INI_DIALECT_SIMPLE, text, "1(|a| x #y) 2(|b|z) 3(|c|\") 4(|d|\"e')");
    assert_parses_as(INI_DIALECT_FREE_TEXT, text, "1(|a|\" x #y\" # c) 2(|b|'z') 3(|c|\") 4(|d|\"e')");
}

static void test_single_quotes_do_not_protect_a_comment_marker(void **) {
    assert_parses_as(INI_DIALECT_SIMPLE, "a = Ann's game # Ann's comment", "1(|a|Ann's game)");
}

static void test_comment_forms_of_free_text_are_malformed_in_simple_dialect(void **) {
    const char *text = "// c\n[s]# c\n[t] // c\n[u] ; [c]";
    assert_parses_as(INI_DIALECT_SIMPLE, text, "1? 2? 3? 4[u]");
    assert_parses_as(INI_DIALECT_FREE_TEXT, text, "2[s] 3[t] 4[u]");
}

static void test_empty_names_are_accepted_only_in_simple_dialect(void **) {
    const char *text = "[s]\n[ ]\na = 1\n= 2";
    assert_parses_as(INI_DIALECT_SIMPLE, text, "1[s] 2[] 3(|a|1) 4(||2)");
    assert_parses_as(INI_DIALECT_FREE_TEXT, text, "1[s] 2? 3(s|a|1) 4?");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_line_numbers_count_blank_lines_and_comments),
        cmocka_unit_test(test_whitespace_and_no_break_spaces_are_trimmed),
        cmocka_unit_test(test_entry_splits_at_first_equals_sign),
        cmocka_unit_test(test_reading_continues_after_malformed_lines),
        cmocka_unit_test(test_long_line_is_not_truncated),
        cmocka_unit_test(test_inline_comment_is_stripped_only_from_simple_values),
        cmocka_unit_test(test_quotes_are_stripped_only_from_simple_values),
        cmocka_unit_test(test_single_quotes_do_not_protect_a_comment_marker),
        cmocka_unit_test(test_comment_forms_of_free_text_are_malformed_in_simple_dialect),
        cmocka_unit_test(test_empty_names_are_accepted_only_in_simple_dialect),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
