/* Stacks: the bindings that split and merge stacks of identical items. */
#include "game/api/stacks.h"

#include <stdckdint.h>

#include "core/catalog/instance.h"
#include "core/script/budget.h"
#include "core/script/handle.h"
#include "core/script/vm_state.h"
#include "core/text/object_names.h"
#include "core/world/engine_names.h"
#include "core/world/property.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/api/quota.h"
#include "game/runtime/object_move.h"
#include "game/session/game_state.h"

void stack_set_quantity(lua_State *lua, Object *stack, int64_t quantity) {
    world_set_property(vm_get_from_lua(lua)->world, stack, NAME_quantity, value_from_integer(quantity), stack->zone);
}

/** obj:split(count: integer) -> Object?
 * Reduces the stack to `count` items, and returns a new stack of the remainder in the same container. Returns nil if
 * there is no remainder. */
static int api_object_split(lua_State *lua) {
    binding_begin_call(lua, COST_CALL);
    World *world = vm_get_from_lua(lua)->world;
    Object *stack = authority_check_writable_object(lua, 1);
    lua_Integer count = luaL_checkinteger(lua, 2);
    lua_Integer quantity = object_get_quantity(stack);
    luaL_argcheck(lua, count >= 1, 2, "at least 1 is expected");
    if (count >= quantity || stack->flags & (OBJECT_TYPE_MASK | OBJECT_ZONE) || !stack->prototype) return 0;
    quota_check_new_object(lua, stack->zone);
    int64_t previous_bytes = quota_get_zone_bytes(lua);
    Object *remainder = instance_create(world, stack->prototype, stack->zone, stack->location);
    quota_charge_new_object(lua, remainder);
    for (uint32_t i = 0; i < stack->property_count; i++) {
        Property property = stack->properties[i];
        /* A copy of the queue would have no timer, and the remainder has its own creator. */
        if (property.name == ENGINE_queue || property.name == ENGINE_creator) continue;
        budget_charge(lua, COST_WRITE + value_get_size(property_get_value(&property)) / 8);
        world_set_property(world, remainder, property.name, value_copy(property_get_value(&property)),
                           property.quota_zone);
    }
    stack_set_quantity(lua, remainder, quantity - count);
    stack_set_quantity(lua, stack, count);
    quota_check_zone_bytes(lua, previous_bytes);
    handle_push_object(lua, remainder);
    return 1;
}

/* Returns whether `stack` has an own property, except `quantity`, its creator and its displacements, whose value on
 * `other` differs. Nil and false count as equal. */
static bool has_differing_own_property(const Object *stack, const Object *other) {
    for (uint32_t i = 0; i < stack->property_count; i++) {
        Name name = stack->properties[i].name;
        Value own_value = property_get_value(&stack->properties[i]);
        Value other_value = object_get_property(other, name);
        if (name != NAME_quantity && name != ENGINE_creator && name != ENGINE_displaced &&
            !value_equals(own_value, other_value) && (value_is_true(own_value) || value_is_true(other_value)))
            return true;
    }
    return false;
}

/* Returns whether `other` is an empty stack with the same prototype, zone and property values as `stack`. */
static bool can_merge(const Object *stack, const Object *other) {
    return other != stack && !(other->flags & (OBJECT_ROOM | OBJECT_PART)) && object_get_quantity(other) &&
           other->zone == stack->zone && !object_get_contents(other)->first && other->prototype == stack->prototype &&
           !has_differing_own_property(stack, other) && !has_differing_own_property(other, stack);
}

void stack_merge_siblings(lua_State *lua, Object *stack) {
    if (!object_get_quantity(stack)) return;
    for (Object *other = object_get_contents(stack->location)->first, *next; other; other = next) {
        next = other->next;
        budget_charge(lua, 2);
        int64_t total;
        if (!can_merge(stack, other) || ckd_add(&total, object_get_quantity(stack), object_get_quantity(other)))
            continue;
        stack_set_quantity(lua, stack, total);
        game_remove_object(game_get_from_lua(lua), other);
    }
}

/** obj:merge()
 * Merges into the stack every identical stack in the same container. */
static int api_object_merge(lua_State *lua) {
    binding_begin_call(lua, COST_CALL);
    stack_merge_siblings(lua, authority_check_writable_object(lua, 1));
    return 0;
}

const luaL_Reg STACK_METHODS[] = {{"split", api_object_split}, {"merge", api_object_merge}, {}};
