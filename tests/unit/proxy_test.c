/* The PROXY protocol parser, on valid, incomplete and malformed headers. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "protocol/proxy.h"

#define V2_SIGNATURE "\r\n\r\n\0\r\nQUIT\n"
/* The source address, the destination address, and their ports. */
#define V2_IPV4_BLOCK  \
    "\xc0\x00\x02\x07" \
    "\xc0\x00\x02\x01" \
    "\xc3\x50\x0f\xa0"
#define V2_IPV6_BLOCK                            \
    "\x20\x01\x0d\xb8\0\0\0\0\0\0\0\0\0\0\0\x07" \
    "\x20\x01\x0d\xb8\0\0\0\0\0\0\0\0\0\0\0\x01" \
    "\xc3\x50\x0f\xa0"

/* Checks that every proper prefix of `header` is incomplete, and that the whole header is parsed to its exact length
 * whether or not data follows it. */
static void assert_valid(Slice header, const char *expected_address) {
    g_auto(Buffer) input = {};
    buffer_append(&input, header);
    buffer_append_string(&input, "look\r\n");
    for (size_t length = 1; length <= input.length; length++) {
        /* An exact-size copy lets AddressSanitizer detect a read past the end. */
        g_autofree char *prefix = g_memdup2(input.data, length);
        g_auto(Buffer) address = {};
        bool is_complete = length >= header.length;
        assert_int_equal(proxy_parse_header((Slice){prefix, length}, &address),
                         is_complete ? (int)header.length : PROXY_INCOMPLETE);
        assert_string_equal(buffer_get_string(&address), is_complete ? expected_address : "");
    }
}

static void assert_invalid(Slice input) {
    g_auto(Buffer) address = {};
    assert_int_equal(proxy_parse_header(input, &address), PROXY_INVALID);
    assert_int_equal(address.length, 0);
}

static void test_v1_header_yields_normalized_source_address(void **) {
    assert_valid(SLICE("PROXY TCP4 192.0.2.7 192.0.2.1 50000 4000\r\n"), "192.0.2.7");
    assert_valid(SLICE("PROXY TCP6 2001:DB8:0:0::7 2001:db8::1 50000 4000\r\n"), "2001:db8::7");
    assert_valid(SLICE("PROXY TCP6 ::ffff:192.0.2.7 2001:db8::1 50000 4000\r\n"), "192.0.2.7");
    assert_valid(SLICE("PROXY UNKNOWN\r\n"), "");
}

static void test_v2_header_yields_source_address(void **) {
    assert_valid(SLICE(V2_SIGNATURE "\x21\x11\x00\x0c" V2_IPV4_BLOCK), "192.0.2.7");
    assert_valid(SLICE(V2_SIGNATURE "\x21\x21\x00\x24" V2_IPV6_BLOCK), "2001:db8::7");
}

static void test_v2_extension_fields_are_skipped(void **) {
    assert_valid(SLICE(V2_SIGNATURE "\x21\x11\x00\x11" V2_IPV4_BLOCK "\x01\x00\x02h2"), "192.0.2.7");
}

static void test_v2_local_command_and_unspecified_family_yield_no_address(void **) {
    assert_valid(SLICE(V2_SIGNATURE "\x20\x00\x00\x00"), "");
    assert_valid(SLICE(V2_SIGNATURE "\x20\x11\x00\x0c" V2_IPV4_BLOCK), "");
    assert_valid(SLICE(V2_SIGNATURE "\x21\x00\x00\x00"), "");
}

static void test_input_without_signature_is_rejected_at_first_differing_byte(void **) {
    assert_invalid(SLICE("l"));
    assert_invalid(SLICE("PROXY\t"));
    assert_invalid(SLICE("\r\n\r\nG"));
}

static void test_malformed_v1_header_is_rejected(void **) {
    assert_invalid(SLICE("PROXY \r\n"));
    assert_invalid(SLICE("PROXY TCP4\r\n"));
    assert_invalid(SLICE("PROXY UDP4 192.0.2.7 192.0.2.1 50000 4000\r\n"));
    assert_invalid(SLICE("PROXY TCP4 192.0.2.256 192.0.2.1 50000 4000\r\n"));
    assert_invalid(SLICE("PROXY TCP4 192.0.2.0/24 192.0.2.1 50000 4000\r\n"));
    assert_invalid(SLICE("PROXY TCP4 game.example 192.0.2.1 50000 4000\r\n"));
}

static void test_v1_header_is_limited_to_107_bytes(void **) {
#define MAX_IPV6_ADDRESS "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff"
    Slice max_length_header = SLICE("PROXY UNKNOWN " MAX_IPV6_ADDRESS " " MAX_IPV6_ADDRESS " 65535 65535\r\n");
    assert_int_equal(max_length_header.length, 107);
    assert_valid(max_length_header, "");
    assert_invalid(SLICE("PROXY UNKNOWN " MAX_IPV6_ADDRESS " " MAX_IPV6_ADDRESS " 65535 655350\r\n"));
}

static void test_malformed_v2_header_is_rejected(void **) {
    assert_invalid(SLICE(V2_SIGNATURE "\x11\x11\x00\x0c" V2_IPV4_BLOCK)); /* version 1 */
    assert_invalid(SLICE(V2_SIGNATURE "\x22\x11\x00\x0c" V2_IPV4_BLOCK)); /* unknown command */
    assert_invalid(SLICE(V2_SIGNATURE "\x21\x11\x00\x0b" V2_IPV4_BLOCK)); /* too short for IPv4 */
    assert_invalid(SLICE(V2_SIGNATURE "\x21\x21\x00\x23" V2_IPV6_BLOCK)); /* too short for IPv6 */
}

static void test_v2_header_is_limited_to_4096_bytes(void **) {
    g_auto(Buffer) address = {};
    assert_int_equal(proxy_parse_header(SLICE(V2_SIGNATURE "\x21\x11\x0f\xf0"), &address), PROXY_INCOMPLETE);
    assert_invalid(SLICE(V2_SIGNATURE "\x21\x11\x0f\xf1"));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_v1_header_yields_normalized_source_address),
        cmocka_unit_test(test_v2_header_yields_source_address),
        cmocka_unit_test(test_v2_extension_fields_are_skipped),
        cmocka_unit_test(test_v2_local_command_and_unspecified_family_yield_no_address),
        cmocka_unit_test(test_input_without_signature_is_rejected_at_first_differing_byte),
        cmocka_unit_test(test_malformed_v1_header_is_rejected),
        cmocka_unit_test(test_v1_header_is_limited_to_107_bytes),
        cmocka_unit_test(test_malformed_v2_header_is_rejected),
        cmocka_unit_test(test_v2_header_is_limited_to_4096_bytes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
