#include "builder/commands/object_tree.h"

#include "builder/operations/search.h"
#include "builder/operations/wire_editing.h"
#include "core/catalog/catalog.h"
#include "core/text/object_names.h"
#include "core/wire/wire.h"
#include "core/world/engine_names.h"
#include "core/world/exits.h"
#include "core/world/table.h"
#include "protocol/json.h"

static constexpr int MAX_LISTED_OBJECT_COUNT = 500;
static constexpr int MAX_WIRE_SOURCE_COUNT = 200;

static const char *get_kind_name(const Object *object) {
    static const struct {
        unsigned flag;
        const char *name;
    } KINDS[] = {{OBJECT_ZONE, "zone"},  {OBJECT_DEFINITION, "template"}, {OBJECT_ROOM, "room"},
                 {OBJECT_EXIT, "exit"},  {OBJECT_ENTITY, "entity"},       {OBJECT_BEING, "being"},
                 {OBJECT_PART, "detail"}};
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (object->flags & KINDS[i].flag) return KINDS[i].name;
    return "thing";
}

json_t *object_tree_make_entry(const Object *object) {
    Slice label = object->flags & OBJECT_EXIT ? exit_get_direction(object) : object_names_get_brief(object);
    return json_pack("{sI so so ss sb}", "id", (json_int_t)object->id, "name",
                     json_from_text(object_get_text(object, NAME_name)), "label", json_from_text(label), "kind",
                     get_kind_name(object), "holds", object_get_contents(object)->first != nullptr);
}

json_t *object_tree_list_contents(BuilderRequest *request, const Object *container) {
    json_t *entries = json_array();
    if (container->flags & OBJECT_ZONE) {
        ZoneMask zones = zone_mask_from_zone(container->zone);
        for (const Object *object = nullptr;
             (object = world_get_next_object_in_zones(request->game->world, zones, object));) {
            if (json_array_size(entries) == MAX_LISTED_OBJECT_COUNT) break;
            if (object->zone == container->zone && !object->location && search_is_listed_object(object))
                json_array_append_new(entries, object_tree_make_entry(object));
        }
        return entries;
    }
    contents_each (item, container) {
        if (json_array_size(entries) == MAX_LISTED_OBJECT_COUNT) break;
        if (request_can_edit(request, item)) json_array_append_new(entries, object_tree_make_entry(item));
    }
    return entries;
}

json_t *object_tree_search_objects(BuilderRequest *request, Slice text) {
    g_auto(ObjectIds) found = search_find_objects(request, text);
    json_t *entries = json_array();
    for (uint32_t i = 0; i < MIN(found.count, MAX_LISTED_OBJECT_COUNT); i++)
        json_array_append_new(entries, object_tree_make_entry(world_get_object(request->game->world, found.items[i])));
    return entries;
}

json_t *object_tree_list_ancestors(BuilderRequest *request, const Object *object) {
    json_t *ancestor_ids = json_array();
    for (; object->location && request_can_edit(request, object->location); object = object->location)
        json_array_insert_new(ancestor_ids, 0, json_integer((json_int_t)object->location->id));
    const Object *zone_object = world_get_zone_usage(request->game->world, object->zone)->zone_object;
    if (zone_object && zone_object != object)
        json_array_insert_new(ancestor_ids, 0, json_integer((json_int_t)zone_object->id));
    return ancestor_ids;
}

/* Returns the object that the wire target `target_text` of `source` names. Returns nullptr unless there is exactly
 * one, and the builder may edit it. */
static const Object *find_single_target(BuilderRequest *request, const Object *source, Slice target_text) {
    WireTargetKind kind = wire_get_target_kind(&(Wire){.target = target_text});
    if (kind != WIRE_TO_NAMED) return kind == WIRE_TO_SELF ? source : nullptr;
    g_auto(ObjectIds) targets =
        catalog_find_targets(request->game->catalog, source->zone, target_text, (TargetSearchOptions){.max_count = 2});
    const Object *target = targets.count == 1 ? world_get_object(request->game->world, targets.items[0]) : nullptr;
    return target && request_can_edit(request, target) ? target : nullptr;
}

static void add_wire_source(BuilderRequest *request, Object *source, json_t *sources) {
    g_auto(Value) wire_list = wire_editing_list_wires(request, source);
    if (!table_get_count(value_as_table(wire_list))) return;
    json_t *entry = object_tree_make_entry(source), *wires = json_from_value(wire_list, json_from_text), *wire;
    size_t index;
    json_array_foreach (wires, index, wire) {
        const Object *target = find_single_target(request, source, json_get_slice(json_object_get(wire, "target")));
        if (target) json_object_set_new(wire, "to", object_tree_make_entry(target));
    }
    json_object_set_new(entry, "wires", wires);
    json_array_append_new(sources, entry);
}

json_t *object_tree_list_wire_sources(BuilderRequest *request, Zone zone) {
    json_t *sources = json_array();
    if (!zone) return sources;
    for (Object *object = nullptr;
         (object = world_get_next_object_in_zones(request->game->world, zone_mask_from_zone(zone), object));) {
        if (json_array_size(sources) == MAX_WIRE_SOURCE_COUNT) break;
        if (object->zone == zone && search_is_listed_object(object) && object_get_property(object, ENGINE_wires).type)
            add_wire_source(request, object, sources);
    }
    return sources;
}
