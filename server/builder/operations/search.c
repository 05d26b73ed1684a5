#include "builder/operations/search.h"

#include "core/catalog/overrides.h"
#include "core/text/object_names.h"
#include "core/text/words.h"
#include "game/session/account.h"

bool search_is_listed_object(const Object *object) {
    return object->zone && object->prototype && !(object->flags & (OBJECT_DESTROYED | OBJECT_FAR_SIDE)) &&
           (!(object->flags & OBJECT_DEFINITION) || definition_is_template(object));
}

/* Returns whether `text`, after case folding into `scratch`, contains the already folded `query`. */
static bool contains_folded_text(Slice text, Slice query, Buffer *scratch) {
    scratch->length = 0;
    words_append_folded(scratch, text);
    return scratch->length && memmem(scratch->data, scratch->length, query.data, query.length);
}

ObjectIds search_find_objects(BuilderRequest *request, Slice text) {
    g_auto(Buffer) query = {};
    g_auto(Buffer) scratch = {};
    words_append_folded(&query, text);
    bool matches_path = memchr(text.data, '/', text.length);
    ObjectIds found = {};
    ZoneMask zones = account_get_zone_mask(request->account);
    for (const Object *object = nullptr;
         (object = world_get_next_object_in_zones(request->game->world, zones, object));) {
        if (!search_is_listed_object(object)) continue;
        bool is_match = contains_folded_text(object_get_text(object, matches_path ? NAME_path : NAME_name),
                                             buffer_get_slice(&query), &scratch) ||
                        contains_folded_text(object_names_get_brief(object), buffer_get_slice(&query), &scratch);
        if (is_match && request_can_edit(request, object)) array_push(&found, object->id);
    }
    return found;
}
