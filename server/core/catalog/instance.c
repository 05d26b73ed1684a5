#include "core/catalog/instance.h"

#include "core/catalog/overrides.h"
#include "core/world/containment.h"
#include "core/world/exits.h"
#include "core/world/inheritance.h"
#include "core/world/lifecycle.h"
#include "core/world/property.h"
#include "core/world/property_index.h"

Object *instance_create(World *world, Object *definition, Zone zone, Object *location) {
    Object *object = world_create_object(world, definition, zone, definition->flags & OBJECT_TYPE_MASK);
    if (location) world_move_object(world, object, location);
    return object;
}

static bool was_placed_from(const Object *object, const Object *definition) {
    return value_equals(property_get_value(object_get_own_property(definition, NAME_placed)),
                        value_from_object(object));
}

static bool skips_inherited_children(const Object *definition) {
    return definition->flags & OBJECT_DEFINITION &&
           value_is_true(property_get_value(object_get_own_property(definition, NAME_unfurnished)));
}

static bool inherits_child(const Object *container, const Object *child) {
    while (container && container != child->location && !skips_inherited_children(container))
        container = container->prototype;
    return container && container == child->location;
}

/* Returns whether `container` is the placed instance of the parent of `child`, or of its location override. The
 * instance of `child` for that container is recorded in NAME_placed of `child`. The instance for any other container
 * is recorded in ENGINE_stock of that container. */
static bool is_placed_container(const Object *container, const Object *child) {
    if (inherits_child(container, child)) return was_placed_from(container, child->location);
    return value_equals(definition_get_location_override(child), value_from_object(container->prototype)) &&
           was_placed_from(container, container->prototype);
}

/* Returns the object that was last created from `child` for `container`, even if it has been destroyed, or NIL. */
static Value get_child_instance(const Object *container, const Object *child) {
    return is_placed_container(container, child) ? property_get_value(object_get_own_property(child, NAME_placed))
                                                 : table_get(object_get_own_table(container, ENGINE_stock),
                                                             table_key_from_value(value_from_object(child)));
}

bool instance_has_created_child(const Object *container, const Object *child) {
    return get_child_instance(container, child).type != VALUE_NIL;
}

static bool create_child(World *world, Object *container, Object *child, Objects *created, uint32_t max_count) {
    if (created->count >= max_count) return false;
    bool is_placed = is_placed_container(container, child);
    Object *object = instance_create(world, child, is_placed ? child->zone : container->zone, container);
    array_push(created, object);
    if (is_placed)
        world_set_property(world, child, NAME_placed, value_from_object(object), ZONE_NONE);
    else
        world_set_property_entry(world, container, ENGINE_stock, value_from_object(child), value_from_object(object),
                                 container->zone);
    return true;
}

bool instance_is_missing_child(const Object *container, const Object *child) {
    return inherits_child(container, child) && !instance_has_created_child(container, child);
}

static bool is_instantiable(const Object *child) {
    return !definition_is_template(child) && !definition_is_removed(child);
}

/* Appends the children that `container` gets from `definition`, inherited children first. If `container` was placed
 * from `definition`, location overrides apply: they add the children moved in, and omit those moved out. */
static void collect_children(const World *world, const Object *container, const Object *definition, Objects *children) {
    if (!definition) return;
    if (!skips_inherited_children(definition)) collect_children(world, container, definition->prototype, children);
    bool is_placed = was_placed_from(container, definition);
    contents_each (child, definition)
        if (is_instantiable(child) && !(is_placed && definition_get_location_override(child).type))
            array_push(children, child);
    if (!is_placed) return;
    g_auto(ObjectIds) relocated_ids = world_find_definitions_by_location(world, definition);
    array_each (id, &relocated_ids) {
        Object *relocated = world_get_object(world, *id);
        if (is_instantiable(relocated) && is_placed_container(container, relocated)) array_push(children, relocated);
    }
}

/* Creates every child of `definition` in `container`, which must be new. A container that replaces another thus gets
 * its own children, whatever happened to the previous ones. */
static bool create_children(World *world, Object *container, const Object *definition, Objects *created,
                            uint32_t max_count) {
    Objects children = {};
    collect_children(world, container, definition, &children);
    bool is_within_limit = true;
    array_each (child, &children)
        is_within_limit = is_within_limit && create_child(world, container, *child, created, max_count);
    array_free(&children);
    return is_within_limit;
}

/* Creates the children and far sides of the objects in `created` from `index` on, including those that it appends. */
static bool create_descendants(World *world, Objects *created, uint32_t index, uint32_t max_count) {
    for (; index < created->count; index++) {
        Object *child = created->items[index];
        instance_update_far_side(world, child);
        if (!create_children(world, child, child->prototype, created, max_count)) return false;
    }
    return true;
}

bool instance_create_children(World *world, Object *object, const Object *definition, Objects *created,
                              uint32_t max_count) {
    if (definition != object->prototype && skips_inherited_children(object->prototype)) return true;
    uint32_t first_index = created->count;
    return create_children(world, object, definition, created, max_count) &&
           create_descendants(world, created, first_index, max_count);
}

bool instance_create_child(World *world, Object *container, Object *child, Objects *created, uint32_t max_count) {
    return create_child(world, container, child, created, max_count) &&
           create_descendants(world, created, created->count - 1, max_count);
}

/* Returns whether `object` is `root`, or is inside `root` and not carried by a player. */
static bool is_still_inside(const Object *object, const Object *root) {
    while (object && object != root && !(object->flags & OBJECT_PLAYER)) object = object->location;
    return object == root;
}

bool instance_restock(World *world, Object *root, bool replace_taken, Objects *created, uint32_t max_count,
                      size_t *visited_count) {
    Objects containers = {}, children = {};
    bool is_within_limit = true;
    array_push(&containers, root);
    for (uint32_t index = 0; is_within_limit && index < containers.count; index++) {
        children.count = 0;
        collect_children(world, containers.items[index], containers.items[index]->prototype, &children);
        *visited_count += children.count;
        array_each (child, &children) {
            Object *object = world_resolve_object(world, get_child_instance(containers.items[index], *child));
            if (object_exists(object) && is_still_inside(object, root))
                array_push(&containers, object);
            else if (!object_exists(object) || (replace_taken && !(object->flags & OBJECT_BEING)))
                is_within_limit = is_within_limit &&
                                  instance_create_child(world, containers.items[index], *child, created, max_count);
        }
    }
    array_free(&containers);
    array_free(&children);
    return is_within_limit;
}

Object *instance_get_far_side(const World *world, const Object *door) {
    return door->flags & OBJECT_EXIT ? world_get_next_derived_object(world, door, &(uint32_t){}) : nullptr;
}

void instance_update_far_side(World *world, Object *object) {
    Object *destination =
        object_is_property_true(object, NAME_two_sided) ? exit_get_destination(world, object) : nullptr;
    Object *far_side = instance_get_far_side(world, object);
    if (!destination || !object->location) {
        if (far_side && far_side->location) world_move_object(world, far_side, nullptr);
        return;
    }
    if (!far_side)
        far_side =
            world_create_object(world, object, object->zone, (object->flags & OBJECT_TYPE_MASK) | OBJECT_FAR_SIDE);
    if (far_side->location != destination) world_move_object(world, far_side, destination);
    const Direction *direction = direction_find(exit_get_direction(object));
    Slice return_direction = object_get_text(object, NAME_back);
    if (!return_direction.length)
        return_direction = direction ? slice_from_string(direction->opposite) : exit_get_direction(object);
    world_set_property(world, far_side, NAME_direction, value_new_text(return_direction), object->zone);
    Value back_description = object_get_property(object, NAME_back_description);
    if (back_description.type || object_get_own_property(far_side, NAME_description))
        world_set_property(world, far_side, NAME_description, value_retain(back_description), object->zone);
    world_set_property(world, far_side, NAME_to, value_from_object(object->location), object->zone);
}
