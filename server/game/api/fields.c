/* Object fields: the metatable of all handles. On an object, `obj.key` resolves to a method, a read-only field or
 * a property, and `obj.key = value` sets a property. Table and `args` handles are delegated to tables.c. */
#include "game/api/fields.h"

#include <assert.h>
#include <stddef.h>

#include "core/catalog/instance.h"
#include "core/script/budget.h"
#include "core/script/continuation/closure.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/permanents.h"
#include "core/script/value_converter.h"
#include "core/script/vm_state.h"
#include "core/signal/hook_name.h"
#include "game/api/actions.h"
#include "game/api/arguments.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/api/commands.h"
#include "game/api/foreign_writes.h"
#include "game/api/input.h"
#include "game/api/objects.h"
#include "game/api/players.h"
#include "game/api/quota.h"
#include "game/api/space.h"
#include "game/api/stacks.h"
#include "game/api/tables.h"
#include "game/api/text.h"
#include "game/api/time.h"
#include "game/runtime/object_move.h"
#include "game/session/game_state.h"
#include "game/session/session.h"

/* The read-only fields of an object, which are computed and not stored. FIELDS has their names. */
typedef enum : uint8_t {
    FIELD_EXISTS,
    FIELD_ID,
    FIELD_LOCATION,
    FIELD_ROOM,
    FIELD_ZONE,
    FIELD_PROTOTYPE,
    FIELD_OTHER_SIDE,
    FIELD_ONLINE,
    FIELD_IS_PLAYER,
    FIELD_IS_BEING,
    FIELD_IS_ROOM,
    FIELD_IS_EXIT,
    FIELD_IS_PART,
    FIELD_COUNT
} Field;

/** obj.id: integer
 * The object's id, which is never reused. */
/** obj.name: string
 * The name by which `find` and wires refer to the object. */
/** obj.path: string?
 * The path of the object's definition, such as `mill/yard/gate`. */
/** obj.exists: boolean
 * False once the object is destroyed. A destroyed object stays readable to the scripts that hold a reference to it. */
/** obj.location: Object?
 * The object that directly contains this object. */
/** obj.room: Object?
 * The room that contains the object, or the object itself if it is a room. */
/** obj.zone: Object?
 * The object's zone. A player has no zone. */
/** obj.prototype: Object?
 * The definition that the object inherits from. */
/** obj.other_side: Object?
 * For a door, the object that is its other side. */
/** obj.online: boolean
 * Whether the object is a connected player. */
/** obj.is_player: boolean
 * Whether the object is a player's character. */
/** obj.is_being: boolean
 * Whether the object is a player or a `Def.Being`. */
/** obj.is_room: boolean
 * Whether the object is a room. */
/** obj.is_exit: boolean
 * Whether the object is an exit or a door. */
/** obj.is_part: boolean
 * Whether the object is fixed to its container: an exit, a detail or an entity. */
static const char *const FIELDS[] = {
    [FIELD_EXISTS] = "exists",
    [FIELD_ID] = "id",
    [FIELD_LOCATION] = "location",
    [FIELD_ROOM] = "room",
    [FIELD_ZONE] = "zone",
    [FIELD_PROTOTYPE] = "prototype",
    [FIELD_OTHER_SIDE] = "other_side",
    [FIELD_ONLINE] = "online",
    [FIELD_IS_PLAYER] = "is_player",
    [FIELD_IS_BEING] = "is_being",
    [FIELD_IS_ROOM] = "is_room",
    [FIELD_IS_EXIT] = "is_exit",
    [FIELD_IS_PART] = "is_part",
    [FIELD_COUNT] = nullptr,
};

/** world: Object
 * An object whose properties are variables that all zones share. */

static const luaL_Reg *const METHOD_TABLES[] = {OBJECT_METHODS,  TEXT_METHODS,   TIME_METHODS,  ACTION_METHODS,
                                                COMMAND_METHODS, PLAYER_METHODS, INPUT_METHODS, STACK_METHODS};

/* The metamethods' first upvalue: a table from each key to a method, a Name, or the result of encode_field. */
#define RESOLVED_KEYS_INDEX lua_upvalueindex(1)

/* The second upvalue: an array that keeps the string of each key cache slot alive, so that no other string can reuse
 * its address. */
#define KEY_ANCHORS_INDEX lua_upvalueindex(2)

/* The properties that only the loader and the account code may set. */
static const char *const READ_ONLY_PROPERTIES[] = {"name", "path", "placed", "template", nullptr};

bool fields_is_reserved_name(Slice name) {
    for (size_t i = 0; i < G_N_ELEMENTS(METHOD_TABLES); i++)
        for (const luaL_Reg *method = METHOD_TABLES[i]; method->name; method++)
            if (slice_equals_string(name, method->name)) return true;
    return g_strv_contains(READ_ONLY_PROPERTIES, name.data) || g_strv_contains(FIELDS, name.data);
}

/* A resolved key's id is a property's Name if it is positive. These two functions convert between a Field and its
 * id, which is negative. A method also has a negative id, and is told apart by its function pointer. */
static int32_t encode_field(Field field) { return -(int32_t)field - 1; }
static Field decode_field(int32_t resolved_id) { return (Field)(-resolved_id - 1); }

static Value get_flag_value(const Object *object, unsigned flag) {
    return value_from_boolean(object && object->flags & flag);
}

/* Returns `field` of the object `id`, always as a scalar. If the object has been freed, its references are nil. */
static Value read_field(const Vm *vm, ObjectId id, Field field) {
    assert(field < FIELD_COUNT);
    Object *object = world_get_object(vm->world, id);
    switch (field) {
    case FIELD_EXISTS: return value_from_boolean(object_exists(object));
    case FIELD_ID: return value_from_integer((int64_t)id);
    case FIELD_LOCATION: return object ? value_from_object(object->location) : NIL;
    case FIELD_ROOM: return object ? value_from_object(object_get_room(object)) : NIL;
    case FIELD_ZONE: return object ? value_from_object(vm->world->zone_usage.items[object->zone].zone_object) : NIL;
    case FIELD_PROTOTYPE: return object ? value_from_object(object_get_state_holder(object)->prototype) : NIL;
    case FIELD_OTHER_SIDE: return object ? value_from_object(instance_get_other_side(vm->world, object)) : NIL;
    case FIELD_ONLINE: return value_from_boolean(session_find_by_character(object) != nullptr);
    case FIELD_IS_PLAYER: return get_flag_value(object, OBJECT_PLAYER);
    case FIELD_IS_BEING: return get_flag_value(object, OBJECT_BEING);
    case FIELD_IS_ROOM: return get_flag_value(object, OBJECT_ROOM);
    case FIELD_IS_EXIT: return get_flag_value(object, OBJECT_EXIT);
    case FIELD_IS_PART: return get_flag_value(object, OBJECT_PART);
    case FIELD_COUNT: break;
    }
    unreachable();
}

/* Returns whether check_restricted_assignment has a rule for the property `name`. */
static bool has_assignment_rules(Name name) {
    return name_is_read_only(name) || name_is_structural(name) || name_is_protected(name);
}

/* Returns the property Name for the key at index 2, and adds it to the table of resolved keys. A key that is not a
 * string, or that has a colon without the prefix "lua:", is invalid. With `should_intern`, raises for an invalid
 * key; without, returns NAME_NONE for an invalid or unknown key. */
static Name resolve_property_name(lua_State *lua, bool should_intern) {
    if (lua_type(lua, 2) != LUA_TSTRING) {
        if (should_intern) script_raise_error(lua, "a property's name is text, not a %s", handle_get_type_name(lua, 2));
        return NAME_NONE;
    }
    Slice text = binding_check_string(lua, 2);
    if (hook_name_has_colon(text) && !slice_starts_with(text, SLICE("lua:"))) {
        if (should_intern)
            script_raise_error(lua, "only the name of a script, which begins \"lua:\", can hold a colon");
        return NAME_NONE;
    }
    Name name =
        should_intern ? arguments_intern_name(lua, text) : name_table_find(vm_get_from_lua(lua)->world->names, text);
    if (name) {
        lua_pushvalue(lua, 2);
        lua_pushinteger(lua, name);
        lua_rawset(lua, RESOLVED_KEYS_INDEX);
    }
    return name;
}

/* The slow path of resolve_key: resolves the key at index 2, stores the result in `slot` and returns `slot`. An
 * unknown key is not cached, and gives a zeroed entry. */
static const KeyCacheEntry *fill_key_cache_slot(lua_State *lua, KeyCacheEntry *slot, bool should_intern) {
    static const KeyCacheEntry UNKNOWN_KEY = {};
    lua_pushvalue(lua, 2);
    int type = lua_rawget(lua, RESOLVED_KEYS_INDEX);
    KeyCacheEntry key = {.string = lua_topointer(lua, 2),
                         .method = lua_tocfunction(lua, -1),
                         .resolved_id = type == LUA_TFUNCTION ? -1 : (int32_t)lua_tointeger(lua, -1)};
    lua_pop(lua, 1);
    if (type == LUA_TNIL) {
        key.resolved_id = (int32_t)resolve_property_name(lua, should_intern);
        if (key.resolved_id == NAME_NONE) return &UNKNOWN_KEY;
    }
    key.is_script = slice_starts_with(handle_to_slice(lua, 2), SLICE("lua:"));
    key.is_plain_property = key.resolved_id > 0 && !key.is_script && !has_assignment_rules((Name)key.resolved_id);
    lua_pushvalue(lua, 2);
    lua_rawseti(lua, KEY_ANCHORS_INDEX, slot - vm_get_from_lua(lua)->key_cache + 1);
    *slot = key;
    return slot;
}

/* Returns the cache entry for the key at index 2, which is valid until the next call. The cache is indexed by the
 * string's address. Addresses differ between runs, so a hit and a miss must be indistinguishable to a script, in
 * steps too. */
static inline const KeyCacheEntry *resolve_key(lua_State *lua, bool should_intern) {
    const void *string = lua_topointer(lua, 2);
    KeyCacheEntry *slot = &vm_get_from_lua(lua)->key_cache[(uint32_t)(uintptr_t)string % KEY_CACHE_ENTRY_COUNT];
    return G_LIKELY(string && slot->string == string) ? slot : fill_key_cache_slot(lua, slot, should_intern);
}

/* Pushes the property `name` of `object` or of its nearest prototype that has one, and returns 1. Returns 0 if there
 * is none. An inherited table is marked to be copied on its first write. */
static int push_property(lua_State *lua, Object *object, Name name) {
    for (const Object *owner = object; owner; owner = owner->prototype) {
        const Property *property = object_get_own_property(owner, name);
        if (!property) continue;
        if (binding_is_scalar_type(property->type)) return handle_push_scalar(lua, property_get_value(property));
        HandleEntry entry = {.value = property_get_value(property)};
        if (property->type == VALUE_TEXT) budget_charge_bytes(lua, property->as.text->length);
        if (property->type == VALUE_TABLE && owner != object_get_state_holder(object))
            entry.derived_id = object_get_state_holder(object)->id;
        handle_push_entry(vm_get_from_lua(lua), entry);
        return 1;
    }
    return 0;
}

/* The __index metamethod. The handle is at index 1, and the key at index 2. */
static int on_index(lua_State *lua) {
    Handle handle = handle_get_unchecked(lua, 1);
    binding_begin_call(lua, COST_READ);
    if (handle.kind == HANDLE_TABLE) return tables_read_entry(lua, handle);
    if (handle.kind == HANDLE_SCRIPT) script_raise_error(lua, "attempt to index a script");
    const KeyCacheEntry *key = resolve_key(lua, false);
    const Vm *vm = vm_get_from_lua(lua);
    if (handle.kind == HANDLE_ARGS) {
        Name name =
            key->resolved_id >= 0 ? (Name)key->resolved_id : name_table_find(vm->world->names, handle_to_slice(lua, 2));
        return tables_read_argument(lua, handle, name);
    }
    if (key->resolved_id >= 0)
        return push_property(lua, world_get_object(vm->world, handle.number), (Name)key->resolved_id);
    if (key->method) {
        lua_pushcfunction(lua, key->method);
        return 1;
    }
    return handle_push_scalar(lua, read_field(vm, handle.number, decode_field(key->resolved_id)));
}

/* Raises unless the value at index 3, a script or nil, may be assigned to the script property `name` of `object`. A
 * restricted script can assign only scripts of its own zone, so that it never gains another zone's authority. */
static void check_script_assignment(lua_State *lua, const Object *object, Name name) {
    Game *game = game_get_from_lua(lua);
    const ScriptFrame *frame = game->vm->frame;
    const Script *running_script = frame->call->script;
    const Script *old_script = value_as_script(object_get_property(object, name));
    Handle handle = handle_get(lua, 3);
    if (handle.kind != HANDLE_SCRIPT && !lua_isnil(lua, 3))
        script_raise_error(lua, "a script property can be given only another script property, or nil");
    Script *script = lua_isnil(lua, 3) ? nullptr : handle_get_entry(lua, handle)->value.as.script;
    bool can_replace = authority_is_owner(frame, object) ||
                       (object->flags & OBJECT_PLAYER && (!old_script || old_script->zone == running_script->zone));
    bool is_foreign_script = script && (script->zone != running_script->zone || script->is_trusted);
    if (!authority_is_unrestricted(frame) && (!can_replace || is_foreign_script))
        binding_raise_object_error(
            lua, "this script may not put that script on %s, or change that one: each zone keeps its own", object);
    if (!script) return;

    Buffer stored_name = {};
    Buffer *error = binding_reset_scratch_buffer(lua);
    HookCheckResult result = hook_name_check(game->world, &game->catalog->verbs,
                                             world_get_name_string(game->world, name), &stored_name, error);
    bool is_canonical = slice_equals(buffer_get_slice(&stored_name), world_get_name_string(game->world, name));
    buffer_free(&stored_name);
    if (result == HOOK_INVALID) script_raise_error(lua, "%s", buffer_get_string(error));
    if (!is_canonical) script_raise_error(lua, "a script's name must be lowercase");
    budget_charge(lua, COST_ACTION);
    if (!script->is_from_file || script->closure) return;
    /* A function from a world file exists only in memory. The property will be stored independently of that file, so
     * the function is serialised here. */
    lua_rawgeti(lua, LUA_REGISTRYINDEX, script->function_slot);
    script->closure = shared_string_new(closure_save(lua, -1).bytes);
}

/* Raises unless the value at index 3 may be assigned to the structural property `name` of `object`. A two-sided door
 * creates its far side in the destination room, so the script must own that room too. */
static void check_structure_assignment(lua_State *lua, const Object *object, Name name) {
    const Vm *vm = vm_get_from_lua(lua);
    if (!authority_is_owner(vm->frame, object))
        binding_raise_object_error(lua, "this script may not change how %s is built: it belongs to another zone",
                                   object);
    const Object *far_room = nullptr;
    if (name != NAME_to)
        far_room = world_get_referenced_object(vm->world, object, NAME_to);
    else if (handle_get(lua, 3).kind == HANDLE_OBJECT)
        far_room = binding_check_live_object(lua, 3);
    bool has_far_side =
        name == NAME_two_sided || (name != NAME_exports && object_is_property_true(object, NAME_two_sided));
    if (has_far_side && far_room && !authority_is_owner(vm->frame, far_room))
        binding_raise_object_error(lua, "this script may not put a door in %s, which belongs to another zone",
                                   far_room);
}

/* Raises unless the value at index 3 may be assigned to `key` of `object`. Handles every key that is not a plain
 * property. */
static void check_restricted_assignment(lua_State *lua, const Object *object, KeyCacheEntry key) {
    Name name = (Name)key.resolved_id;
    if (key.resolved_id <= 0 || name_is_read_only(name))
        script_raise_error(lua, "\"%s\" is %s, and cannot be assigned", lua_tostring(lua, 2),
                           key.method ? "a method" : "read-only");
    if (name_is_structural(name)) check_structure_assignment(lua, object, name);
    authority_check_protected_property(lua, object, name);
    if (key.is_script) check_script_assignment(lua, object, name);
}

/* The __newindex metamethod. The handle is at index 1, the key at index 2, and the value at index 3. */
static int on_newindex(lua_State *lua) {
    Handle handle = handle_get_unchecked(lua, 1);
    const Call *call = binding_begin_call(lua, COST_WRITE);
    if (handle.kind == HANDLE_TABLE) return tables_write_entry(lua, handle);
    if (handle.kind == HANDLE_ARGS) return tables_write_argument(lua, handle);
    Vm *vm = vm_get_from_lua(lua);
    /* Fast path: a script may always modify its own live `self`. */
    bool is_self = handle.kind == HANDLE_OBJECT && call->self && handle.number == call->self->id &&
                   !(call->self->flags & (OBJECT_DESTROYED | OBJECT_DEFINITION));
    Object *object = object_get_state_holder(is_self ? call->self : authority_check_writable_object(lua, 1));
    KeyCacheEntry key = *resolve_key(lua, true);
    Name name = (Name)key.resolved_id;
    if (!key.is_plain_property) check_restricted_assignment(lua, object, key);
    /* The cost of finding and inserting a property grows with their number. */
    if (object->property_count >= 8) budget_charge(lua, object->property_count / 8);
    Zone quota_zone = authority_is_owner(vm->frame, object) ? authority_get_zone(vm->frame)
                                                            : foreign_writes_check_property(lua, object, name, 3);
    Value value = value_from_lua(lua, 3);
    if (G_UNLIKELY(value.type == VALUE_SCRIPT) && !key.is_script) {
        value_release(value);
        script_raise_error(lua, "a script can be stored only under a name that begins \"lua:\"");
    }
    int64_t previous_bytes = quota_get_zone_bytes(lua);
    game_set_property(game_get_from_lua(lua), object, name, value, quota_zone);
    if (object->id == VARIABLES_OBJECT_ID) foreign_writes_check_variable(lua, name);
    if (name_is_spatial(name)) space_check_spatial_property(lua, object, name);
    quota_check_zone_bytes(lua, previous_bytes);
    return 0;
}

/* The __len metamethod. The length of `args` is 0. */
static int on_length(lua_State *lua) {
    Handle handle = handle_get(lua, 1);
    if (!handle_is_table(lua, 1))
        script_raise_error(lua, "attempt to get the length of %s",
                           handle.kind == HANDLE_OBJECT ? "an object" : "a script");
    lua_pushinteger(lua, handle.kind == HANDLE_TABLE ? handle_get_entry(lua, handle)->current_table->length : 0);
    return 1;
}

void fields_install_metatable(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {
        {"__index", on_index}, {"__newindex", on_newindex}, {"__len", on_length}, {}};
    /* All light userdata share one metatable, so setting it on any handle sets it on all. */
    handle_push(lua, HANDLE_OBJECT, 0);
    lua_createtable(lua, 0, 64); /* oversized, so that no metamethod's lookup has a hash collision */
    lua_newtable(lua);
    for (size_t i = 0; i < G_N_ELEMENTS(METHOD_TABLES); i++) {
        luaL_setfuncs(lua, METHOD_TABLES[i], 0);
        for (const luaL_Reg *method = METHOD_TABLES[i]; method->name; method++) {
            permanents_register_function(lua, lua_pushfstring(lua, "object.%s", method->name), method->func);
            lua_pop(lua, 1);
        }
    }
    for (Field field = 0; field < FIELD_COUNT; field++) {
        lua_pushinteger(lua, encode_field(field));
        lua_setfield(lua, -2, FIELDS[field]);
    }
    lua_createtable(lua, KEY_CACHE_ENTRY_COUNT, 0);
    luaL_setfuncs(lua, METAMETHODS, 2);
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
