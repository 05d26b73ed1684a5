/* The PROXY protocol, versions 1 and 2: a header in which a load balancer states the address of the client whose
 * connection it forwards. */
#pragma once

#include "base/buffer.h"

constexpr int PROXY_INCOMPLETE = 0;
constexpr int PROXY_INVALID = -1;

/* Parses the header at the start of `bytes`. Returns its length in bytes, PROXY_INCOMPLETE or PROXY_INVALID. Appends
 * the client's IP address to `address` if the header is valid and has one; the proxy's own connections, such as health
 * checks, have none. */
[[nodiscard]] int proxy_parse_header(Slice bytes, Buffer *address);

/* Appends the canonical form of the IP address `text` to `address`. Returns false if `text` is not a single address. */
[[nodiscard]] bool proxy_normalize_address(Slice text, Buffer *address);
