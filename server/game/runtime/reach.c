#include "game/runtime/reach.h"

#include "core/script/budget.h"
#include "core/signal/verb.h"
#include "core/space/collision_world.h"
#include "core/space/pathfinding.h"

Object *reach_approach_roles(Game *game, const Action *action) {
    g_auto(CollisionWorld) collision_world = {};
    Object *actor = action->actor, *unreachable = nullptr;
    if (!(actor->flags & OBJECT_BEING) || actor->location != action->room) return nullptr;
    array_each (role, &action->verb->roles) {
        Object *object =
            role_is_derived(role) || role->is_far ? nullptr : args_get_object(&action->args, game->world, role->name);
        /* An exit with no position, such as a stair down, can be used from anywhere in the room. */
        if (!object || unreachable || object_is_within(object, actor) || object == action->room ||
            (object->flags & OBJECT_EXIT && !object_is_property_true(object, NAME_position)))
            continue;
        if (!collision_world.room && !collision_world_load(&collision_world, game->world, action->room)) break;
        const Body *target = collision_world_find_body(&collision_world, object);
        if (target &&
            !walk_into_reach(&collision_world, collision_world_find_body(&collision_world, actor), target, (Point){}))
            unreachable = object;
    }
    vm_charge_chain_budget(game->vm, action->context, (int64_t)collision_world.work_count / 4);
    return unreachable;
}
