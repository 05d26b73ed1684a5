/* Copying objects: the bindings that convert an object tree to a Lua table, and such a table to new objects. */
#include "game/api/snapshots.h"

#include "core/catalog/catalog.h"
#include "core/catalog/instance.h"
#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/value_converter.h"
#include "core/script/vm_state.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/api/quota.h"
#include "game/runtime/snapshot.h"
#include "game/session/game_state.h"

/* Transfers ownership of `table` to the VM, which releases it when the chain ends, so that a Lua error cannot leak
 * it. Returns nullptr if `table` is not a table. */
static Table *retain_until_chain_end(lua_State *lua, Value table) {
    array_push(&vm_get_from_lua(lua)->handle_entries, (HandleEntry){.value = table});
    return value_as_table(table);
}

/* Pushes `value`, with each table copied to an ordinary Lua table instead of a handle. */
static void push_deep_copy(lua_State *lua, Value value) {
    budget_charge(lua, COST_READ + value_as_slice(value).length / BYTES_PER_STEP);
    luaL_checkstack(lua, 4, nullptr);
    if (value.type != VALUE_TABLE) {
        handle_push_value(lua, value);
        return;
    }
    lua_newtable(lua);
    array_each (entry, &value.as.table->entries) {
        push_deep_copy(lua, entry->key);
        push_deep_copy(lua, entry->value);
        lua_rawset(lua, -3);
    }
}

/** ---@class Snapshot
 * ---@field Name string?
 * ---@field Class string The path of the object's definition.
 * ---@field Id integer?
 * ---@field Properties table<string, any>?
 * ---@field Children Snapshot[]? */

/** obj:snapshot() -> Snapshot
 * Returns the object and everything that it contains, except players, as `{ Name, Class, Id, Properties, Children }`.
 * `Class` is the path of its definition, and `Properties` holds the values that differ from that definition. */
int api_object_snapshot(lua_State *lua) {
    binding_begin_call(lua, COST_CALL);
    Object *object = object_get_state_holder(binding_check_live_object(lua, 1));
    if (object->flags & (OBJECT_PLAYER | OBJECT_DEFINITION) || !object->prototype)
        binding_raise_object_error(lua, "%s cannot be copied", object);
    for (const Object *item = object; item; item = object_get_next_within(item, object)) {
        budget_charge(lua, COST_CALL);
        for (uint32_t i = 0; i < item->property_count; i++)
            budget_charge_bytes(lua, value_get_size(property_get_value(&item->properties[i])));
    }
    Table *snapshot = retain_until_chain_end(lua, snapshot_create(vm_get_from_lua(lua)->world, object, false));
    if (!snapshot) binding_raise_object_error(lua, "%s is nested too deeply to copy", object);
    push_deep_copy(lua, value_from_table(snapshot));
    return 1;
}

static bool is_table_or_nil(Value value) { return value.type == VALUE_TABLE || value.type == VALUE_NIL; }

/* The creation callback of `expand`: creates the object that `snapshot` describes in `container`, with the checks of
 * `spawn`. */
static Object *create_object(SnapshotExpander *expander, const Table *snapshot, Object *container) {
    lua_State *lua = expander->context;
    Game *game = game_get_from_lua(lua);
    budget_charge(lua, COST_ACTION / 2);
    Value class_path = table_get_field(snapshot, "Class");
    if (class_path.type != VALUE_TEXT || !is_table_or_nil(table_get_field(snapshot, "Properties")) ||
        !is_table_or_nil(table_get_field(snapshot, "Children")))
        script_raise_error(lua, "a snapshot is a table with a Class, and perhaps tables of Properties and Children");
    Object *definition = catalog_find_by_path(game->catalog, class_path.as.text->bytes);
    if (!definition) script_raise_error(lua, "\"%s\" is not the path of a definition", class_path.as.text->bytes);
    Zone zone = authority_check_spawn_zone(lua, definition, container);
    quota_check_new_object(lua, zone);
    Object *object = instance_create(game->world, definition, zone, container);
    quota_charge_new_object(lua, object);
    return object;
}

/* The assignment callback of `expand`. It goes through the __newindex metamethod, so that `expand` has the checks of
 * `obj[name] = value`. */
static void assign_property(SnapshotExpander *expander, Object *object, Slice name, Value value) {
    lua_State *lua = expander->context;
    handle_push_object(lua, object);
    binding_push_slice(lua, name);
    push_deep_copy(lua, value);
    lua_settable(lua, -3);
    lua_pop(lua, 1);
}

/** expand(snapshot: Snapshot, destination: Object?) -> Object
 * Creates an object, with its parts and contents, from `snapshot`. It can create only what `spawn` could create, and
 * set only what an assignment could set. */
int api_expand(lua_State *lua) {
    binding_begin_call(lua, COST_CALL);
    Object *destination = lua_isnoneornil(lua, 2) ? nullptr : authority_check_writable_object(lua, 2);
    const Table *snapshot = retain_until_chain_end(lua, value_from_lua_with_scripts(lua, 1));
    SnapshotExpander expander = {.world = vm_get_from_lua(lua)->world,
                                 .create_object = create_object,
                                 .set_property = assign_property,
                                 .context = lua,
                                 .id_map = retain_until_chain_end(lua, value_from_table(table_new()))};
    Object *object = snapshot_expand(&expander, snapshot, destination);
    snapshot_start(game_get_from_lua(lua), object);
    binding_check_budget(lua);
    handle_push_object(lua, object);
    return 1;
}
