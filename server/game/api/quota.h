/* Enforces the quotas of zones and players on scripts. A failed check raises a Lua error, which rolls back the running
 * call, so a binding may make its change first and check afterwards. Every function requires a running call. */
#pragma once

#include <lua.h>

#include "core/world/player_usage.h"

/* Returns the stored bytes that are charged to the running script's zone. Call it before a change, and pass the result
 * to quota_check_zone_bytes afterwards. */
[[nodiscard]] int64_t quota_get_zone_bytes(lua_State *lua);

/* Raises if the running script's zone stores more than both `previous_bytes` and the zone.bytes setting. A zone that is
 * over its quota can therefore still shrink. Unrestricted scripts are exempt. */
void quota_check_zone_bytes(lua_State *lua, int64_t previous_bytes);

/* Raises if the running script's zone has more pending timers than the zone.timers setting. */
void quota_check_zone_timers(lua_State *lua);

/* Raises if `zone` cannot have one more object under the zone.objects setting. */
void quota_check_new_object(lua_State *lua, Zone zone);

/* Raises the error for an operation that would exceed the zone.objects setting. */
[[noreturn]] void quota_raise_zone_objects_error(lua_State *lua);

/* Raises if the chain's player uses more of `resource` in `zone` than both `previous_count` and their quota. Get
 * `previous_count` from player_quota_get_usage before the change. */
void quota_check_player_usage(lua_State *lua, Zone zone, PlayerResource resource, int64_t previous_count);

/* Charges the new `object` to the chain's player, and raises if that exceeds their quota. */
void quota_charge_new_object(lua_State *lua, Object *object);
