#include "game/api/foreign_writes.h"

#include "core/script/handle.h"
#include "game/api/authority.h"
#include "game/api/binding.h"

constexpr int MAX_CHANNEL_COUNT = 256;
constexpr int MAX_CHANNEL_NAME_BYTES = 64;

/* An object that inherits a script from another zone has opted in to that script, so `self` is not foreign to it. */
static bool is_foreign(const ScriptFrame *frame, const Object *object) {
    return !authority_is_owner(frame, object) && (object != frame->call->self || object->flags & OBJECT_PLAYER);
}

/* Returns whether the value at `index` has the type of `expected`. A boolean or nil constrains nothing, because a
 * reader can only test it. */
static bool has_expected_type(lua_State *lua, int index, Value expected) {
    switch (expected.type) {
    case VALUE_INTEGER:
    case VALUE_FLOAT: return lua_type(lua, index) == LUA_TNUMBER;
    case VALUE_TEXT: return lua_type(lua, index) == LUA_TSTRING;
    case VALUE_TABLE: return handle_is_table(lua, index);
    case VALUE_OBJECT: return handle_get(lua, index).kind == HANDLE_OBJECT;
    default: return true;
    }
}

[[noreturn]] static void raise_type_error(lua_State *lua, const char *subject, Name name, Value expected) {
    script_raise_error(lua, "%s \"%s\" must stay %s, because it does not belong to this script's zone", subject,
                       world_get_name_string(vm_get_from_lua(lua)->world, name).data,
                       value_get_type_name(expected.type));
}

Zone foreign_writes_check_property(lua_State *lua, const Object *object, Name name, int index) {
    const ScriptFrame *frame = vm_get_from_lua(lua)->frame;
    Zone zone = authority_get_zone(frame);
    if (!is_foreign(frame, object)) return zone;
    const Property *own = object_get_own_property(object, name);
    Value declared = object_get_property(object->prototype, name);
    bool is_declared = value_is_true(declared);
    Value expected = is_declared ? declared : own && own->quota_zone != zone ? property_get_value(own) : NIL;
    /* Nil restores a declared value. Elsewhere nil and false mean "none", but only its own zone can clear the state of
     * a fixture. */
    bool can_clear = (is_declared && lua_isnil(lua, index)) ||
                     (!object_is_fixture(object) && (!is_declared || declared.type == VALUE_TEXT));
    if (!has_expected_type(lua, index, expected) && (lua_toboolean(lua, index) || !can_clear))
        raise_type_error(lua, "the property", name, expected);
    /* A number keeps its payer, so that overwriting it does not make it the script's own. Its size is constant. */
    bool keeps_payer = own && value_is_number(property_get_value(own)) && lua_type(lua, index) == LUA_TNUMBER &&
                       !(object->flags & OBJECT_PLAYER);
    return keeps_payer ? own->quota_zone : zone;
}

void foreign_writes_check_entry(lua_State *lua, const Object *object, Name name, Value old_value, int index) {
    const ScriptFrame *frame = vm_get_from_lua(lua)->frame;
    if (!lua_toboolean(lua, index) || has_expected_type(lua, index, old_value) || !is_foreign(frame, object)) return;
    const Property *own = object_get_own_property(object, name);
    if (object_get_property(object->prototype, name).type == VALUE_TABLE ||
        own->quota_zone != authority_get_zone(frame))
        raise_type_error(lua, "that entry of", name, old_value);
}

static bool is_channel_list(Value value) {
    const Table *names = value_as_table(value);
    if (!names) return !value_is_true(value);
    if (names->entries.count > MAX_CHANNEL_COUNT) return false;
    array_each (entry, &names->entries) {
        size_t length = value_as_slice(entry->value).length;
        if (!length || length > MAX_CHANNEL_NAME_BYTES) return false;
    }
    return true;
}

void foreign_writes_check_variable(lua_State *lua, Name name) {
    const Vm *vm = vm_get_from_lua(lua);
    Slice text = world_get_name_string(vm->world, name);
    if (slice_equals_string(text, "calendar") && !authority_is_unrestricted(vm->frame))
        script_raise_error(lua, "world.calendar is read-only");
    if (slice_equals_string(text, "channels") &&
        !is_channel_list(object_get_property(world_get_object(vm->world, VARIABLES_OBJECT_ID), name)))
        script_raise_error(lua, "world.channels must be a list of up to %d names, each of 1 to %d bytes",
                           MAX_CHANNEL_COUNT, MAX_CHANNEL_NAME_BYTES);
}
