#include "game/api/tables.h"

#include <assert.h>

#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/value_converter.h"
#include "core/script/vm_state.h"
#include "core/world/property.h"
#include "game/api/arguments.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/api/foreign_writes.h"
#include "game/api/quota.h"
#include "game/api/space.h"

/* A script cannot add to an `args` of this size: the remaining slots are reserved for the engine. */
constexpr int MAX_WRITABLE_ARG_COUNT = MAX_ARG_COUNT - 4;

int tables_read_entry(lua_State *lua, Handle handle) {
    const HandleEntry *table_entry = handle_get_entry(lua, handle);
    TableKey key = handle_to_key(lua, 2);
    /* A nested table is copied on write only while the derived object has no copy of its own. */
    bool is_original = table_entry->current_table == table_entry->value.as.table;
    HandleEntry element = {.value = table_get(table_entry->current_table, key),
                           .derived_id = is_original ? table_entry->derived_id : 0,
                           .is_read_only = table_entry->is_read_only};
    budget_charge_bytes(lua, 8 * key.text.length + value_as_slice(element.value).length);
    handle_push_entry(vm_get_from_lua(lua), element);
    return 1;
}

/* Pushes and returns the object `id`. Raises unless the running script may modify the table in its `property`. */
static Object *check_writable_owner(lua_State *lua, ObjectId id, Name property) {
    Vm *vm = vm_get_from_lua(lua);
    handle_push(lua, HANDLE_OBJECT, id);
    /* A zone may write its private state on any object. */
    bool is_zone_state = slice_starts_with(world_get_name_string(vm->world, property), SLICE(ZONE_STATE_PREFIX));
    Object *owner = is_zone_state ? binding_check_live_object(lua, -1) : authority_check_writable_object(lua, -1);
    if (property == NAME_exports && !authority_is_owner(vm->frame, owner))
        binding_raise_object_error(lua, "this script may not change what %s exports", owner);
    authority_check_protected_property(lua, owner, property);
    return owner;
}

/* Implements copy-on-write: gives the object `derived_id` its own copy of the property that contains `inherited`.
 * Returns the table in that copy that corresponds to `inherited`. */
static Table *copy_inherited_table(lua_State *lua, ObjectId derived_id, Table *inherited) {
    Vm *vm = vm_get_from_lua(lua);
    Table *root = table_get_root(inherited);
    Object *derived = check_writable_owner(lua, derived_id, root->property);
    if (!root->owner || object_get_own_property(derived, root->property))
        script_raise_error(lua, "that table is no longer the value of its property: read the property again");
    budget_charge(lua, root->size_bytes / 8);
    Table *copy = table_copy(root);
    copy->copied_from = root;
    world_set_property(vm->world, derived, root->property, value_from_table(copy), authority_get_zone(vm->frame));
    return table_find_in_copy(inherited, copy);
}

int tables_write_entry(lua_State *lua, Handle handle) {
    assert(handle.kind == HANDLE_TABLE);
    Vm *vm = vm_get_from_lua(lua);
    HandleEntry table_entry = *handle_get_entry(lua, handle);
    TableKey key = handle_to_key(lua, 2);
    if (table_entry.is_read_only) script_raise_error(lua, "a table in args cannot be changed in place");
    if (key.value.type == VALUE_NIL)
        script_raise_error(lua, "a stored table's keys must be text, numbers, booleans or objects");
    if (handle_get(lua, 3).kind == HANDLE_SCRIPT) script_raise_error(lua, "a script cannot be stored inside a table");
    int64_t previous_bytes = quota_get_zone_bytes(lua);
    bool is_inherited = table_entry.derived_id && table_entry.current_table == table_entry.value.as.table;
    Table *table = is_inherited ? copy_inherited_table(lua, table_entry.derived_id, table_entry.current_table)
                                : table_entry.current_table;
    Table *root = table_get_root(table);
    if (!is_inherited && root->owner) check_writable_owner(lua, root->owner, root->property);
    if (root->owner)
        foreign_writes_check_entry(lua, world_get_object(vm->world, root->owner), root->property, table_get(table, key),
                                   3);
    /* Entries are sorted, so adding or removing a key shifts the later entries. At the end of a list there are none. */
    bool is_list_tail = key.value.type == VALUE_INTEGER && key.value.as.integer >= table->entries.count;
    bool shifts_entries = !is_list_tail && lua_isnil(lua, 3) != (table_get(table, key).type == VALUE_NIL);
    budget_charge(lua, (shifts_entries ? table->entries.count / 16 : 0) + key.text.length / 4);

    Value value = value_from_lua(lua, 3);
    bool is_too_deep = table_get_depth(table) + table_get_height(value) > MAX_TABLE_NESTING_DEPTH;
    size_t previous_root_bytes = root->size_bytes;
    world_set_table_entry(vm->world, table, key.value.type == VALUE_TEXT ? value_new_text(key.text) : key.value, value,
                          authority_get_zone(vm->frame));
    if (is_too_deep)
        script_raise_error(lua, "those tables are nested too deeply to store (maximum depth %d)",
                           MAX_TABLE_NESTING_DEPTH);
    if (root->size_bytes > previous_root_bytes && root->size_bytes > (size_t)vm->settings->max_value_bytes)
        script_raise_error(lua, "table exceeded script.value_bytes (%I)", (lua_Integer)vm->settings->max_value_bytes);
    if (root->owner == VARIABLES_OBJECT_ID) foreign_writes_check_variable(lua, root->property);
    if (name_is_spatial(root->property))
        space_check_spatial_property(lua, world_get_object(vm->world, root->owner), root->property);
    quota_check_zone_bytes(lua, previous_bytes);
    return 0;
}

int tables_read_argument(lua_State *lua, Handle handle, Name name) {
    Value value = args_get(handle_get_call(lua, handle)->args, name);
    if (binding_is_scalar_type(value.type)) return handle_push_scalar(lua, value);
    budget_charge_bytes(lua, value_as_slice(value).length);
    handle_push_entry(vm_get_from_lua(lua), (HandleEntry){.value = value, .is_read_only = true});
    return 1;
}

/* Returns whether only the engine may set the argument `name`. */
static bool is_engine_argument(Name name) {
    return name == NAME_in || name == NAME_verb || name == NAME_detail || name == NAME_destination ||
           name == NAME_viewer || name == NAME_text;
}

int tables_write_argument(lua_State *lua, Handle handle) {
    assert(handle.kind == HANDLE_ARGS);
    const Call *call = handle_get_call(lua, handle);
    if (!call->can_write_args) script_raise_error(lua, "args can be changed only in the pre phase");
    if (lua_type(lua, 2) != LUA_TSTRING) script_raise_error(lua, "each argument needs a name");
    Name name = arguments_intern_name(lua, handle_to_slice(lua, 2));
    if (is_engine_argument(name)) script_raise_error(lua, "args.%s is read-only", lua_tostring(lua, 2));
    /* Without this check, the verb's effect would modify an object on behalf of a script that may not. */
    if (handle_get(lua, 3).kind == HANDLE_OBJECT) authority_check_writable_object(lua, 3);
    if (handle_get(lua, 3).kind == HANDLE_SCRIPT) script_raise_error(lua, "a script cannot be an argument");
    ValueType old_type = args_get(call->args, name).type;
    if (call->has_fixed_roles && (old_type == VALUE_OBJECT || handle_get(lua, 3).kind == HANDLE_OBJECT))
        script_raise_error(lua, "args.%s is read-only, because the action is secret", lua_tostring(lua, 2));
    if (old_type == VALUE_NIL && call->args->count >= MAX_WRITABLE_ARG_COUNT)
        script_raise_error(lua, "args cannot have more than %d entries", MAX_WRITABLE_ARG_COUNT);
    Value value = value_from_lua(lua, 3);
    args_set_undoable(call->args, &vm_get_from_lua(lua)->world->undo, name, value);
    bool is_compatible = old_type == VALUE_NIL || value_get_type_name(old_type) == value_get_type_name(value.type) ||
                         (old_type != VALUE_TEXT && value.type == VALUE_NIL);
    if (!is_compatible)
        script_raise_error(lua, "args.%s must stay %s", lua_tostring(lua, 2), value_get_type_name(old_type));
    return 0;
}
