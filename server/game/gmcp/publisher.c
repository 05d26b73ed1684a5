#include "game/gmcp/publisher.h"

#include <assert.h>

#include "core/catalog/overrides.h"
#include "core/world/dirty_tracking.h"
#include "core/world/exits.h"
#include "game/gmcp/status_packages.h"
#include "game/gmcp/subscription.h"
#include "game/gmcp/view_packages.h"
#include "game/session/account.h"
#include "game/session/output.h"

/* The game state that a package is computed from, as bit flags. */
typedef enum : uint32_t {
    SOURCE_CHARACTER = 1 << 0,   /* the player's character, its contents and its account */
    SOURCE_ROOM = 1 << 1,        /* the character's room and that room's contents */
    SOURCE_EXITS = 1 << 2,       /* which room the character is in, and that room's exits */
    SOURCE_WORLD_FILES = 1 << 3, /* the loaded definitions, which change only on a reload */
    ALL_SOURCES = SOURCE_CHARACTER | SOURCE_ROOM | SOURCE_EXITS | SOURCE_WORLD_FILES,
} PackageSource;

/* The published packages, in the order in which they are sent. */
typedef enum : uint8_t {
    PACKAGE_ROOM_INFO,
    PACKAGE_CHAR_NAME,
    PACKAGE_CHAR_VITALS,
    PACKAGE_ACCOUNT,
    PACKAGE_SCENE,
    PACKAGE_CARRIED,
    PACKAGE_WORDS,
    PACKAGE_MAP,
    PACKAGE_VIEW,
    PACKAGE_COUNT
} PackageId;

static_assert(PACKAGE_COUNT <= MAX_PUBLISHED_PACKAGE_COUNT);

static const struct {
    const char *name;
    PackageWriter *write_json; /* nullptr for PACKAGE_VIEW, whose writer also takes a cache */
    uint32_t sources;          /* PackageSource flags */
} PACKAGES[PACKAGE_COUNT] = {
    [PACKAGE_ROOM_INFO] = {.name = "Room.Info", .write_json = gmcp_write_room_info, .sources = SOURCE_ROOM},
    [PACKAGE_CHAR_NAME] = {.name = "Char.Name", .write_json = gmcp_write_char_name, .sources = SOURCE_WORLD_FILES},
    [PACKAGE_CHAR_VITALS] = {.name = "Char.Vitals", .write_json = gmcp_write_char_vitals, .sources = SOURCE_CHARACTER},
    [PACKAGE_ACCOUNT] = {.name = "Belfry.Account", .write_json = gmcp_write_account, .sources = SOURCE_CHARACTER},
    [PACKAGE_SCENE] = {.name = "Belfry.Scene", .write_json = gmcp_write_scene, .sources = SOURCE_ROOM},
    [PACKAGE_CARRIED] = {.name = "Belfry.Carried", .write_json = gmcp_write_carried, .sources = SOURCE_CHARACTER},
    [PACKAGE_WORDS] = {.name = "Belfry.Words", .write_json = gmcp_write_words, .sources = SOURCE_WORLD_FILES},
    [PACKAGE_MAP] = {.name = "Belfry.Map", .write_json = gmcp_write_map, .sources = SOURCE_EXITS},
    [PACKAGE_VIEW] = {.name = "Belfry.View", .sources = SOURCE_CHARACTER | SOURCE_ROOM},
};

/* The message most recently built for one package during a turn. */
typedef struct {
    Buffer bytes;                   /* the formatted GMCP message */
    uint64_t digest;                /* the digest of `bytes` */
    const Object *room;             /* the room of the recipient that `bytes` was built for */
    DrawListCache *draw_list_cache; /* set only for PACKAGE_VIEW */
} CachedMessage;

void gmcp_select_published_packages(Game *game, Session *session) {
    assert(session->subscriber);
    Subscriber *subscriber = session->subscriber;
    subscriber->published_mask = 0;
    for (PackageId package = 0; package < PACKAGE_COUNT; package++) {
        if (gmcp_is_subscribed(session, slice_from_string(PACKAGES[package].name)))
            subscriber->published_mask |= 1U << package;
        else
            subscriber->sent_digests[package] = 0;
    }
    subscriber->stale_sources = ALL_SOURCES;
    output_mark_pending(game, session);
}

/* The undo handler of send_if_changed: restores an element of Subscriber.sent_digests. */
static void revert_digest(const UndoEntry *undo) { *(uint64_t *)undo->subject = (uint64_t)undo->number; }

/* Sends `package` to `session`, if the session subscribes to it and the message differs from the last that was sent.
 * `message` caches the package between calls: a package that depends only on the room is reused for a recipient in
 * the same room. */
static void send_if_changed(Game *game, Session *session, PackageId package, CachedMessage *message) {
    const Object *room = object_get_room(session->character);
    if (!room || !(session->subscriber->published_mask & 1U << package)) return;
    bool can_reuse_message = PACKAGES[package].sources == SOURCE_ROOM && message->room == room;
    if (!can_reuse_message) {
        g_auto(Buffer) json = {};
        if (PACKAGES[package].write_json)
            PACKAGES[package].write_json(game, session, &json);
        else
            gmcp_write_view(game, session, message->draw_list_cache, &json);
        message->bytes.length = 0;
        gmcp_format_message(&message->bytes, slice_from_string(PACKAGES[package].name), buffer_get_slice(&json));
        message->digest = slice_compute_digest(buffer_get_slice(&message->bytes));
        message->room = room;
    }
    uint64_t *sent_digest = &session->subscriber->sent_digests[package];
    if (*sent_digest == message->digest) return;
    undo_log_record(&game->world->undo,
                    (UndoEntry){.revert = revert_digest, .subject = sent_digest, .number = (int64_t)*sent_digest});
    *sent_digest = message->digest;
    output_write_raw(game, session, buffer_get_slice(&message->bytes));
}

void gmcp_publish_room_info(Game *game, Session *session) {
    assert(session->subscriber);
    CachedMessage message = {};
    send_if_changed(game, session, PACKAGE_ROOM_INFO, &message);
    buffer_free(&message.bytes);
}

/* Marks `sources` as stale for the subscriber whose character is `character`, if there is one. */
static void mark_character_stale(Game *game, const Object *character, uint32_t sources) {
    Session *session = session_find_by_character(character);
    if (!session || !session->subscriber) return;
    session->subscriber->stale_sources |= sources;
    output_mark_pending(game, session);
}

/* Marks `sources` as stale for every subscriber in `room`, which may be nullptr. `room_sources` maps each room to
 * the sources already marked in this turn, so that repeated changes do not repeat the scan. */
static void mark_room_stale(Game *game, Object *room, uint32_t sources, GHashTable *room_sources) {
    uint32_t marked_sources = GPOINTER_TO_UINT(g_hash_table_lookup(room_sources, room));
    if (!room || !(sources & ~marked_sources)) return;
    g_hash_table_insert(room_sources, room, GUINT_TO_POINTER(marked_sources | sources));
    array_each (player, &object_get_contents(room)->players) mark_character_stale(game, *player, sources);
}

/* Marks as stale the sources that a change to the object `id` can affect. `may_have_moved` is false if only a
 * property has changed. */
static void mark_stale_for_object(Game *game, ObjectId id, bool may_have_moved, GHashTable *room_sources) {
    Object *object = world_get_object(game->world, id);
    if (!object) return;
    /* A builder's edit is stored on a definition, but is visible on the object that was placed from the definition. */
    Object *placed = object->flags & OBJECT_DEFINITION ? definition_get_placed_instance(game->world, object) : nullptr;
    if (placed) object = placed;
    mark_character_stale(game, object->flags & OBJECT_ACCOUNT ? account_get_character(game, object) : object,
                         SOURCE_CHARACTER | (may_have_moved ? SOURCE_EXITS : 0));
    mark_character_stale(game, object->location, SOURCE_CHARACTER);
    bool is_exit = object->flags & OBJECT_EXIT;
    mark_room_stale(game, object_get_room(object), SOURCE_ROOM | (is_exit ? SOURCE_EXITS : 0), room_sources);
    if (is_exit)
        mark_room_stale(game, exit_get_destination(game->world, object), SOURCE_ROOM | SOURCE_EXITS, room_sources);
}

/* Returns a checksum that changes when an object enters or leaves the first MAX_SCANNED_OBJECT_COUNT contents of
 * `container`. */
static uint64_t compute_contents_checksum(const Object *container) {
    uint64_t checksum = 0;
    int scanned_count = 0;
    contents_each (item, container) {
        if (scanned_count++ == MAX_SCANNED_OBJECT_COUNT) break;
        checksum += (uint64_t)item->arrival;
    }
    return checksum;
}

/* Marks the subscriber's inventory or room as stale if its contents have changed. A turn's changes record only an
 * object's new location, so a departure is found by checksum. Players who were present have received a message about
 * it, so their sessions are among those checked. */
static void detect_departures(Subscriber *subscriber, Object *character) {
    const Object *room = object_get_room(character);
    uint64_t inventory_checksum = compute_contents_checksum(character);
    uint64_t room_checksum = room ? compute_contents_checksum(room) : 0;
    if (inventory_checksum != subscriber->inventory_checksum) subscriber->stale_sources |= SOURCE_CHARACTER;
    if (room_checksum != subscriber->room_checksum) subscriber->stale_sources |= SOURCE_ROOM;
    subscriber->inventory_checksum = inventory_checksum;
    subscriber->room_checksum = room_checksum;
}

void gmcp_publish_changes(Game *game) {
    const World *world = game->world;
    g_autoptr(GHashTable) room_sources = world_has_changes(world) ? g_hash_table_new(nullptr, nullptr) : nullptr;
    array_each (id, &world->dirty_object_ids) mark_stale_for_object(game, *id, true, room_sources);
    array_each (address, &world->dirty_properties) mark_stale_for_object(game, address->object, false, room_sources);
    uint32_t reload_sources = game->file_changes.length ? ALL_SOURCES : 0;
    DrawListCache draw_list_cache = {};
    CachedMessage messages[PACKAGE_COUNT] = {[PACKAGE_VIEW].draw_list_cache = &draw_list_cache};
    array_each (session, output_get_pending_sessions(game)) {
        Subscriber *subscriber = (*session)->subscriber;
        if (!subscriber || !(*session)->character) continue;
        if (room_sources || subscriber->stale_sources) detect_departures(subscriber, (*session)->character);
        for (PackageId package = 0; package < PACKAGE_COUNT; package++)
            if (PACKAGES[package].sources & (subscriber->stale_sources | reload_sources))
                send_if_changed(game, *session, package, &messages[package]);
        subscriber->stale_sources = 0;
    }
    for (PackageId package = 0; package < PACKAGE_COUNT; package++) buffer_free(&messages[package].bytes);
    draw_list_cache_clear(&draw_list_cache);
}
