/* Restrictions: bans, mutes and closed registration. They are stored on the root object, so they survive a restart. */
#pragma once

#include "base/address.h"
#include "game/session/game_state.h"

typedef enum : uint8_t {
    RESTRICTION_BAN,
    RESTRICTION_MUTE,
    RESTRICTION_REGISTRATION_CLOSED,
    RESTRICTION_KIND_COUNT
} RestrictionKind;

/* The only target of RESTRICTION_REGISTRATION_CLOSED. */
#define REGISTRATION_TARGET SLICE("registration")

/* The slices of a stored Restriction are valid until it is changed. */
typedef struct {
    Milliseconds expires_at; /* NEVER if it is permanent; 0 if there is no restriction */
    Slice reason;
    Slice admin_name; /* the name of the admin who imposed it */
} Restriction;

/* An account or a range of addresses. */
typedef struct {
    Buffer name;     /* the canonical spelling, which is the restriction's key */
    Object *account; /* nullptr for a range of addresses */
    AddressRange range;
} RestrictionTarget;

/* Fills the zeroed `target` from `text`, an account's name or an address range. Returns false if it is neither. */
[[nodiscard]] bool restriction_target_parse(const Game *game, Slice text, RestrictionTarget *target);

static inline void restriction_target_clear(RestrictionTarget *target) { buffer_free(&target->name); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RestrictionTarget, restriction_target_clear)

/* Stores `restriction`, replacing any of that kind on `target`. */
void restriction_add(Game *game, RestrictionKind kind, Slice target, Restriction restriction);

/* Returns false if no restriction of that kind was active on `target`. */
bool restriction_remove(Game *game, RestrictionKind kind, Slice target);

/* Returns the active restriction of that kind on `target`, or a zeroed one. */
Restriction restriction_find(const Game *game, RestrictionKind kind, Slice target);

/* Returns the active ban on any range that contains `address`, or a zeroed Restriction. */
Restriction restriction_find_address_ban(const Game *game, Slice address);

/* Appends the remaining time and the reason, such as " for 2h (spam)", to `out`. */
void restriction_format_terms(const Game *game, Restriction restriction, Buffer *out);

/* Appends a line for each active restriction of `kind` to `out`. `label` is a word such as "banned". */
void restriction_format_list(const Game *game, RestrictionKind kind, const char *label, Buffer *out);

/* If `restriction` is active, shows `session` the `message` and the terms. Returns whether it is active. */
bool restriction_report_if_active(Game *game, Session *session, Restriction restriction, const char *message);

/* Returns whether the player of `session` is muted, and if so tells them. Updates Session.may_be_muted. */
bool restriction_report_if_muted(Game *game, Session *session);
