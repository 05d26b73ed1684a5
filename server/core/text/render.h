/* Renders compiled markup for one viewer: "You take the key", "Ann takes the key". */
#pragma once

#include "core/world/args.h"

/* Appends a description of `object` to `out`, for `viewer` (which may be nullptr). Returns the work done, in steps. */
typedef size_t PositionFormatter(Buffer *out, const World *world, const Object *object, const Object *viewer);

/* Callbacks into core/space, a higher layer, for the markup that describes positions. */
struct SpatialFormatter {
    PositionFormatter *format_position;       /* the position of one body */
    PositionFormatter *format_room_positions; /* the positions of the bodies in a room */
};

/* The values that markup can refer to. All are borrowed, and all except `world` may be nullptr. */
typedef struct {
    const World *world;
    const Args *roles;     /* the action's arguments */
    const Object *actor;   /* {actor} */
    const Object *self;    /* {self} */
    const Object *speaker; /* the message is not sent to players who ignore this object */
    bool is_private;       /* {evoke} is empty unless the viewer is the actor or fills a role */
    const Object *viewer;  /* rendered as "you"; nullptr for any viewer who is not a participant */
} RenderContext;

/* Appends the compiled markup `text` with its tags expanded, and returns the work done. The output is truncated at
 * fixed limits on nesting, work and size, because properties can include each other. */
size_t render_markup(Buffer *out, Slice text, const RenderContext *context);

constexpr int MAX_RENDER_PARTICIPANT_COUNT = MAX_ARG_COUNT + 2;

/* Fills `participants` with the objects for whom the rendered text can differ from the text for other viewers, and
 * returns their count. An id can occur more than once. */
size_t render_get_participants(const RenderContext *context, ObjectId participants[MAX_RENDER_PARTICIPANT_COUNT]);
