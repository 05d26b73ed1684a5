#include "core/text/contents_listing.h"

#include <assert.h>

#include "core/text/object_names.h"
#include "core/world/exits.h"
#include "core/world/visibility.h"

constexpr uint32_t INITIAL_LIST_CAPACITY = 32;

/* A room's cached lists. One allocation, which the object store frees with g_free. */
struct Listing {
    uint32_t epoch;         /* the world's display property epoch when the entry was built */
    uint32_t work_count;    /* charged on every use, so that cost does not depend on the cache */
    uint32_t things_length; /* in bytes */
    uint32_t exits_length;  /* in bytes */
    bool is_plural;         /* a verb after the list of things is plural */
    bool has_poses;         /* an object other than a player has a pose */
    char text[];            /* the list of things, then the list of exits */
};

static bool is_selected(const ListingQuery *query, const Object *item) {
    MarkupForm form = query->form;
    bool is_player = item->flags & OBJECT_PLAYER;
    if (item == query->viewer || (form == FORM_THINGS ? is_player : form == FORM_PLAYERS && !is_player)) return false;
    if (item->flags & OBJECT_PART && !(form == FORM_THINGS && item->flags & OBJECT_EXIT)) return false;
    if (!object_is_listed(item) || (item->flags & OBJECT_EXIT && !object_get_display_property(item, NAME_brief).type))
        return false;
    if (form == FORM_THINGS || form == FORM_PLAYERS || form == FORM_POSES)
        return (form == FORM_POSES) == (value_as_slice(object_get_display_property(item, NAME_pose)).length != 0);
    Slice placement = value_as_slice(object_get_display_property(item, NAME_placement));
    return form == FORM_CONTENTS ? !placement.length || slice_equals_string(placement, "offered")
                                 : slice_equals_string(placement, markup_get_form_name(form));
}

static void add_if_selected(ListingQuery *query, Object *item, Objects *listed_objects) {
    query->work_count++;
    if (!is_selected(query, item)) return;
    array_reserve(listed_objects, INITIAL_LIST_CAPACITY);
    array_push(listed_objects, item);
}

/* Appends the names of the objects in `listed_objects`, and frees that array. Returns whether a verb after them is
 * plural. */
static bool append_names(Buffer *out, Objects *listed_objects) {
    if (!listed_objects->count) return false;
    bool is_plural = object_names_is_plural_list(listed_objects);
    object_names_append_list(out, listed_objects);
    array_free(listed_objects);
    return is_plural;
}

static int get_direction_rank(const Object *exit) {
    const Direction *direction = direction_find(exit_get_direction(exit));
    return direction ? (int)(direction - DIRECTIONS) : DIRECTION_COUNT;
}

/* Appends the directions of the listed exits in the order of DIRECTIONS, and then the other exits in creation order. */
static void append_exits(ListingQuery *query, Buffer *out) {
    typedef struct {
        const Object *exit;
        int rank;
    } RankedExit;
    Array(RankedExit) exits = {};
    const Object *exit;
    for (uint32_t cursor = 0; (exit = room_get_next_exit(query->container, &cursor));
         query->work_count += 1 + exits.count / 16) {
        if (!object_is_listed(exit)) continue;
        RankedExit ranked = {exit, get_direction_rank(exit)};
        uint32_t index = exits.count;
        while (index && exits.items[index - 1].rank > ranked.rank) index--;
        array_insert(&exits, index, ranked);
    }
    array_each (entry, &exits) {
        if (entry != exits.items) buffer_append_string(out, ", ");
        buffer_append(out, exit_get_direction(entry->exit));
    }
    array_free(&exits);
}

static Listing *build_listing(const World *world, const Object *room) {
    ListingQuery query = {.world = world, .container = room, .form = FORM_THINGS};
    Listing header = {.epoch = world->display_epoch};
    Objects listed_objects = {};
    contents_each (item, room) {
        if (item->flags & OBJECT_PLAYER) continue;
        add_if_selected(&query, item, &listed_objects);
        header.has_poses |= object_get_display_property(item, NAME_pose).type == VALUE_TEXT;
    }
    g_auto(Buffer) text = {};
    header.is_plural = append_names(&text, &listed_objects);
    header.things_length = (uint32_t)text.length;
    append_exits(&query, &text);
    header.exits_length = (uint32_t)text.length - header.things_length;
    header.work_count = (uint32_t)query.work_count;
    Listing *listing = g_malloc(sizeof header + text.length);
    *listing = header;
    memcpy(listing->text, buffer_get_slice(&text).data, text.length);
    return listing;
}

static bool is_listing_current(const Listing *cached, const World *world, const Object *room) {
    g_autofree Listing *expected = build_listing(world, room);
    return cached->work_count == expected->work_count && cached->is_plural == expected->is_plural &&
           cached->has_poses == expected->has_poses && cached->things_length == expected->things_length &&
           cached->exits_length == expected->exits_length &&
           !memcmp(cached->text, expected->text, expected->things_length + expected->exits_length);
}

/* Returns the room's cache entry, which is rebuilt if stale. Returns nullptr if the container is not a room, is
 * empty, or could list the viewer among its things. */
static const Listing *get_cached_listing(const ListingQuery *query) {
    const Object *room = query->container, *viewer = query->viewer;
    if (!(room->flags & OBJECT_ROOM) || !object_get_contents(room)->first ||
        (viewer && !(viewer->flags & OBJECT_PLAYER)))
        return nullptr;
    Contents *contents = room->extension->contents;
    if (!contents->listing || contents->listing->epoch != query->world->display_epoch) {
        g_free(contents->listing);
        contents->listing = build_listing(query->world, room);
    } else if (VERIFY_CACHES) {
        assert(is_listing_current(contents->listing, query->world, room));
    }
    return contents->listing;
}

void listing_select_objects(ListingQuery *query, Objects *listed_objects) {
    assert(markup_form_is_list(query->form) && query->form != FORM_EXITS);
    const Listing *listing = query->form == FORM_POSES ? get_cached_listing(query) : nullptr;
    if (listing && !listing->has_poses) query->work_count += listing->work_count;
    if (query->form == FORM_PLAYERS || (listing && !listing->has_poses))
        array_each (player, &object_get_contents(query->container)->players)
            add_if_selected(query, *player, listed_objects);
    else
        contents_each (item, query->container) add_if_selected(query, item, listed_objects);
}

bool listing_append_names(ListingQuery *query, Buffer *out) {
    assert(markup_form_is_list(query->form));
    bool lists_exits = query->form == FORM_EXITS;
    const Listing *listing = lists_exits || query->form == FORM_THINGS ? get_cached_listing(query) : nullptr;
    if (listing) {
        query->work_count += listing->work_count;
        buffer_append(out, lists_exits ? (Slice){listing->text + listing->things_length, listing->exits_length}
                                       : (Slice){listing->text, listing->things_length});
        return !lists_exits && listing->is_plural;
    }
    Objects listed_objects = {};
    if (lists_exits)
        append_exits(query, out);
    else
        listing_select_objects(query, &listed_objects);
    return append_names(out, &listed_objects);
}
