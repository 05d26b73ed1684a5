#include "base/address.h"

#include <arpa/inet.h>
#include <assert.h>

constexpr int ADDRESS_BITS = 128;
constexpr int IPV4_MAPPED_PREFIX_BITS = 96;
constexpr int IPV6_SUBNET_PREFIX_BITS = 64;

/* ::ffff:0:0/96, which contains every IPv4 address. */
static const AddressRange IPV4_MAPPED_RANGE = {{[10] = 0xff, 0xff}, IPV4_MAPPED_PREFIX_BITS};

void address_widen(AddressRange *range, int prefix_length) {
    assert(prefix_length >= 0);
    range->prefix_length = MIN(range->prefix_length, prefix_length);
    for (int bit = range->prefix_length; bit < ADDRESS_BITS; bit++)
        range->bytes[bit / 8] &= (uint8_t)~(0x80 >> bit % 8);
}

bool address_parse(Slice text, AddressRange *range) {
    g_autofree char *host = slice_duplicate(text);
    char *slash = strchr(host, '/');
    if (slash) *slash = '\0';
    *range = IPV4_MAPPED_RANGE;
    range->prefix_length = ADDRESS_BITS;
    bool has_ipv4_notation = inet_pton(AF_INET, host, range->bytes + IPV4_MAPPED_PREFIX_BITS / 8) == 1;
    if (!has_ipv4_notation && inet_pton(AF_INET6, host, range->bytes) != 1) return false;
    if (!slash) return true;
    int implied_bits = has_ipv4_notation ? IPV4_MAPPED_PREFIX_BITS : 0;
    gint64 prefix_length;
    if (!g_ascii_string_to_signed(slash + 1, 10, 0, ADDRESS_BITS - implied_bits, &prefix_length, nullptr)) return false;
    address_widen(range, implied_bits + (int)prefix_length);
    return true;
}

bool address_is_within(const AddressRange *inner, const AddressRange *outer) {
    AddressRange widened = *inner;
    address_widen(&widened, outer->prefix_length);
    return inner->prefix_length >= outer->prefix_length && !memcmp(widened.bytes, outer->bytes, sizeof outer->bytes);
}

static bool is_ipv4(const AddressRange *range) { return address_is_within(range, &IPV4_MAPPED_RANGE); }

void address_format(const AddressRange *range, Buffer *out) {
    char text[INET6_ADDRSTRLEN];
    int implied_bits = is_ipv4(range) ? IPV4_MAPPED_PREFIX_BITS : 0;
    buffer_append_string(
        out, inet_ntop(implied_bits ? AF_INET : AF_INET6, range->bytes + implied_bits / 8, text, sizeof text));
    if (range->prefix_length < ADDRESS_BITS) buffer_printf(out, "/%d", range->prefix_length - implied_bits);
}

bool address_get_rate_limit_key(Slice address, Buffer *out) {
    AddressRange range;
    if (!address_parse(address, &range)) return false;
    if (!is_ipv4(&range)) address_widen(&range, IPV6_SUBNET_PREFIX_BITS);
    address_format(&range, out);
    return true;
}

static bool is_separator(char byte) { return byte == ',' || g_ascii_isspace(byte); }

Slice address_list_pop_entry(Slice *list) {
    while (list->length && is_separator(*list->data)) *list = slice_skip(*list, 1);
    Slice entry = {list->data, 0};
    while (entry.length < list->length && !is_separator(entry.data[entry.length])) entry.length++;
    *list = slice_skip(*list, entry.length);
    return entry;
}

bool address_list_contains(const char *list, const char *address) {
    AddressRange candidate, range;
    if (!address_parse(slice_from_string(address), &candidate)) return false;
    Slice rest = slice_from_string(list);
    for (Slice entry = address_list_pop_entry(&rest); entry.length; entry = address_list_pop_entry(&rest))
        if (address_parse(entry, &range) && address_is_within(&candidate, &range)) return true;
    return false;
}
