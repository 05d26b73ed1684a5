/* A snapshot is an object and all that it contains, as a table: { Name, Class, Id, Properties, Children }. It omits
 * players and the far sides of doors. Scripts, @clone and @undelete create objects from snapshots. */
#pragma once

#include "game/session/game_state.h"

/* Returns a snapshot of `object`, which the caller releases, or NIL if it is nested too deeply. If
 * `includes_engine_state`, it has the engine's own properties too, and no script may see it. */
[[nodiscard]] Value snapshot_create(const World *world, const Object *object, bool includes_engine_state);

typedef struct SnapshotExpander SnapshotExpander;

/* The callbacks of snapshot_expand. Either may raise a Lua error, because all temporary values are held in `id_map`. */
struct SnapshotExpander {
    World *world;
    /* Creates one object for `snapshot`, with no properties, in `container`. */
    Object *(*create_object)(SnapshotExpander *expander, const Table *snapshot, Object *container);
    /* Sets one property. `value` is borrowed. */
    void (*set_property)(SnapshotExpander *expander, Object *object, Slice name, Value value);
    void *context;
    Table *id_map; /* owned by the caller, and initially empty; afterwards it maps each Id to its new object */
};

/* Creates the objects of `snapshot` in `container`, and returns the outermost. A reference to one of the snapshot's
 * objects becomes a reference to its copy. No script runs: see snapshot_start. */
Object *snapshot_expand(SnapshotExpander *expander, const Table *snapshot, Object *container);

/* A `set_property` callback that checks no authority, for a snapshot that includes engine state. */
void snapshot_set_property_unchecked(SnapshotExpander *expander, Object *object, Slice name, Value value);

/* Runs `start` and `On` for `root`, from snapshot_expand, and for all that it contains. */
void snapshot_start(Game *game, Object *root);
