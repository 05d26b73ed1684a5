#include "protocol/proxy.h"

#include <arpa/inet.h>

#include "base/address.h"

constexpr size_t MAX_V1_HEADER_BYTES = 107;
constexpr int V2_FIXED_BYTES = 16;
constexpr int MAX_V2_HEADER_BYTES = 4096;
constexpr int IPV4_BLOCK_BYTES = 12;
constexpr int IPV6_BLOCK_BYTES = 36;

/* Byte 12 of a version 2 header: the version and the command. */
enum ProxyCommand : uint8_t { COMMAND_LOCAL = 0x20, COMMAND_PROXY = 0x21 };

/* Byte 13 of a version 2 header: the address family and the transport protocol. */
enum ProxyFamily : uint8_t { TCP_OVER_IPV4 = 0x11, TCP_OVER_IPV6 = 0x21 };

bool proxy_normalize_address(Slice text, Buffer *address) {
    AddressRange range;
    if (memchr(text.data, '/', text.length) || !address_parse(text, &range)) return false;
    address_format(&range, address);
    return true;
}

/* Parses a text header, such as "PROXY TCP4 192.0.2.7 192.0.2.1 50000 4000". Fields after the source address are
 * ignored. */
static int parse_v1_header(Slice bytes, Buffer *address) {
    const char *end = memmem(bytes.data, MIN(bytes.length, MAX_V1_HEADER_BYTES), "\r\n", 2);
    if (!end) return bytes.length < MAX_V1_HEADER_BYTES ? PROXY_INCOMPLETE : PROXY_INVALID;
    Slice rest = slice_from_range(bytes.data + strlen("PROXY "), end), family = slice_pop_word(&rest);
    bool is_valid = slice_equals_string(family, "UNKNOWN") ||
                    ((slice_equals_string(family, "TCP4") || slice_equals_string(family, "TCP6")) &&
                     proxy_normalize_address(slice_pop_word(&rest), address));
    return is_valid ? (int)(end + 2 - bytes.data) : PROXY_INVALID;
}

static int parse_v2_header(Slice bytes, Buffer *address) {
    if (bytes.length < (size_t)V2_FIXED_BYTES) return PROXY_INCOMPLETE;
    const uint8_t *header = (const uint8_t *)bytes.data;
    int command = header[12], family = header[13], block_bytes = header[14] << 8 | header[15];
    int length = V2_FIXED_BYTES + block_bytes;
    if ((command != COMMAND_LOCAL && command != COMMAND_PROXY) || length > MAX_V2_HEADER_BYTES) return PROXY_INVALID;
    if (bytes.length < (size_t)length) return PROXY_INCOMPLETE;
    if (command == COMMAND_LOCAL || (family != TCP_OVER_IPV4 && family != TCP_OVER_IPV6)) return length;
    if (block_bytes < (family == TCP_OVER_IPV4 ? IPV4_BLOCK_BYTES : IPV6_BLOCK_BYTES)) return PROXY_INVALID;
    char text[INET6_ADDRSTRLEN];
    inet_ntop(family == TCP_OVER_IPV4 ? AF_INET : AF_INET6, header + V2_FIXED_BYTES, text, sizeof text);
    return proxy_normalize_address(slice_from_string(text), address) ? length : PROXY_INVALID;
}

int proxy_parse_header(Slice bytes, Buffer *address) {
    const Slice v1_signature = SLICE("PROXY "), v2_signature = SLICE("\r\n\r\n\0\r\nQUIT\n");
    if (slice_starts_with(bytes, v1_signature)) return parse_v1_header(bytes, address);
    if (slice_starts_with(bytes, v2_signature)) return parse_v2_header(bytes, address);
    return slice_starts_with(v1_signature, bytes) || slice_starts_with(v2_signature, bytes) ? PROXY_INCOMPLETE
                                                                                            : PROXY_INVALID;
}
