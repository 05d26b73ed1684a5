#include "game/session/account.h"

#include <assert.h>

#include "core/catalog/catalog.h"
#include "core/catalog/required_definitions.h"
#include "core/world/exits.h"
#include "core/world/lifecycle.h"
#include "core/world/object_set.h"
#include "core/world/property.h"
#include "core/world/table.h"
#include "game/session/lockout.h"

constexpr size_t MIN_NAME_LENGTH = 2;
constexpr size_t MAX_NAME_LENGTH = 20;

static const char *get_account_name(const Object *account) { return object_get_text(account, NAME_name).data; }

static guint hash_name(gconstpointer account) {
    guint hash = 0;
    for (const char *letter = get_account_name(account); *letter; letter++)
        hash = hash * 37 + (guint)g_ascii_tolower(*letter);
    return hash;
}

static gboolean have_equal_names(gconstpointer a, gconstpointer b) {
    return !g_ascii_strcasecmp(get_account_name(a), get_account_name(b));
}

GHashTable *account_index_new() { return g_hash_table_new(hash_name, have_equal_names); }

void account_index_fill(Game *game, const char *claim_code) {
    bool has_admin = false;
    for (Object *object = world_get_next_object(game->world, nullptr); object;
         object = world_get_next_object(game->world, object)) {
        if (!(object->flags & OBJECT_ACCOUNT)) continue;
        g_hash_table_add(game->accounts, object);
        has_admin |= account_get_role(object) == ACCOUNT_ROLE_ADMIN;
    }
    if (!has_admin) game->claim_code = g_strdup(claim_code);
}

Object *account_find_by_name(const Game *game, Slice name) {
    return name.length > MAX_NAME_LENGTH ? nullptr : object_set_find(game->accounts, NAME_name, name);
}

Object *account_find_by_character(const Game *game, const Object *character) {
    return account_find_by_name(game, object_get_text(character, NAME_name));
}

Object *account_get_character(const Game *game, const Object *account) {
    return world_get_referenced_object(game->world, account, NAME_body);
}

const char *account_validate_name(const Game *game, Slice name) {
    /* The parser or the login screen gives these words another meaning. */
    static const char *const RESERVED_NAMES[] = {"all",        "an",     "and",  "around", "but",  "connect", "create",
                                                 "everything", "except", "her",  "here",   "him",  "it",      "me",
                                                 "my",         "myself", "quit", "room",   "self", "some",    "the",
                                                 "them",       "you",    "help", nullptr};
    bool is_well_formed =
        name.length >= MIN_NAME_LENGTH && name.length <= MAX_NAME_LENGTH && g_ascii_isalpha(*name.data);
    for (size_t i = 0; is_well_formed && i < name.length; i++) is_well_formed = g_ascii_isalnum(name.data[i]);
    if (!is_well_formed) return "A name is 2 to 20 letters (a to z) and digits, and starts with a letter.";
    g_autofree char *lowercase = g_ascii_strdown(name.data, (gssize)name.length);
    if (g_strv_contains(RESERVED_NAMES, lowercase) || direction_find(slice_from_string(lowercase)))
        return "That word means something else here. Choose another name.";
    return account_find_by_name(game, name) ? "That name is taken." : nullptr;
}

Object *account_create(Game *game, Slice name, const char *hash) {
    assert(name.length && !account_find_by_name(game, name));
    World *world = game->world;
    Value capitalised_name = world_new_text(world, name);
    capitalised_name.as.text->bytes[0] = g_ascii_toupper(*name.data);
    Object *character = world_create_object(world, catalog_find_kind(game->catalog, SLICE(REQUIRED_KIND_PLAYER)),
                                            ZONE_NONE, OBJECT_BEING | OBJECT_PLAYER);
    Object *account = world_create_object(world, nullptr, ZONE_NONE, OBJECT_ACCOUNT);
    world_set_property(world, character, NAME_name, value_retain(capitalised_name), ZONE_NONE);
    world_set_property(world, account, NAME_name, capitalised_name, ZONE_NONE);
    world_set_property(world, account, NAME_password, world_new_text(world, slice_from_string(hash)), ZONE_NONE);
    world_set_property(world, account, NAME_body, value_from_object(character), ZONE_NONE);
    g_hash_table_add(game->accounts, account);
    return account;
}

void account_set_password(Game *game, Object *account, const char *hash) {
    world_set_property(game->world, account, NAME_password, world_new_text(game->world, slice_from_string(hash)),
                       ZONE_NONE);
    lockout_reset_all(game, account);
}

const char *const ACCOUNT_ROLE_NAMES[] = {"player", "builder", "admin"};

bool account_parse_role(Slice name, AccountRole *role) {
    for (*role = ACCOUNT_ROLE_PLAYER; !slice_equals_ignore_case(name, slice_from_string(ACCOUNT_ROLE_NAMES[*role]));
         ++*role)
        if (*role == ACCOUNT_ROLE_ADMIN) return false;
    return true;
}

void account_set_role(Game *game, Object *account, AccountRole role) {
    world_set_property(game->world, account, NAME_role, value_from_integer(role), ZONE_NONE);
}

bool account_can_edit_zone(const Object *account, Zone zone) {
    const Table *grants = value_as_table(object_get_property(account, NAME_grants));
    AccountRole role = account_get_role(account);
    return role == ACCOUNT_ROLE_ADMIN ||
           (role == ACCOUNT_ROLE_BUILDER &&
            value_is_true(table_get(grants, table_key_from_value(value_from_integer(zone)))));
}

ZoneMask account_get_zone_mask(const Object *account) {
    const Table *grants = value_as_table(object_get_property(account, NAME_grants));
    ZoneMask zones = account_get_role(account) == ACCOUNT_ROLE_ADMIN ? ALL_ZONES_MASK : 0;
    for (uint32_t i = 0; i < table_get_count(grants); i++)
        zones |= zone_mask_from_zone((Zone)grants->entries.items[i].key.as.integer);
    return zones;
}

void account_set_zone_grant(Game *game, Object *account, Zone zone, bool is_granted) {
    if (!object_is_property_true(account, NAME_grants))
        world_set_property(game->world, account, NAME_grants, value_from_table(table_new()), ZONE_NONE);
    world_set_table_entry(game->world, object_get_property(account, NAME_grants).as.table, value_from_integer(zone),
                          is_granted ? value_from_boolean(true) : NIL, ZONE_NONE);
}

void account_append_to_inbox(Game *game, Object *account, Slice text) {
    g_auto(Buffer) inbox = {};
    buffer_append(&inbox, object_get_text(account, NAME_inbox));
    if (inbox.length) buffer_append_byte(&inbox, '\n');
    buffer_append(&inbox, (Slice){text.data, MIN(text.length, (size_t)game->settings.max_inbox_bytes)});
    Slice retained_text = buffer_get_slice(&inbox);
    while (retained_text.length > (size_t)game->settings.max_inbox_bytes) slice_pop_token(&retained_text, '\n');
    world_set_property(game->world, account, NAME_inbox, value_new_text(retained_text), ZONE_NONE);
}

bool account_claim_admin(Game *game, Object *account, Slice code) {
    if (!game->claim_code || !slice_equals_ignore_case(code, slice_from_string(game->claim_code))) return false;
    g_clear_pointer(&game->claim_code, g_free);
    account_set_role(game, account, ACCOUNT_ROLE_ADMIN);
    return true;
}

bool account_role_includes(AccountRole role, AccountRole required) {
    return role == required || role == ACCOUNT_ROLE_ADMIN || required == ACCOUNT_ROLE_PLAYER;
}
