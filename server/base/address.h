/* Parsing, matching and formatting of IP addresses and CIDR ranges: "192.0.2.7", "2001:db8::1", "10.0.0.0/8". */
#pragma once

#include "base/buffer.h"

/* An IPv4 range is stored in its IPv4-mapped IPv6 form, so that both notations compare equal. */
typedef struct {
    uint8_t bytes[16]; /* in network byte order; the bits after the prefix are zero */
    int prefix_length; /* 0 to 128; 128 for a single address */
} AddressRange;

/* Parses an address with an optional "/prefix length". Returns false if `text` is malformed. */
[[nodiscard]] bool address_parse(Slice text, AddressRange *range);

/* Shortens the prefix of `range` to at most `prefix_length` of the 128 bits. */
void address_widen(AddressRange *range, int prefix_length);

/* Returns whether every address of `inner` is in `outer`. */
bool address_is_within(const AddressRange *inner, const AddressRange *outer);

/* Appends the canonical notation of `range` to `out`. */
void address_format(const AddressRange *range, Buffer *out);

/* Appends the key under which per-address limits count `address`: an IPv4 address itself, or the /64 subnet of an IPv6
 * address, because one subscriber controls a whole subnet. Returns false, and appends nothing, if `address` is
 * malformed. */
bool address_get_rate_limit_key(Slice address, Buffer *out);

/* Removes and returns the first entry of `list`, whose entries are separated by commas or whitespace. Returns an empty
 * slice if no entry remains. */
Slice address_list_pop_entry(Slice *list);

/* Returns whether `address` is valid and within a range of `list`. Malformed entries are skipped. */
bool address_list_contains(const char *list, const char *address);
