/* Lists the contents of a room or container for markup such as {self:things}.
 *
 * Every move shows a room, and a room's contents seldom change, so each room caches the text of its things and
 * exits. The object store invalidates that cache. */
#pragma once

#include "core/text/markup.h"
#include "core/world/world_state.h"

typedef struct {
    const World *world;
    const Object *container;
    const Object *viewer; /* never listed; may be nullptr */
    MarkupForm form;      /* selects what is listed; must satisfy markup_form_is_list */
    size_t work_count;    /* output: increased by the objects examined, whether or not the cache is used */
} ListingQuery;

/* Appends the objects that `query` selects to `listed_objects`. */
void listing_select_objects(ListingQuery *query, Objects *listed_objects);

/* Appends the names, such as "a bell and five gnomes" or "east, west". Returns whether a verb after them is plural. */
bool listing_append_names(ListingQuery *query, Buffer *out);
