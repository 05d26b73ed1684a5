/* Access control for scripts. A script has the authority of its own zone, never that of the player or script that
 * caused it to run. A `frame` parameter is the frame of a running call. The authority_check_* functions raise a Lua
 * error if access is denied. */
#pragma once

#include "core/script/grants.h"

/* Returns whether the script is unrestricted, or acts for the zone of `object`. Only an owner may destroy rooms and
 * parts, change structural properties or assign scripts. */
[[nodiscard]] bool authority_is_owner(const ScriptFrame *frame, const Object *object);

/* Returns whether the running script may modify `object`. No script may modify a definition. A script may modify
 * `self`, `world` and the objects that it owns. Except for entities, it may also modify the objects that were granted
 * to the call, and their contents. */
[[nodiscard]] bool authority_can_modify(const Vm *vm, const Object *object);

/* Returns the object at `index`. Raises if the object does not exist, or if authority_can_modify is false for it. */
Object *authority_check_writable_object(lua_State *lua, int index);

/* Returns whether `object` is a fixture that the script does not own. An object that inherits a script from another
 * zone has opted in to that script, so `self` and its contents are exempt if they are in the zone of `self`. */
[[nodiscard]] bool authority_is_foreign_fixture(const ScriptFrame *frame, const Object *object);

/* Raises the error for an attempt to move, destroy or alter `object`, a fixture of another zone. */
[[noreturn]] void authority_raise_fixture_error(lua_State *lua, const Object *object);

/* Raises if authority_is_foreign_fixture is true for `object`. */
void authority_check_fixture_access(lua_State *lua, const Object *object);

/* Raises if `object` is a fixture of another zone and the property `name` sets its name, appearance or position. */
static inline void authority_check_protected_property(lua_State *lua, const Object *object, Name name) {
    if (name_is_protected(name)) authority_check_fixture_access(lua, object);
}

/* Raises if `destination` cannot contain objects: a definition, a zone or `world`. */
void authority_check_container(lua_State *lua, const Object *destination);

/* Returns the zone that a new instance of `definition` would belong to. Raises if the running script may not create
 * that instance in `container`, which may be nullptr. */
[[nodiscard]] Zone authority_check_spawn_zone(lua_State *lua, const Object *definition, const Object *container);
