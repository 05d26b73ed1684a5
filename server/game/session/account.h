/* Player accounts. An account is an object that holds the password hash, role and inbox; no script gets a handle to
 * an account. Its character is the object that the player controls in the world. */
#pragma once

#include "game/session/game_state.h"

/* These values are stored. Compare roles with account_role_includes, not by order. */
typedef enum : uint8_t { ACCOUNT_ROLE_PLAYER = 0, ACCOUNT_ROLE_BUILDER = 1, ACCOUNT_ROLE_ADMIN = 2 } AccountRole;

/* Returns an empty set for Game.accounts. */
[[nodiscard]] GHashTable *account_index_new();

/* Adds the stored accounts to Game.accounts. If none is an admin's, copies `claim_code` (which may be nullptr) for
 * account_claim_admin. */
void account_index_fill(Game *game, const char *claim_code);

/* Returns the account called `name`, case-insensitively, or nullptr. */
Object *account_find_by_name(const Game *game, Slice name);

/* Returns the account that owns `character`. */
Object *account_find_by_character(const Game *game, const Object *character);
Object *account_get_character(const Game *game, const Object *account);

/* Returns nullptr if a new account may be called `name`, or else a static message for the player. */
[[nodiscard]] const char *account_validate_name(const Game *game, Slice name);

/* Creates an account and its character, which is in no room. `name` must have passed account_validate_name. */
Object *account_create(Game *game, Slice name, const char *hash);

/* Replaces the password hash of `account`, and resets its failed logins. */
void account_set_password(Game *game, Object *account, const char *hash);

extern const char *const ACCOUNT_ROLE_NAMES[ACCOUNT_ROLE_ADMIN + 1];

/* Reads a role's name, case-insensitively. Returns false if `name` is not one. */
[[nodiscard]] bool account_parse_role(Slice name, AccountRole *role);

static inline AccountRole account_get_role(const Object *account) {
    return (AccountRole)value_as_integer(object_get_property(account, NAME_role));
}

void account_set_role(Game *game, Object *account, AccountRole role);

/* Returns whether `account` is an admin's, or a builder's that has been granted `zone`. */
bool account_can_edit_zone(const Object *account, Zone zone);

/* Returns a mask that includes every zone that `account` can edit, and possibly others. */
ZoneMask account_get_zone_mask(const Object *account);

/* Grants `zone` to `account`, or revokes it. */
void account_set_zone_grant(Game *game, Object *account, Zone zone, bool is_granted);

/* Appends `text` to the inbox of `account`, and drops the oldest lines that then exceed the inbox's size limit. */
void account_append_to_inbox(Game *game, Object *account, Slice text);

/* Makes `account` an admin if `code` is the claim code, which then stops working. Returns whether it was. */
bool account_claim_admin(Game *game, Object *account, Slice code);

/* Returns whether `role` may do all that `required` may. */
bool account_role_includes(AccountRole role, AccountRole required);
