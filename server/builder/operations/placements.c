#include "builder/operations/placements.h"

#include "core/world/engine_names.h"
#include "core/world/property.h"
#include "game/api/binding.h"
#include "game/session/account.h"

typedef struct {
    Object *player;
    Name property;
    Timer *timer; /* the timer that runs `property`; nullptr if the placement is the property itself */
} Placement;

typedef Array(Placement) Placements;

static bool is_placed_by_zone(const World *world, const Property *property, Zone zone) {
    if (property->type == VALUE_SCRIPT) return property->as.script->zone == zone;
    return property->quota_zone == zone &&
           !slice_starts_with(world_get_name_string(world, property->name), SLICE(ENGINE_PREFIX));
}

/* Returns the ids of all characters, oldest first. The caller frees the array. */
static ObjectIds list_characters(const Game *game) {
    ObjectIds ids = {};
    GHashTableIter iterator;
    gpointer account;
    for (g_hash_table_iter_init(&iterator, game->accounts); g_hash_table_iter_next(&iterator, &account, nullptr);)
        array_push(&ids, account_get_character(game, account)->id);
    object_ids_sort(&ids);
    return ids;
}

/* The caller frees the result. */
static Placements collect_placements(Game *game, Zone zone, const Object *only_player) {
    Placements placements = {};
    g_auto(ObjectIds) ids = list_characters(game);
    array_each (id, &ids) {
        Object *player = world_get_object(game->world, *id);
        if (only_player && player != only_player) continue;
        for (uint32_t i = 0; i < player->property_count; i++)
            if (is_placed_by_zone(game->world, &player->properties[i], zone))
                array_push(&placements, (Placement){.player = player, .property = player->properties[i].name});
    }
    for (uint32_t i = 0; i < timer_queue_get_pending_count(game->timers, zone); i++) {
        Timer *timer = timer_queue_get_timer(game->timers, zone, i);
        Object *self = timer->kind == TIMER_SCRIPT ? world_get_object(game->world, timer->self) : nullptr;
        if (self && self->flags & OBJECT_PLAYER && (!only_player || self == only_player))
            array_push(&placements, (Placement){.player = self, .property = timer->property, .timer = timer});
    }
    return placements;
}

uint32_t placements_list(Game *game, Zone zone, const Object *player, Buffer *out) {
    Placements placements = collect_placements(game, zone, player);
    uint32_t count = placements.count;
    for (uint32_t i = 0; out && i < count; i++) {
        const Placement *placement = &placements.items[i];
        Slice name = world_get_name_string(game->world, placement->property);
        if (slice_starts_with(name, SLICE(ZONE_STATE_PREFIX))) name = SLICE("zone_state, such as quest progress");
        buffer_printf(out, "%s: %s%s\n", object_get_text(placement->player, NAME_name).data,
                      placement->timer ? "a timer of " : "", name.data);
    }
    array_free(&placements);
    return count;
}

uint32_t placements_remove(Game *game, Zone zone, const Object *player) {
    Placements placements = collect_placements(game, zone, player);
    uint32_t count = placements.count;
    array_each (placement, &placements) {
        if (placement->timer)
            timer_queue_remove(game->timers, placement->timer);
        else
            world_set_property(game->world, placement->player, placement->property, NIL, ZONE_NONE);
    }
    array_free(&placements);
    return count;
}
