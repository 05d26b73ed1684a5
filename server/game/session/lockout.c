#include "game/session/lockout.h"

#include "base/address.h"
#include "core/world/property.h"
#include "core/world/table.h"

constexpr int LOCKOUT_FAILURE_COUNT = 5; /* from this many, each wrong password doubles the lockout */
constexpr int MAX_LOCKOUT_SECONDS = 60;
constexpr uint32_t MAX_KNOWN_ADDRESS_COUNT = 4;

/* An account's NAME_known_addresses maps the rate-limit key of an address to a record with these fields. These values
 * are stored. */
typedef enum : uint8_t {
    FIELD_LAST_LOGIN_AT = 0,
    FIELD_FAILURE_COUNT = 1,
    FIELD_LOCKED_UNTIL = 2,
    FIELD_COUNT
} KnownAddressField;

typedef struct {
    int64_t failure_count; /* consecutive wrong passwords */
    Milliseconds locked_until;
} FailureCounter;

/* Appends the key of `address` to `key`. Returns the record of that address, or nullptr if it is not known. */
static const Table *find_known_address(const Object *account, const char *address, Buffer *key) {
    if (!address_get_rate_limit_key(slice_from_string(address), key)) return nullptr;
    return value_as_table(
        table_get(object_get_own_table(account, NAME_known_addresses), table_key_from_text(buffer_get_slice(key))));
}

static void store_known_address(Game *game, Object *account, Slice key, Milliseconds last_login_at,
                                FailureCounter counter) {
    Value fields[FIELD_COUNT] = {value_from_integer(last_login_at), value_from_integer(counter.failure_count),
                                 value_from_integer(counter.locked_until)};
    world_set_property_entry(game->world, account, NAME_known_addresses, value_new_text(key),
                             value_from_table(table_new_record(fields, FIELD_COUNT)), ZONE_NONE);
}

static void store_shared_counter(Game *game, Object *account, FailureCounter counter) {
    world_set_property(game->world, account, NAME_wrong_guesses,
                       counter.failure_count ? value_from_integer(counter.failure_count) : NIL, ZONE_NONE);
    world_set_property(game->world, account, NAME_barred_until,
                       counter.locked_until ? value_from_integer(counter.locked_until) : NIL, ZONE_NONE);
}

static FailureCounter get_counter(const Object *account, const char *address) {
    g_auto(Buffer) key = {};
    const Table *record = find_known_address(account, address, &key);
    if (record)
        return (FailureCounter){.failure_count = table_get_item_integer(record, FIELD_FAILURE_COUNT),
                                .locked_until = table_get_item_integer(record, FIELD_LOCKED_UNTIL)};
    return (FailureCounter){.failure_count = value_as_integer(object_get_property(account, NAME_wrong_guesses)),
                            .locked_until = value_as_integer(object_get_property(account, NAME_barred_until))};
}

static void store_counter(Game *game, Object *account, const char *address, FailureCounter counter) {
    g_auto(Buffer) key = {};
    const Table *record = find_known_address(account, address, &key);
    if (record)
        store_known_address(game, account, buffer_get_slice(&key), table_get_item_integer(record, FIELD_LAST_LOGIN_AT),
                            counter);
    else
        store_shared_counter(game, account, counter);
}

Milliseconds lockout_get_remaining_ms(const Game *game, const Object *account, const char *address) {
    return MAX(get_counter(account, address).locked_until - game->now, 0);
}

void lockout_record_failure(Game *game, Object *account, const char *address) {
    FailureCounter counter = get_counter(account, address);
    int64_t doubling_count = ++counter.failure_count - LOCKOUT_FAILURE_COUNT + 1;
    if (doubling_count > 0)
        counter.locked_until = game->now + 1000 * MIN(INT64_C(1) << MIN(doubling_count, 8), MAX_LOCKOUT_SECONDS);
    store_counter(game, account, address, counter);
}

void lockout_reset_address(Game *game, Object *account, const char *address) {
    store_counter(game, account, address, (FailureCounter){});
}

static Milliseconds get_last_login_time(const TableEntry *entry) {
    return table_get_item_integer(value_as_table(entry->value), FIELD_LAST_LOGIN_AT);
}

void lockout_reset_all(Game *game, Object *account) {
    store_shared_counter(game, account, (FailureCounter){});
    for (uint32_t i = 0; i < table_get_count(object_get_own_table(account, NAME_known_addresses)); i++) {
        const TableEntry *entry = &object_get_own_table(account, NAME_known_addresses)->entries.items[i];
        store_known_address(game, account, value_as_slice(entry->key), get_last_login_time(entry), (FailureCounter){});
    }
}

/* Removes the least recently used known address of `account`, if there is no capacity for another. */
static void evict_known_address(Game *game, Object *account) {
    const Table *addresses = object_get_own_table(account, NAME_known_addresses);
    if (table_get_count(addresses) < MAX_KNOWN_ADDRESS_COUNT) return;
    const TableEntry *oldest = addresses->entries.items;
    array_each (entry, &addresses->entries)
        if (get_last_login_time(entry) < get_last_login_time(oldest)) oldest = entry;
    world_set_property_entry(game->world, account, NAME_known_addresses, value_retain(oldest->key), NIL, ZONE_NONE);
}

void lockout_add_known_address(Game *game, Object *account, const char *address) {
    g_auto(Buffer) key = {};
    bool is_known = find_known_address(account, address, &key);
    if (!key.length) return;
    if (!is_known) evict_known_address(game, account);
    store_known_address(game, account, buffer_get_slice(&key), game->now,
                        is_known ? get_counter(account, address) : (FailureCounter){});
}
