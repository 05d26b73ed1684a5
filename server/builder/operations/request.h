/* The context that every builder operation takes. An operation checks the builder's permissions, applies its change
 * and writes a result message, but sends no output. The @ commands and the browser's RPC call the same operations,
 * so both get the same checks, history entries and messages.
 *
 * No script or chain may be running when an operation starts, because an operation that modifies the world runs as a
 * chain of its own (see change.h).
 *
 * A refused operation has changed nothing, has put the reason in BuilderRequest.message, and returns false, nullptr
 * or NIL. The caller releases a returned Value. */
#pragma once

#include <assert.h>

#include "game/session/game_state.h"

/* The caller sets `game` and `account`, zeroes the other fields, and calls request_clear afterwards. */
typedef struct {
    Game *game;
    Object *account;      /* the builder */
    Buffer message;       /* the reason for a refusal, or a summary of the result followed by any warnings */
    int error_line;       /* 1-based line of the error in a script that failed to compile, or 0 */
    bool has_conflict;    /* the refusal is because the save would overwrite someone else's edit */
    Array(char *) labels; /* strings returned by request_format_label */
} BuilderRequest;

/* Frees the message and the labels of `request`. */
void request_clear(BuilderRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BuilderRequest, request_clear)

/* Replaces the message of `request` with the formatted reason for a refusal. Always returns false. */
[[gnu::format(printf, 2, 3)]] bool request_refuse(BuilderRequest *request, const char *format, ...);

/* Returns the name of `object` for use in a message: "donut (#12)", the path of a definition that has no placed
 * object, or "nowhere" for nullptr. The string is valid until request_clear. */
const char *request_format_label(BuilderRequest *request, const Object *object);

/* Returns the builder's character. */
Object *request_get_character(const BuilderRequest *request);

/* Returns the zone of the room that the builder's character is in, or ZONE_NONE if the character is in no room. */
Zone request_get_current_zone(const BuilderRequest *request);

/* Returns the zone that an edit of `object` is attributed to. Characters and the world's variables belong to no
 * zone, so their edits are attributed to the builder's current zone. */
static inline Zone request_get_edit_zone(const BuilderRequest *request, const Object *object) {
    return object->zone ? object->zone : request_get_current_zone(request);
}

/* Returns whether the builder may edit `object`, whose edit zone must be granted to the builder. No one may edit a
 * kind. Of the other objects with no zone, an admin may edit any, and a builder only their own character. */
bool request_can_edit(const BuilderRequest *request, const Object *object);

/* Returns request_can_edit for `object`, and refuses `request` if the result is false. */
[[nodiscard]] bool request_check_editable(BuilderRequest *request, const Object *object);

/* Returns the placed object if `object` is a definition that has one, and otherwise `object`. */
const Object *request_resolve_object(const BuilderRequest *request, const Object *object);

/* Returns the name of `zone`, which must not be ZONE_NONE. */
static inline Slice request_get_zone_name(const BuilderRequest *request, Zone zone) {
    assert(zone != ZONE_NONE);
    return object_get_text(request->game->world->zone_usage.items[zone].zone_object, NAME_name);
}
