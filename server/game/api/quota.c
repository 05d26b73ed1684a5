#include "game/api/quota.h"

#include "core/script/error.h"
#include "core/script/vm_state.h"
#include "core/world/property.h"
#include "game/api/authority.h"
#include "game/runtime/chain.h"
#include "game/runtime/player_quota.h"
#include "game/session/game_state.h"

int64_t quota_get_zone_bytes(lua_State *lua) {
    const Vm *vm = vm_get_from_lua(lua);
    return world_get_zone_usage(vm->world, authority_get_zone(vm->frame))->used_bytes;
}

/* `inline` is a hint for link-time optimisation: every property assignment calls this function. */
inline void quota_check_zone_bytes(lua_State *lua, int64_t previous_bytes) {
    const Vm *vm = vm_get_from_lua(lua);
    int64_t bytes = quota_get_zone_bytes(lua);
    if (G_UNLIKELY(bytes > previous_bytes && bytes > vm->settings->max_zone_bytes &&
                   !authority_is_unrestricted(vm->frame)))
        script_raise_error(lua, "zone exceeded zone.bytes (%I)", (lua_Integer)vm->settings->max_zone_bytes);
}

void quota_check_zone_timers(lua_State *lua) {
    const Game *game = game_get_from_lua(lua);
    if (timer_queue_get_pending_count(game->timers, authority_get_zone(game->vm->frame)) >
        game->settings.max_timers_per_zone)
        script_raise_error(lua, "zone exceeded zone.timers (%I)", (lua_Integer)game->settings.max_timers_per_zone);
}

void quota_check_new_object(lua_State *lua, Zone zone) {
    const Vm *vm = vm_get_from_lua(lua);
    if (world_get_zone_usage(vm->world, zone)->object_count >= vm->settings->max_objects_per_zone)
        quota_raise_zone_objects_error(lua);
}

void quota_raise_zone_objects_error(lua_State *lua) {
    script_raise_error(lua, "zone exceeded zone.objects (%I)",
                       (lua_Integer)vm_get_from_lua(lua)->settings->max_objects_per_zone);
}

void quota_check_player_usage(lua_State *lua, Zone zone, PlayerResource resource, int64_t previous_count) {
    Game *game = game_get_from_lua(lua);
    int64_t count = player_quota_get_usage(game, zone, resource);
    PlayerQuotaError error;
    if (count <= previous_count || player_quota_check_usage(game, zone, resource, count, &error)) return;
    /* A refusal in a timer does count as a failure, so that a timer that multiplies is suspended and dies out. */
    game->vm->frame->is_over_player_quota = chain_is_player_command(game);
    script_raise_error(lua, "%s", error.text);
}

void quota_charge_new_object(lua_State *lua, Object *object) {
    Game *game = game_get_from_lua(lua);
    int64_t previous_count = player_quota_get_usage(game, object->zone, PLAYER_RESOURCE_OBJECTS);
    world_set_creator(game->world, object, player_quota_get_creator(game, object->zone));
    quota_check_player_usage(lua, object->zone, PLAYER_RESOURCE_OBJECTS, previous_count);
}
