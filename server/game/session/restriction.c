#include "game/session/restriction.h"

#include "core/world/engine_names.h"
#include "core/world/property.h"
#include "core/world/table.h"
#include "game/session/account.h"
#include "game/session/output.h"

/* The fields of a stored restriction. These values are stored. */
typedef enum : uint8_t { FIELD_EXPIRES_AT = 0, FIELD_REASON = 1, FIELD_ADMIN_NAME = 2, FIELD_COUNT } RestrictionField;

static const char *const PROPERTY_NAMES[RESTRICTION_KIND_COUNT] = {ENGINE_PREFIX "bans", ENGINE_PREFIX "mutes",
                                                                   ENGINE_PREFIX "closures"};

bool restriction_target_parse(const Game *game, Slice text, RestrictionTarget *target) {
    target->account = account_find_by_name(game, text);
    if (target->account)
        buffer_append(&target->name, object_get_text(target->account, NAME_name));
    else if (address_parse(text, &target->range))
        address_format(&target->range, &target->name);
    return target->name.length;
}

static Table *get_restriction_table(const Game *game, RestrictionKind kind) {
    return object_get_own_table(game_get_root(game),
                                name_table_find(game->world->names, slice_from_string(PROPERTY_NAMES[kind])));
}

static void store_restriction(Game *game, RestrictionKind kind, Slice target, Value record) {
    world_set_property_entry(game->world, game_get_root(game),
                             name_table_intern(game->world->names, slice_from_string(PROPERTY_NAMES[kind])),
                             value_new_text(target), record, ZONE_NONE);
}

static Restriction read_active_restriction(const Game *game, Value stored) {
    const Table *record = value_as_table(stored);
    Milliseconds expires_at = table_get_item_integer(record, FIELD_EXPIRES_AT);
    if (expires_at <= game->now) return (Restriction){};
    return (Restriction){.expires_at = expires_at,
                         .reason = table_get_item_text(record, FIELD_REASON),
                         .admin_name = table_get_item_text(record, FIELD_ADMIN_NAME)};
}

void restriction_add(Game *game, RestrictionKind kind, Slice target, Restriction restriction) {
    Value fields[FIELD_COUNT] = {value_from_integer(restriction.expires_at), value_new_text(restriction.reason),
                                 value_new_text(restriction.admin_name)};
    store_restriction(game, kind, target, value_from_table(table_new_record(fields, FIELD_COUNT)));
}

bool restriction_remove(Game *game, RestrictionKind kind, Slice target) {
    bool was_active = restriction_find(game, kind, target).expires_at;
    store_restriction(game, kind, target, NIL);
    return was_active;
}

Restriction restriction_find(const Game *game, RestrictionKind kind, Slice target) {
    return read_active_restriction(game, table_get(get_restriction_table(game, kind), table_key_from_text(target)));
}

/* Looks up each of the at most 129 prefixes of `address`, so the cost hardly depends on the number of bans. */
Restriction restriction_find_address_ban(const Game *game, Slice address) {
    AddressRange range;
    Restriction found = {};
    if (!get_restriction_table(game, RESTRICTION_BAN) || !address_parse(address, &range)) return found;
    g_auto(Buffer) range_text = {};
    for (int bits = range.prefix_length; bits >= 0 && !found.expires_at; bits--) {
        address_widen(&range, bits);
        range_text.length = 0;
        address_format(&range, &range_text);
        found = restriction_find(game, RESTRICTION_BAN, buffer_get_slice(&range_text));
    }
    return found;
}

void restriction_format_terms(const Game *game, Restriction restriction, Buffer *out) {
    if (restriction.expires_at != NEVER) {
        buffer_append_string(out, " for ");
        duration_format(restriction.expires_at - game->now, out);
    }
    if (restriction.reason.length) buffer_printf(out, " (%.*s)", SLICE_ARGS(restriction.reason));
}

void restriction_format_list(const Game *game, RestrictionKind kind, const char *label, Buffer *out) {
    const Table *restrictions = get_restriction_table(game, kind);
    for (uint32_t i = 0; i < table_get_count(restrictions); i++) {
        Restriction restriction = read_active_restriction(game, restrictions->entries.items[i].value);
        if (!restriction.expires_at) continue;
        buffer_printf(out, "%.*s: %s by %.*s", SLICE_ARGS(value_as_slice(restrictions->entries.items[i].key)), label,
                      SLICE_ARGS(restriction.admin_name));
        restriction_format_terms(game, restriction, out);
        buffer_append_byte(out, '\n');
    }
}

bool restriction_report_if_active(Game *game, Session *session, Restriction restriction, const char *message) {
    if (!restriction.expires_at) return false;
    g_auto(Buffer) terms = {};
    restriction_format_terms(game, restriction, &terms);
    output_printf(game, session, "%s%s.", message, buffer_get_string(&terms));
    return true;
}

bool restriction_report_if_muted(Game *game, Session *session) {
    session->may_be_muted = restriction_report_if_active(
        game, session, restriction_find(game, RESTRICTION_MUTE, object_get_text(session->account, NAME_name)),
        "An admin has muted you");
    return session->may_be_muted;
}
