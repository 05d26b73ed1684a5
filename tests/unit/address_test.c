#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/address.h"

static AddressRange parse_valid_range(const char *text) {
    AddressRange range;
    if (!address_parse(slice_from_string(text), &range)) fail_msg("address_parse rejected \"%s\"", text);
    return range;
}

static void test_format_is_canonical(void **) {
    static const struct {
        const char *input, *expected;
    } CASES[] = {
        {"192.0.2.7", "192.0.2.7"},
        {"192.0.2.7/32", "192.0.2.7"},
        {"192.0.2.255/25", "192.0.2.128/25"},
        {"192.0.2.7/0", "0.0.0.0/0"},
        {"::ffff:192.0.2.7", "192.0.2.7"},
        {"::ffff:192.0.2.7/120", "192.0.2.0/24"},
        {"2001:0DB8:0:0:0:0:0:1", "2001:db8::1"},
        {"2001:db8::1/128", "2001:db8::1"},
        {"2001:db8:ffff::1/33", "2001:db8:8000::/33"},
        {"2001:db8::1/0", "::/0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        AddressRange range = parse_valid_range(CASES[i].input);
        g_auto(Buffer) formatted = {};
        address_format(&range, &formatted);
        assert_string_equal(buffer_get_string(&formatted), CASES[i].expected);
    }
}

static void test_parse_rejects_malformed_ranges(void **) {
    static const char *const INPUTS[] = {"",
                                         "example.org",
                                         "192.0.2",
                                         "192.0.2.256",
                                         " 192.0.2.7",
                                         "192.0.2.7:4000",
                                         "192.0.2.7/",
                                         "192.0.2.7/33",
                                         "192.0.2.7/-1",
                                         "192.0.2.7/8x",
                                         "/8",
                                         "2001:db8::1/129",
                                         "2001::db8::1"};
    for (size_t i = 0; i < G_N_ELEMENTS(INPUTS); i++)
        if (address_parse(slice_from_string(INPUTS[i]), &(AddressRange){}))
            fail_msg("address_parse accepted \"%s\"", INPUTS[i]);
}

static bool is_within(const char *inner_text, const char *outer_text) {
    AddressRange inner = parse_valid_range(inner_text), outer = parse_valid_range(outer_text);
    return address_is_within(&inner, &outer);
}

static void test_containment_compares_prefixes(void **) {
    assert_true(is_within("192.0.2.7", "192.0.2.7"));
    assert_true(is_within("192.0.2.127", "192.0.2.0/25"));
    assert_false(is_within("192.0.2.128", "192.0.2.0/25"));
    assert_true(is_within("192.0.2.0/25", "192.0.2.0/24"));
    assert_false(is_within("192.0.2.0/24", "192.0.2.0/25"));
    assert_true(is_within("::ffff:192.0.2.7", "192.0.2.0/24"));
    assert_false(is_within("2001:db8::1", "0.0.0.0/0"));
    assert_true(is_within("192.0.2.7", "::/0"));
}

static void assert_rate_limit_key(const char *address, const char *expected) {
    g_auto(Buffer) key = {};
    assert_true(address_get_rate_limit_key(slice_from_string(address), &key));
    assert_string_equal(buffer_get_string(&key), expected);
}

static void test_rate_limit_key_is_ipv4_address_or_ipv6_subnet(void **) {
    assert_rate_limit_key("192.0.2.7", "192.0.2.7");
    assert_rate_limit_key("::ffff:192.0.2.7", "192.0.2.7");
    assert_rate_limit_key("2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64");
    g_auto(Buffer) key = {};
    assert_false(address_get_rate_limit_key(SLICE("example.org"), &key));
    assert_int_equal(key.length, 0);
}

static void test_list_entries_are_separated_by_commas_and_whitespace(void **) {
    Slice list = SLICE(" a,b ,\tc, ");
    assert_true(slice_equals_string(address_list_pop_entry(&list), "a"));
    assert_true(slice_equals_string(address_list_pop_entry(&list), "b"));
    assert_true(slice_equals_string(address_list_pop_entry(&list), "c"));
    assert_int_equal(address_list_pop_entry(&list).length, 0);
}

static void test_list_lookup_skips_malformed_entries(void **) {
    const char *list = "invalid, 192.0.2.0/24 2001:db8::/32";
    assert_true(address_list_contains(list, "192.0.2.7"));
    assert_true(address_list_contains(list, "2001:db8::1"));
    assert_false(address_list_contains(list, "198.51.100.1"));
    assert_false(address_list_contains(list, "invalid"));
    assert_false(address_list_contains("", "192.0.2.7"));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_format_is_canonical),
        cmocka_unit_test(test_parse_rejects_malformed_ranges),
        cmocka_unit_test(test_containment_compares_prefixes),
        cmocka_unit_test(test_rate_limit_key_is_ipv4_address_or_ipv6_subnet),
        cmocka_unit_test(test_list_entries_are_separated_by_commas_and_whitespace),
        cmocka_unit_test(test_list_lookup_skips_malformed_entries),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
