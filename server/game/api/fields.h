/* The metatable through which scripts use handles: methods, read-only fields and properties. */
#pragma once

#include <lua.h>

#include "base/slice.h"

/* Installs the metatable that all handles share, and registers each method as the permanent "object.NAME", by which
 * saved closures refer to it. Call it once, before the VM is sealed. */
void fields_install_metatable(lua_State *lua);

/* Returns whether `name` is a method, a read-only field or a read-only property, and so cannot name a new property.
 * `name` must be NUL-terminated. */
[[nodiscard]] bool fields_is_reserved_name(Slice name);
