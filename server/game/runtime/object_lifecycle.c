#include "game/runtime/object_lifecycle.h"

#include <assert.h>

#include "core/catalog/instance.h"
#include "core/catalog/required_definitions.h"
#include "core/script/budget.h"
#include "core/script/vm_state.h"
#include "core/signal/hook_name.h"
#include "core/world/property.h"
#include "game/runtime/action.h"
#include "game/runtime/chain.h"
#include "game/runtime/command_invocation.h"
#include "game/runtime/object_move.h"
#include "game/runtime/player_quota.h"

/* Takes an id, not a pointer, because an object that one chain destroys is freed before the next chain. */
static void raise_start(Game *game, ObjectId id) {
    Object *object = world_get_object(game->world, id);
    if (!object_exists(object)) return;
    bool has_begun_chain = chain_begin_if_idle(game);
    action_raise_signal(game, object, REQUIRED_SIGNAL_START);
    if (has_begun_chain) chain_finish(game);
}

void lifecycle_start_objects(Game *game, const Objects *created) {
    g_auto(ObjectIds) preorder_ids = {};
    g_auto(ObjectIds) postorder_ids = {};
    g_autoptr(GHashTable) created_set = g_hash_table_new(nullptr, nullptr);
    array_each (object, created) g_hash_table_add(created_set, *object);
    /* The contents of a new object are also new, so a walk from each outermost one visits every new object once. */
    array_each (root, created) {
        if (g_hash_table_contains(created_set, (*root)->location)) continue;
        for (Object *object = *root, *next; object; object = next) {
            next = object_get_next_within(object, *root);
            if (g_hash_table_contains(created_set, object)) array_push(&preorder_ids, object->id);
            for (Object *finished = object; finished != (next ? next->location : (*root)->location);
                 finished = finished->location)
                if (g_hash_table_contains(created_set, finished)) array_push(&postorder_ids, finished->id);
        }
    }
    array_each (id, &postorder_ids) raise_start(game, *id);
    invoke_command_on_each(game, &preorder_ids,
                           &(CommandInvocation){.command = game_find_name(game, COMMAND_PREFIX "on"),
                                                .call_context = vm_get_child_context(game->vm)});
}

static void set_creators(World *world, const Objects *created, ObjectId creator) {
    array_each (object, created) world_set_creator(world, *object, creator);
}

int64_t lifecycle_restock(Game *game, Object *container, bool includes_moved, int64_t max_count) {
    Objects created = {};
    assert(game->vm->frame);
    size_t work_count = 0;
    bool is_within_limit = instance_restock(game->world, container, includes_moved, &created,
                                            (uint32_t)CLAMP(max_count, 0, UINT32_MAX), &work_count);
    budget_deduct_steps(game->vm->frame->budget, (int64_t)(work_count * COST_READ));
    int64_t count = is_within_limit ? (int64_t)created.count : -1;
    /* Replacing only what was destroyed cannot grow the world, so no player is charged for it. */
    if (includes_moved) set_creators(game->world, &created, player_quota_get_creator(game, container->zone));
    if (is_within_limit) lifecycle_start_objects(game, &created);
    array_free(&created);
    return count;
}

Object *lifecycle_spawn(Game *game, Object *definition, Zone zone, Object *location, int64_t max_count,
                        ObjectId creator) {
    Objects created = {};
    Object *object = max_count > 0 ? instance_create(game->world, definition, zone, location) : nullptr;
    if (object) array_push(&created, object);
    if (object &&
        instance_create_children(game->world, object, definition, &created, (uint32_t)MIN(max_count, UINT32_MAX))) {
        instance_update_far_side(game->world, object);
        set_creators(game->world, &created, creator);
        lifecycle_start_objects(game, &created);
    } else {
        object = nullptr;
    }
    array_free(&created);
    return object;
}

const char *lifecycle_validate_destroy(const Game *game, Object *object) {
    if (object->flags & (OBJECT_DEFINITION | OBJECT_ZONE) || object->id == VARIABLES_OBJECT_ID)
        return "it is part of the world's make-up";
    for (const Object *item = object; item; item = object_get_next_within(item, object)) {
        if (item->flags & OBJECT_PLAYER) return item == object ? "it is a player" : "there is a player in it";
        if (item->id == game->catalog->start_room) return "it is the room where players start";
    }
    return nullptr;
}

/* Returns `root` and all that it contains, each container before its contents. The caller frees the array. */
static Objects list_tree(Object *root) {
    Objects tree = {};
    for (Object *item = root; item; item = object_get_next_within(item, root)) array_push(&tree, item);
    return tree;
}

/* Returns whether `item`, which is inside `root`, is a player or is carried by one. */
static bool is_player_or_carried(const Object *item, const Object *root) {
    while (item && item != root && !(item->flags & OBJECT_PLAYER)) item = item->location;
    return item && item != root;
}

static void notify_spawner(Game *game, const Object *destroyed) {
    Object *spawner = world_get_referenced_object(game->world, destroyed, game_find_name(game, "spawner"));
    if (spawner && spawner->flags & OBJECT_ENTITY && spawner->zone == destroyed->zone)
        invoke_command(game, spawner,
                       &(CommandInvocation){.command = game_find_name(game, COMMAND_PREFIX "lost"),
                                            .call_context = vm_get_child_context(game->vm)});
}

size_t lifecycle_destroy(Game *game, Object *object) {
    /* A `stop` script that destroys its own object must not raise `stop` again. */
    array_each (stopping, &game->stopping_objects)
        if (*stopping == object) return 0;
    array_push(&game->stopping_objects, object);
    Objects tree = list_tree(object);
    array_each (item, &tree)
        if (object_exists(*item)) action_raise_signal(game, *item, REQUIRED_SIGNAL_STOP);
    game->stopping_objects.count--;
    array_free(&tree);
    /* The `stop` scripts may have moved objects in or out. */
    tree = list_tree(object);
    size_t count = tree.count;
    for (size_t index = count; index--;)
        if (!is_player_or_carried(tree.items[index], object)) game_remove_object(game, tree.items[index]);
    array_each (item, &tree)
        if (!object_exists(*item)) notify_spawner(game, *item);
    array_free(&tree);
    return count;
}
