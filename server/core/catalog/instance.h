/* Creates objects from definitions. A child is a definition that is nested in another definition: each instance of
 * the parent gets an instance of the child.
 *
 * The functions that create children append each new object to `created`, and return false once that list would
 * exceed `max_count` items. This also stops a definition that contains itself. They do not undo their work on
 * failure. */
#pragma once

#include "core/world/world_state.h"

/* Creates one instance of `definition` in `zone`, without children, and moves it to `location` unless that is nullptr.
 */
Object *instance_create(World *world, Object *definition, Zone zone, Object *location);

/* Creates inside `object` the children of `definition` and of its prototypes, recursively. */
[[nodiscard]] bool instance_create_children(World *world, Object *object, const Object *definition, Objects *created,
                                            uint32_t max_count);

/* Creates an instance of `child` inside `container`, with all of its own children. */
[[nodiscard]] bool instance_create_child(World *world, Object *container, Object *child, Objects *created,
                                         uint32_t max_count);

/* Returns whether an instance of `child` has ever been created for `container`. */
bool instance_has_created_child(const Object *container, const Object *child);

/* Returns whether `container` inherits `child`, and no instance of `child` has ever been created for it. */
bool instance_is_missing_child(const Object *container, const Object *child);

/* Recreates the children of `root`, at any depth, whose instances have been destroyed. If `replace_taken` is true,
 * also recreates those whose instances have been carried out of `root`, except beings. Adds the number of
 * definitions examined to `*visited_count`. */
[[nodiscard]] bool instance_restock(World *world, Object *root, bool replace_taken, Objects *created,
                                    uint32_t max_count, size_t *visited_count);

/* Returns the far side of `door`, or nullptr unless `door` is the near side of a two-sided exit. The far side is an
 * object in the destination room whose prototype is the near side. */
Object *instance_get_far_side(const World *world, const Object *door);

/* Returns the opposite side of either side of a door, or nullptr. */
static inline Object *instance_get_other_side(const World *world, const Object *door) {
    return door->flags & OBJECT_FAR_SIDE ? door->prototype : instance_get_far_side(world, door);
}

/* If `object` is a two-sided exit, creates or updates its far side. The far side has no location while `object` has
 * no location or no destination. */
void instance_update_far_side(World *world, Object *object);
