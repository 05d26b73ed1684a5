#include "core/world/visibility.h"

#include "core/world/exits.h"

/* The contents of objects at this depth of containment are not visible. */
constexpr int MAX_VISIBLE_DEPTH = 6;

static bool is_open_container(const Object *object) {
    return object_is_property_true(object, NAME_container) && !object_is_property_true(object, NAME_closed);
}

/* Appends the visible contents of `container`, recursively. Parts, and objects with a `placement` such as worn or on
 * top, are visible even if `is_interior_visible` is false. */
static void append_visible_contents(Objects *scope, const Object *container, bool is_interior_visible, int depth) {
    contents_each (item, container) {
        if (item->flags & OBJECT_ENTITY) continue;
        if (!is_interior_visible && !(item->flags & OBJECT_PART) && !object_is_property_true(item, NAME_placement))
            continue;
        array_push(scope, item);
        if (object_get_contents(item)->first && depth < MAX_VISIBLE_DEPTH)
            append_visible_contents(scope, item, is_open_container(item), depth + 1);
    }
}

static bool has_visible_light(const Object *object, int depth) {
    if (object_is_property_true(object, NAME_lit)) return true;
    bool is_interior_visible = !depth || object->flags & OBJECT_BEING || is_open_container(object);
    contents_each (item, object)
        if (depth < MAX_VISIBLE_DEPTH &&
            (is_interior_visible || item->flags & OBJECT_PART || object_is_property_true(item, NAME_placement)) &&
            has_visible_light(item, depth + 1))
            return true;
    return false;
}

bool room_is_dark(const Object *room) {
    return object_is_property_true(room, NAME_dark) && !has_visible_light(room, 0);
}

void scope_collect_for_actor(const Object *actor, Objects *scope) {
    const Object *room = object_get_room(actor->location);
    append_visible_contents(scope, actor, true, 0);
    if (!room) return;
    bool is_dark = room_is_dark(room);
    contents_each (item, room) {
        if (item->flags & OBJECT_ENTITY || (is_dark && !(item->flags & OBJECT_EXIT))) continue;
        array_push(scope, item);
        if (item != actor && object_get_contents(item)->first)
            append_visible_contents(scope, item, is_open_container(item), 1);
    }
}

void scope_collect_contents(const Object *container, Objects *scope) {
    append_visible_contents(scope, container,
                            container->flags & (OBJECT_BEING | OBJECT_ROOM) || is_open_container(container),
                            MAX_VISIBLE_DEPTH);
}

Object *room_get_next_visible_exit(const Object *room, uint32_t *cursor) {
    for (Object *exit; (exit = room_get_next_exit(room, cursor));)
        if (object_is_listed(exit)) return exit;
    return nullptr;
}
