#include "game/runtime/player_quota.h"

#include <inttypes.h>
#include <stdio.h>

#include "game/runtime/chain.h"

ObjectId player_quota_get_creator(const Game *game, Zone zone) {
    const Object *player = chain_find_accountable_player(game->vm, zone);
    return player ? player->id : 0;
}

int64_t player_quota_get_usage(const Game *game, Zone zone, PlayerResource resource) {
    return player_usage_get_count(game->world, chain_get_player(game), zone, resource);
}

bool player_quota_check_usage(Game *game, Zone zone, PlayerResource resource, int64_t count, PlayerQuotaError *error) {
    const Settings *settings = &game->settings;
    bool is_objects = resource == PLAYER_RESOURCE_OBJECTS;
    int64_t player_limit = is_objects ? settings->max_objects_per_player : settings->max_timers_per_player;
    int64_t zone_limit = is_objects ? settings->max_objects_per_zone : settings->max_timers_per_zone;
    if (count <= MIN(player_limit, zone_limit - zone_limit / 2)) return true;
    const Object *player = chain_find_accountable_player(game->vm, zone);
    if (!player) return true;
    bool is_player_limit = count > player_limit;
    snprintf(error->text, sizeof error->text, "%s exceeded %s.%s (%" PRId64 ")",
             object_get_text(player, NAME_name).data, is_player_limit ? "player" : "half of zone",
             is_objects ? "objects" : "timers", is_player_limit ? player_limit : zone_limit);
    chain_set_refusal(game, is_objects ? "TooManyObjects" : "TooManyTimers");
    return false;
}
