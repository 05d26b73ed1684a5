/* The telnet decoder and option negotiation, with input split at every offset. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/text/control_codes.h"
#include "protocol/telnet.h"
#include "protocol/telnet_options.h"

constexpr int MAX_ITEM_BYTES = 12;

static const Settings LIMITS = {.max_line_bytes = MAX_ITEM_BYTES, .max_message_bytes = MAX_ITEM_BYTES};

typedef struct {
    Telnet telnet;
    Buffer items; /* each item: the prefix of its kind, its text, and "|" */
    Buffer replies;
} Decoder;

static void decoder_clear(Decoder *decoder) {
    telnet_free(&decoder->telnet);
    buffer_free(&decoder->items);
    buffer_free(&decoder->replies);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Decoder, decoder_clear)

static void pop_items(Decoder *decoder, int max_count) {
    for (; max_count && telnet_get_queued_bytes(&decoder->telnet); max_count--) {
        static const char *const KIND_PREFIXES[] = {"", "+", "@", "!", "@!"};
        TelnetItem item = telnet_pop_item(&decoder->telnet);
        assert_in_range(item.text.length, 0, MAX_ITEM_BYTES);
        buffer_append_string(&decoder->items, KIND_PREFIXES[item.kind]);
        buffer_append(&decoder->items, item.text);
        buffer_append_byte(&decoder->items, '|');
    }
    telnet_compact_input(&decoder->telnet);
}

static void feed_bytes(Decoder *decoder, Slice bytes) {
    telnet_receive(&decoder->telnet, bytes, &LIMITS, &decoder->replies);
    pop_items(decoder, INT_MAX);
}

static void test_items_and_replies_do_not_depend_on_split_offset(void **) {
    const struct {
        Slice input;
        const char *items, *replies;
        int width;
    } CASES[] = {
        {SLICE("a\nb\r\nc\r\0d\re\n\rf"), "a|b|c|d|e|", ""},
        {SLICE("\r\n\r\n\n\n"), "||||", ""},
        {SLICE("\r\0\r\0\r\r"), "||||", ""},
        {SLICE("a\r\0\nl\0ook\n"), "a|look|", ""},
        {SLICE("a\n\b\blx\book\n"), "a|look|", ""},
        {SLICE("l世\x7fook\n"), "look|", ""},
        {SLICE("l\xa3\book\n"), "look|", ""},
        {SLICE("no\xff\xf8look\n"), "look|", ""},
        {SLICE("x\xff\xffy\xff\xf1z\n"), "x\xffyz|", ""},
        {SLICE("123456789012\n1234567890123\nok\n"), "123456789012|!|ok|", ""},
        {SLICE("1234567890123\xff\xf4\xff\xfd\x06ok\n"), "ok|", "\xff\xfc\x06"},
        {SLICE("\xff\xfd\x01\xff\xfb\x18\xff\xfb\x1f"), "", "\xff\xfc\x01\xff\xfa\x18\x01\xff\xf0"},
        {SLICE("\xff\xfe\x01\xff\xfc\x18"), "", ""},
        {SLICE("\xff\xfd\xc9lo\xff\xfa\xc9X.Y {\n}\xff\xf0ok\n"), "@X.Y { }|look|", "\xff\xfb\xc9"},
        {SLICE("\xff\xfd\xc9\xff\xfa\xc9X.Y 123456789\xff\xf0ok\n"), "@!|ok|", "\xff\xfb\xc9"},
        {SLICE("\xff\xfa\xc9X.Y\xff\xf0ok\n"), "ok|", ""},
        {SLICE("l\xff\xfa\x18\0MUD\n\xff\xff\xf0LET\xff\xf0ook\n"), "look|", ""},
        {SLICE("\xff\xfa\x1f\x01\x2c\0\xf0\xff\xf0ok\n"), "ok|", "", 300},
        {SLICE("\xff\xfa\x1f\0\xff\xff\0\x28\xff\xf0ok\n"), "ok|", "", 255},
        {SLICE("\xff\xfa\x1f\0\xff\0\x28\xff\xf0ok\n"), "ok|", "", 255},
        {SLICE("\xff\xfa\x1f\0\x50\0\xff\xff\xf0ok\n"), "ok|", "", 80},
        {SLICE("\xff\xfa\x1f\0\x50\xff\xf0ok\n"), "ok|", "", 0},
        {SLICE("\xff\xfa\x1f\0\x01\0\x01\xff\xf0ok\n"), "ok|", "", 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        for (size_t split_offset = 0; split_offset <= CASES[i].input.length; split_offset++) {
            g_auto(Decoder) decoder = {};
            feed_bytes(&decoder, (Slice){CASES[i].input.data, split_offset});
            feed_bytes(&decoder, slice_skip(CASES[i].input, split_offset));
            assert_string_equal(buffer_get_string(&decoder.items), CASES[i].items);
            assert_string_equal(buffer_get_string(&decoder.replies), CASES[i].replies);
            assert_int_equal(decoder.telnet.terminal.width, CASES[i].width);
        }
    }
}

static void test_random_input_decodes_identically_when_fragmented(void **) {
    static const char SIGNIFICANT_BYTES[] =
        "aaaaaaaaaaaa \r\r\n\n\0\b\xc3\xa9\x1f\x01\xff\xff\xff\xf0\xf0\xfa\xfb\xfd\xf7\xf8";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int iteration = 0; iteration < 5000; iteration++) {
        char bytes[200];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)(iteration % 10 ? SIGNIFICANT_BYTES[g_rand_int(random) % (sizeof SIGNIFICANT_BYTES - 1)]
                                             : (char)g_rand_int(random));
        g_auto(Decoder) unsplit = {}, fragmented = {};
        feed_bytes(&unsplit, (Slice){bytes, sizeof bytes});
        for (Slice rest = {bytes, sizeof bytes}; rest.length;) {
            size_t length = 1 + g_rand_int(random) % MIN(rest.length, 20);
            telnet_receive(&fragmented.telnet, (Slice){rest.data, length}, &LIMITS, &fragmented.replies);
            pop_items(&fragmented, g_rand_int_range(random, 0, 3));
            rest = slice_skip(rest, length);
        }
        pop_items(&fragmented, INT_MAX);
        assert_true(slice_equals(buffer_get_slice(&unsplit.items), buffer_get_slice(&fragmented.items)));
        assert_true(slice_equals(buffer_get_slice(&unsplit.replies), buffer_get_slice(&fragmented.replies)));
        assert_int_equal(unsplit.telnet.terminal.width, fragmented.telnet.terminal.width);
    }
}

static void test_oversized_lines_and_subnegotiations_are_not_buffered(void **) {
    g_auto(Decoder) decoder = {};
    for (int i = 0; i < 20000; i++) feed_bytes(&decoder, i == 10000 ? SLICE("\n\xff\xfa\xc9") : SLICE("more"));
    assert_in_range(decoder.telnet.input.length, 0, MAX_ITEM_BYTES);
    feed_bytes(&decoder, SLICE("\xff\xf0ok\n"));
    assert_string_equal(buffer_get_string(&decoder.items), "!|ok|");
    assert_int_equal(decoder.telnet.input.length, 0);
    assert_null(decoder.telnet.subnegotiation.data);
}

static void test_control_codes_become_commands_and_do_echo_is_not_acknowledged(void **) {
    g_auto(Decoder) decoder = {};
    telnet_encode_output(&decoder.telnet,
                         (Slice){(char[]){(char)CONTROL_CODE_HIDE_INPUT, '?', (char)CONTROL_CODE_PROMPT}, 3},
                         &decoder.replies);
    feed_bytes(&decoder, SLICE("\xff\xfd\x01"));
    telnet_encode_output(&decoder.telnet, (Slice){(char[]){(char)CONTROL_CODE_SHOW_INPUT}, 1}, &decoder.replies);
    feed_bytes(&decoder, SLICE("\xff\xfe\x01"));
    assert_string_equal(buffer_get_string(&decoder.replies), "\xff\xfb\x01?\xff\xf9\xff\xfc\x01");
}

static void test_key_mode_decodes_key_names(void **) {
    g_auto(Decoder) decoder = {};
    telnet_encode_output(&decoder.telnet, (Slice){(char[]){(char)CONTROL_CODE_KEY_MODE_ON}, 1}, &decoder.replies);
    feed_bytes(&decoder, SLICE("wé \33[A\33Ox\33[15~\33[1;5C\33[123456789~\r\0\x7f\33\33[B\33"));
    feed_bytes(&decoder, SLICE("\xc3q\3"));
    telnet_encode_output(&decoder.telnet, (Slice){(char[]){(char)CONTROL_CODE_KEY_MODE_OFF}, 1}, &decoder.replies);
    feed_bytes(&decoder, SLICE("\xff\xfd\x03\xff\xfd\x01\xff\xfe\x03\xff\xfe\x01look\n"));
    assert_string_equal(buffer_get_string(&decoder.items),
                        "+w|+é|+space|+up|+kp8|+f5|+enter|+backspace|+escape|+down|+escape|+q|+escape|look|");
    /* The late DO responses are refused, so the connection stays in line mode. */
    assert_string_equal(buffer_get_string(&decoder.replies),
                        "\xff\xfb\x03\xff\xfb\x01\xff\xfc\x03\xff\xfc\x01\xff\xfc\x03\xff\xfc\x01");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_items_and_replies_do_not_depend_on_split_offset),
        cmocka_unit_test(test_random_input_decodes_identically_when_fragmented),
        cmocka_unit_test(test_key_mode_decodes_key_names),
        cmocka_unit_test(test_oversized_lines_and_subnegotiations_are_not_buffered),
        cmocka_unit_test(test_control_codes_become_commands_and_do_echo_is_not_acknowledged),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
