/* A volume's ENGINE_touching property maps each body inside it to whether its entry has been reported. */
#include "core/space/trigger_volumes.h"

#include "core/world/engine_names.h"
#include "core/world/property.h"
#include "core/world/table.h"

/* Returns whether `volume` detects `body` at `box`. A volume ignores immovable bodies, and the body whose slot it is
 * in. */
static bool detects_body(CollisionWorld *collision_world, const Body *volume, const Body *body, Box box) {
    collision_world->work_count++;
    if (!body_can_move(body) || body == volume - volume->holder_offset || !box_overlaps(volume->bounds, box))
        return false;
    body_each_collider (collider, collision_world, volume)
        if (box_overlaps(collider->box, box)) return true;
    return false;
}

static void set_touching_entry(const CollisionWorld *collision_world, const Body *volume, Value body, Value state) {
    world_set_property_entry(collision_world->world, volume->object, ENGINE_touching, body, state,
                             volume->object->zone);
}

static void record_entry(CollisionWorld *collision_world, const Body *volume, const Body *body) {
    Value key = value_from_object(body->object);
    if (!table_get(object_get_own_table(volume->object, ENGINE_touching), table_key_from_value(key)).type)
        set_touching_entry(collision_world, volume, key, value_from_boolean(false));
}

void trigger_volumes_record_path(CollisionWorld *collision_world, const Body *body, Box path) {
    array_each (index, &collision_world->volume_indexes)
        if (detects_body(collision_world, &collision_world->bodies.items[*index], body, path))
            record_entry(collision_world, &collision_world->bodies.items[*index], body);
}

static void update_volume(CollisionWorld *collision_world, const Body *volume, Contacts *contacts) {
    g_auto(ObjectIds) inside_ids = {};
    array_each (body, &collision_world->bodies) {
        if (!detects_body(collision_world, volume, body, body->bounds)) continue;
        record_entry(collision_world, volume, body);
        array_push(&inside_ids, body->object->id);
    }
    /* Both `inside_ids` and the table are sorted by id, so one pass compares them. */
    object_ids_sort(&inside_ids);
    uint32_t first_contact = contacts->count, inside_index = 0;
    const Table *touching = object_get_own_table(volume->object, ENGINE_touching);
    for (uint32_t i = 0; i < table_get_count(touching); i++) {
        const TableEntry *entry = &touching->entries.items[i];
        ObjectId id = (ObjectId)entry->key.as.integer;
        if (!value_is_true(entry->value))
            array_push(contacts, (Contact){.kind = CONTACT_ENTER, .body = id, .other = volume->object->id});
        if (inside_index < inside_ids.count && inside_ids.items[inside_index] == id)
            inside_index++;
        else
            array_push(contacts, (Contact){.kind = CONTACT_LEAVE, .body = id, .other = volume->object->id});
    }
    for (; first_contact < contacts->count; first_contact++)
        set_touching_entry(collision_world, volume, value_from_id(contacts->items[first_contact].body),
                           contacts->items[first_contact].kind == CONTACT_ENTER ? value_from_boolean(true) : NIL);
}

void trigger_volumes_update(CollisionWorld *collision_world, Contacts *contacts) {
    array_each (index, &collision_world->volume_indexes)
        if (!collision_world_is_over_work_limit(collision_world))
            update_volume(collision_world, &collision_world->bodies.items[*index], contacts);
}
