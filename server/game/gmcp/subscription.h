/* GMCP subscriptions and outgoing messages. A GMCP message is a package name followed by JSON. Messages are part of
 * a session's output, so like text they are held until the commit, and are rolled back with a failed script. A
 * session that has never subscribed has no Subscriber, and costs nothing. */
#pragma once

#include <jansson.h>

#include "game/session/game_state.h"

/* The capacity of a Subscriber for the packages of publisher.c. */
constexpr int MAX_PUBLISHED_PACKAGE_COUNT = 12;

/* A session's GMCP state. The fields after `package_names` belong to publisher.c, whose PackageId indexes
 * `published_mask` and `sent_digests`. */
struct Subscriber {
    Array(char *) package_names; /* the subscribed names, as owned strings */
    uint32_t published_mask;     /* a bit for each published package that the subscriptions include */
    uint32_t stale_sources;      /* the PackageSource flags of the state that may have changed in this turn */
    uint64_t inventory_checksum; /* the checksum of the character's contents, when they were last checked */
    uint64_t room_checksum;      /* the checksum of the room's contents, when they were last checked */
    uint64_t sent_digests[MAX_PUBLISHED_PACKAGE_COUNT]; /* the digest of each package's last message, or 0 */
};

/* Returns whether `name` is a valid package name: up to 64 letters, digits, underscores and dots, not beginning with
 * a dot. */
bool gmcp_is_valid_package_name(Slice name);

/* Returns whether `package` is `parent` or one of its subpackages, case-insensitively. */
bool gmcp_is_within_package(Slice package, Slice parent);

/* Returns whether `session` subscribes to `package` or to one of its parents. */
bool gmcp_is_subscribed(const Session *session, Slice package);

/* Adds or, without `should_subscribe`, removes the subscriptions in the JSON array `entries`. Each entry is a
 * package name and an ignored version: "Char 1". Either operation removes the subscriptions to its subpackages.
 * Invalid names, and additions beyond the limit on subscriptions, are ignored. Creates the session's Subscriber if
 * it has none. */
void gmcp_update_subscriptions(Game *game, Session *session, const json_t *entries, bool should_subscribe);

/* Frees the Subscriber of `session`, if it has one, which ends all of its subscriptions. */
void gmcp_free_subscriber(Game *game, Session *session);

/* Appends a message to `output`, framed by the control codes that mark GMCP in a session's output. `json` may be
 * empty. */
void gmcp_format_message(Buffer *output, Slice package, Slice json);

/* Sends a message to `session`, whether or not it subscribes to `package`. Takes ownership of `data`, which may be
 * nullptr. */
void gmcp_send_message(Game *game, Session *session, const char *package, json_t *data);
