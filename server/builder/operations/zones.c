#include "builder/operations/zones.h"

#include "builder/operations/change.h"
#include "builder/operations/name_validation.h"
#include "core/catalog/catalog.h"
#include "core/text/words.h"
#include "core/world/table_fields.h"
#include "game/session/account.h"

Value zones_list_all(BuilderRequest *request) {
    Table *zones = table_new();
    array_each (usage, &request->game->world->zone_usage) {
        if (!usage->zone_object) continue;
        Table *zone = table_new();
        table_set_field(zone, "id", value_from_integer((int64_t)usage->zone_object->id));
        table_set_text_field(zone, "name", object_get_text(usage->zone_object, NAME_name));
        table_set_field(zone, "objects", value_from_integer(usage->object_count));
        table_set_field(zone, "granted",
                        value_from_boolean(account_can_edit_zone(request->account, usage->zone_object->zone)));
        table_append_item(zones, value_from_table(zone));
    }
    return value_from_table(zones);
}

bool zones_create_zone(BuilderRequest *request, Slice name) {
    World *world = request->game->world;
    g_auto(Buffer) lowercase_name = {};
    words_append_folded(&lowercase_name, name);
    name = buffer_get_slice(&lowercase_name);
    if (account_get_role(request->account) != ACCOUNT_ROLE_ADMIN)
        return request_refuse(request, "Only an admin can make a zone.");
    if (!name_validation_check_name(request, name)) return false;
    if (catalog_find_zone(world, name) || slice_equals_string(name, "stock") || slice_equals_string(name, "lib"))
        return request_refuse(request, "That name is taken.");
    Zone zone = catalog_find_or_create_zone(world, name);
    if (!zone) return request_refuse(request, "There are too many zones.");
    Change change = change_begin(request, zone);
    return change_end(&change, true, "Made the zone %s.", buffer_get_string(&lowercase_name));
}
