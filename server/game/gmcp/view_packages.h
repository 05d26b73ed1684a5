/* Writes the GMCP packages from which a client draws the map and the room. The character of `session` must be in a
 * room. */
#pragma once

#include "core/space/projection.h"
#include "game/session/game_state.h"

/* The draw list of the room that was most recently written, for reuse by the next viewer in that room. A zeroed
 * cache is empty. A cache is valid only until the world changes. */
typedef struct {
    DrawList draw_list;
    Buffer sprite_json; /* the JSON of each sprite, not cut away, as viewers other than its object see it */
    Array(size_t) sprite_end_offsets; /* for each sprite, the offset in `sprite_json` at which its JSON ends */
} DrawListCache;

/* Frees the memory of `cache`, and leaves it empty. */
void draw_list_cache_clear(DrawListCache *cache);

/* Appends the JSON of Belfry.Map, the explored rooms around the player, to `output`. */
void gmcp_write_map(Game *game, const Session *session, Buffer *output);

/* Appends the JSON of Belfry.View, the draw list of the player's room, to `output`. Reuses or refills `cache`. */
void gmcp_write_view(Game *game, const Session *session, DrawListCache *cache, Buffer *output);
