/* Finding, creating, moving and destroying objects: the bindings for lookup, containment and the object lifecycle. */
#include "game/api/objects.h"

#include "core/catalog/catalog.h"
#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/vm_state.h"
#include "core/text/object_names.h"
#include "core/text/words.h"
#include "core/world/property.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/api/quota.h"
#include "game/api/snapshots.h"
#include "game/api/stacks.h"
#include "game/runtime/object_lifecycle.h"
#include "game/runtime/object_move.h"
#include "game/runtime/player_quota.h"
#include "game/session/account.h"
#include "game/session/game_state.h"
#include "game/session/session.h"

/* Pushes a list of the objects directly in `container` that have all of `required_flags` and none of
 * `excluded_flags`. Returns 1. */
static int push_filtered_contents(lua_State *lua, const Object *container, unsigned required_flags,
                                  unsigned excluded_flags) {
    lua_newtable(lua);
    lua_Integer count = 0;
    contents_each (item, container) {
        budget_charge(lua, COST_READ);
        if ((item->flags & (required_flags | excluded_flags)) != required_flags) continue;
        handle_push_object(lua, item);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

/** obj:contents() -> Object[]
 * Returns the objects directly inside the object, in order of arrival, excluding its parts. */
static int api_object_contents(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    return push_filtered_contents(lua, binding_check_object_handle(lua, 1), 0, OBJECT_PART);
}

/** obj:parts() -> Object[]
 * Returns the object's exits, details and entities. */
static int api_object_parts(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    return push_filtered_contents(lua, binding_check_object_handle(lua, 1), OBJECT_PART, 0);
}

/** obj:exits() -> Object[]
 * Returns the room's exits, each of which has the properties `direction` and `to`. */
static int api_object_exits(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    return push_filtered_contents(lua, binding_check_object_handle(lua, 1), OBJECT_EXIT, 0);
}

/* Returns whether `object` or one of its prototypes matches the value at `index`: an object, or a kind, path or
 * name, which is compared case-insensitively. */
static bool is_instance_of(lua_State *lua, const Object *object, int index) {
    if (lua_type(lua, index) != LUA_TSTRING) {
        const Object *ancestor = binding_check_object_handle(lua, index);
        return ancestor && object_inherits_from(object, ancestor);
    }
    Slice name = handle_to_slice(lua, index);
    for (; object; object = object->prototype) {
        budget_charge(lua, COST_READ);
        Slice path = value_as_slice(property_get_value(object_get_own_property(object, NAME_path)));
        if (slice_starts_with(path, SLICE(KIND_PATH_PREFIX))) path = slice_skip(path, strlen(KIND_PATH_PREFIX));
        if (slice_equals_ignore_case(path, name) ||
            slice_equals_ignore_case(value_as_slice(property_get_value(object_get_own_property(object, NAME_name))),
                                     name))
            return name.length > 0;
    }
    return false;
}

/** obj:isa(what: Object|string) -> boolean
 * Returns whether the object is, or inherits from, `what`: an object, a kind, a path or a name. */
static int api_object_isa(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    lua_pushboolean(lua, is_instance_of(lua, binding_check_object_handle(lua, 1), 2));
    return 1;
}

/** obj:has(what: Object|string) -> Object?
 * Returns the first object at any depth inside the object for which `isa(what)` is true, or nil. */
static int api_object_has(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    const Object *container = binding_check_object_handle(lua, 1);
    luaL_checkany(lua, 2);
    const Object *item = container ? object_get_next_within(container, container) : nullptr;
    for (; item && !is_instance_of(lua, item, 2); item = object_get_next_within(item, container))
        budget_charge(lua, COST_READ);
    handle_push_object(lua, item);
    return 1;
}

/** obj:GetName() -> string
 * Returns the object's `name`. */
static int api_object_get_name(lua_State *lua) {
    binding_begin_call(lua, COST_READ);
    handle_push_value(lua, object_get_property(binding_check_object_handle(lua, 1), NAME_name));
    return 1;
}

/** obj:GetChild(name: string) -> Object?
 * Returns the part or content of the object that is called `name`. If there is none, returns the first for which
 * `isa(name)` is true, which finds the copy of that child in a clone. */
static int api_object_get_child(lua_State *lua) {
    binding_begin_call(lua, COST_READ);
    const Object *first = object_get_contents(binding_check_object_handle(lua, 1))->first;
    const Object *child = first;
    Slice name = binding_check_string(lua, 2);
    for (; child && !slice_equals_ignore_case(object_get_text(child, NAME_name), name); child = child->next)
        budget_charge(lua, COST_READ);
    for (const Object *other = first; other && !child; other = other->next)
        if (is_instance_of(lua, other, 2)) child = other;
    handle_push_object(lua, child);
    return 1;
}

/* Returns the object at index 1. Raises unless the running script has the authority to move or destroy it. */
static Object *check_movable_object(lua_State *lua) {
    Object *object = authority_check_writable_object(lua, 1);
    if (object->flags & (OBJECT_ROOM | OBJECT_PART) && !authority_is_owner(vm_get_from_lua(lua)->frame, object))
        authority_raise_fixture_error(lua, object);
    authority_check_fixture_access(lua, object);
    return object;
}

/** obj:move(destination: Object?)
 * Moves the object to `destination`, which fires triggers but raises no signal. A player can be moved to any room; an
 * offline player logs in there. Nil removes an object other than a player from the world. */
static int api_object_move(lua_State *lua) {
    binding_begin_call(lua, 2 * (uint64_t)COST_WRITE);
    Object *object = check_movable_object(lua);
    luaL_checkany(lua, 2);
    bool is_player = object->flags & OBJECT_PLAYER;
    Object *destination = lua_isnil(lua, 2) && !is_player ? nullptr : binding_check_live_object(lua, 2);
    if (destination) authority_check_container(lua, destination);
    if (destination && !(is_player && destination->flags & OBJECT_ROOM)) authority_check_writable_object(lua, 2);
    if (object->flags & (OBJECT_PART | OBJECT_ZONE) || object->id == VARIABLES_OBJECT_ID)
        binding_raise_object_error(lua, "%s cannot be moved", object);
    for (const Object *container = destination; container; container = container->location) {
        budget_charge(lua, 1);
        if (container == object) binding_raise_object_error(lua, "%s cannot be put inside itself", object);
    }
    if (is_player && !object_get_room(destination))
        binding_raise_object_error(lua, "%s is in no room, so a player cannot go there", destination);
    game_move_object(game_get_from_lua(lua), object, destination);
    binding_check_budget(lua);
    return 0;
}

/** obj:destroy()
 * Raises `stop` on the object and on everything that it contains, and then destroys them. A player and the start room
 * cannot be destroyed. */
static int api_object_destroy(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    const Object *argument = binding_check_object_handle(lua, 1);
    if (!object_exists(argument) && argument != vm_get_from_lua(lua)->frame->call->self) return 0;
    Object *object = check_movable_object(lua);
    for (const Object *item = object; item; item = object_get_next_within(item, object)) {
        budget_charge(lua, COST_CALL);
        if (item->flags & OBJECT_ROOM && !authority_is_owner(vm_get_from_lua(lua)->frame, item))
            authority_raise_fixture_error(lua, item);
    }
    const char *reason = lifecycle_validate_destroy(game_get_from_lua(lua), object);
    if (reason) binding_raise_object_error(lua, lua_pushfstring(lua, "%%s cannot be destroyed: %s", reason), object);
    lifecycle_destroy(game_get_from_lua(lua), object);
    binding_check_budget(lua);
    return 0;
}

/* Returns the quantity of `item` if it is a stack, and otherwise 1. */
static int64_t get_unit_count(const Object *item) { return MAX(object_get_quantity(item), 1); }

/** obj:spend(what: Object|string, count: integer?) -> boolean
 * Destroys `count` (by default 1) of the items at any depth inside the object for which `isa(what)` is true. If there
 * are fewer, destroys none and returns false. */
static int api_object_spend(lua_State *lua) {
    constexpr int CONTAINER_INDEX = 1;
    constexpr int FILTER_INDEX = 2;
    constexpr int COUNT_INDEX = 3;
    constexpr int MATCHES_INDEX = 4;
    binding_begin_call(lua, COST_WRITE);
    const Object *container = authority_check_writable_object(lua, CONTAINER_INDEX);
    luaL_checkany(lua, FILTER_INDEX);
    lua_Integer required_count = luaL_optinteger(lua, COUNT_INDEX, 1);
    lua_Integer missing_count = required_count;
    lua_Integer match_count = 0;
    luaL_argcheck(lua, required_count >= 0, COUNT_INDEX, "0 or more is expected");
    lua_settop(lua, COUNT_INDEX);
    lua_newtable(lua);
    for (const Object *item = object_get_next_within(container, container); item && missing_count > 0;
         item = object_get_next_within(item, container)) {
        if (!is_instance_of(lua, item, FILTER_INDEX) || item->flags & OBJECT_TYPE_MASK) continue;
        missing_count -= get_unit_count(item);
        handle_push_object(lua, item);
        lua_rawseti(lua, MATCHES_INDEX, ++match_count);
    }
    /* A negative `missing_count` is the surplus, which remains in the last stack. */
    for (lua_Integer i = 1; missing_count <= 0 && i <= match_count; i++) {
        bool is_partial = i == match_count && missing_count < 0;
        lua_pushcfunction(lua, api_object_destroy);
        lua_rawgeti(lua, MATCHES_INDEX, i);
        if (is_partial)
            stack_set_quantity(lua, authority_check_writable_object(lua, -1), -missing_count);
        else
            lua_call(lua, 1, 0);
    }
    return binding_return_boolean(lua, missing_count <= 0);
}

/** obj:zone_state() -> table
 * Returns a table on the object that only the running script's zone can access, for data such as quest progress. */
static int api_object_zone_state(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    Zone zone = authority_get_zone(vm_get_from_lua(lua)->frame);
    World *world = vm_get_from_lua(lua)->world;
    Object *object = object_get_state_holder(binding_check_live_object(lua, 1));
    if (object->flags & OBJECT_DEFINITION) authority_check_writable_object(lua, 1);
    Name name =
        name_table_intern(world->names, slice_from_string(lua_pushfstring(lua, ZONE_STATE_PREFIX "%d", (int)zone)));
    int64_t previous_bytes = quota_get_zone_bytes(lua);
    if (!object_get_own_property(object, name))
        world_set_property(world, object, name, value_from_table(table_new()), zone);
    quota_check_zone_bytes(lua, previous_bytes);
    handle_push_value(lua, object_get_property(object, name));
    return 1;
}

/* Returns how many objects may be created in `zone` within both zone.objects and the running script's remaining
 * steps. */
static int64_t get_max_new_object_count(Game *game, Zone zone) {
    return MIN(game->settings.max_objects_per_zone - world_get_zone_usage(game->world, zone)->object_count,
               game->vm->frame->remaining_steps / COST_CALL + 1);
}

/** obj:restock(taken: boolean?) -> integer
 * Recreates each content of the object's definition that has been destroyed or, if `taken` is true, moved elsewhere.
 * Returns the number of new objects. */
static int api_object_restock(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Game *game = game_get_from_lua(lua);
    Object *root = object_get_state_holder(authority_check_writable_object(lua, 1));
    if (!authority_is_owner(game->vm->frame, root))
        binding_raise_object_error(lua, "only the zone of %s can restock it", root);
    int64_t previous_player_count = player_quota_get_usage(game, root->zone, PLAYER_RESOURCE_OBJECTS);
    int64_t created_count =
        lifecycle_restock(game, root, lua_toboolean(lua, 2), get_max_new_object_count(game, root->zone));
    if (created_count < 0) quota_raise_zone_objects_error(lua);
    budget_charge(lua, (uint64_t)created_count * COST_CALL);
    quota_check_player_usage(lua, root->zone, PLAYER_RESOURCE_OBJECTS, previous_player_count);
    lua_pushinteger(lua, created_count);
    return 1;
}

/** obj:rooms() -> Object[]
 * Returns the rooms of the object's zone, oldest first. */
static int api_object_rooms(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION);
    Zone zone = binding_check_live_object(lua, 1)->zone;
    lua_newtable(lua);
    lua_Integer count = 0;
    if (zone == ZONE_NONE) return 1;
    World *world = vm_get_from_lua(lua)->world;
    for (const Object *object = world_get_next_object_in_zones(world, zone_mask_from_zone(zone), nullptr); object;
         object = world_get_next_object_in_zones(world, zone_mask_from_zone(zone), object)) {
        if (object->zone != zone || object->flags & (OBJECT_DEFINITION | OBJECT_DESTROYED)) continue;
        budget_charge(lua, 1);
        if (!(object->flags & OBJECT_ROOM)) continue;
        handle_push(lua, HANDLE_OBJECT, object->id);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

const luaL_Reg OBJECT_METHODS[] = {{"contents", api_object_contents},
                                   {"parts", api_object_parts},
                                   {"exits", api_object_exits},
                                   {"isa", api_object_isa},
                                   {"has", api_object_has},
                                   {"GetName", api_object_get_name},
                                   {"GetChild", api_object_get_child},
                                   {"move", api_object_move},
                                   {"destroy", api_object_destroy},
                                   {"spend", api_object_spend},
                                   {"zone_state", api_object_zone_state},
                                   {"restock", api_object_restock},
                                   {"snapshot", api_object_snapshot},
                                   {"rooms", api_object_rooms},
                                   {}};

/** find(name: string) -> Object?
 * Returns the oldest object called `name` in the running script's zone, or whose full path is `name`. */
static int api_find(lua_State *lua) {
    binding_begin_call(lua, 2 * (uint64_t)COST_WRITE);
    handle_push_object(lua, catalog_find_oldest_instance(game_get_from_lua(lua)->catalog,
                                                         authority_get_zone(vm_get_from_lua(lua)->frame),
                                                         binding_check_string(lua, 1)));
    return 1;
}

/** find_all(target: string) -> Object[]
 * Returns the objects that a wire with `target` would reach, oldest first. */
static int api_find_all(lua_State *lua) {
    binding_begin_call(lua, 2 * (uint64_t)COST_WRITE);
    Slice target_name = slice_trim(binding_check_string(lua, 1));
    budget_charge(lua, target_name.length);
    Buffer *target = binding_reset_scratch_buffer(lua);
    words_append_folded(target, target_name);
    const ScriptFrame *frame = vm_get_from_lua(lua)->frame;
    /* The search stops at one more object than the script's remaining steps can pay for. */
    TargetSearchOptions search = {.max_count = (uint32_t)CLAMP(frame->remaining_steps + 1, 1, UINT32_MAX)};
    ObjectIds targets = catalog_find_targets(game_get_from_lua(lua)->catalog, authority_get_zone(frame),
                                             buffer_get_slice(target), search);
    /* The calls below may raise, which would leak `targets`, so the ids are copied to the scratch buffer. */
    Buffer *ids = binding_reset_scratch_buffer(lua);
    buffer_append(ids, (Slice){(const char *)targets.items, targets.count * sizeof *targets.items});
    array_free(&targets);
    size_t target_count = ids->length / sizeof(ObjectId);
    budget_charge(lua, target_count);
    lua_newtable(lua);
    for (size_t i = 0; i < target_count; i++) {
        ObjectId id;
        memcpy(&id, ids->data + i * sizeof id, sizeof id);
        handle_push(lua, HANDLE_OBJECT, id);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* Returns the definition at index 1, which is given as an object, or as a name or path to resolve from `zone`.
 * Raises unless exactly one definition matches. */
static Object *check_definition(lua_State *lua, Zone zone) {
    if (handle_get(lua, 1).kind == HANDLE_OBJECT) {
        Object *argument = binding_check_live_object(lua, 1);
        if (!(argument->flags & OBJECT_DEFINITION))
            binding_raise_object_error(lua, "%s is not a definition: try its `prototype`", argument);
        return argument;
    }
    const Catalog *catalog = game_get_from_lua(lua)->catalog;
    Slice name = binding_check_string(lua, 1);
    Objects definitions = catalog_find_definitions(catalog, zone, name);
    if (definitions.count == 1) return definitions.items[0];
    if (definitions.count)
        script_raise_error(lua, "several definitions are called \"%s\": give the whole path, such as %s", name.data,
                           object_get_text(definitions.items[0], NAME_path).data);
    Buffer *hint = binding_reset_scratch_buffer(lua);
    budget_charge(lua, g_hash_table_size(catalog->by_path) / 8);
    catalog_suggest_name(catalog, zone, name, hint);
    script_raise_error(lua, "\"%s\" is not defined.%s", name.data, buffer_get_string(hint));
}

/** spawn(definition: Object|string, destination: Object?, count: integer?) -> Object
 * Creates and returns an object, with everything that `definition` contains. With `count`, the object is a stack of
 * that quantity, and the identical stacks in `destination` are merged into it. */
static int api_spawn(lua_State *lua) {
    binding_begin_call(lua, COST_ACTION / 2);
    Game *game = game_get_from_lua(lua);
    Object *definition = check_definition(lua, authority_get_zone(game->vm->frame));
    Object *destination = lua_isnoneornil(lua, 2) ? nullptr : authority_check_writable_object(lua, 2);
    lua_Integer count = luaL_optinteger(lua, 3, 0);
    luaL_argcheck(lua, lua_isnoneornil(lua, 3) || (count >= 1 && object_get_quantity(definition)), 3,
                  "a count is 1 or more, and needs a definition that has a Quantity");
    Zone zone = authority_check_spawn_zone(lua, definition, destination);
    int64_t previous_object_count = world_get_zone_usage(game->world, zone)->object_count;
    int64_t previous_player_count = player_quota_get_usage(game, zone, PLAYER_RESOURCE_OBJECTS);
    /* A built-in entity, such as a spawner or a train, serves all players and limits its own objects. */
    ObjectId creator = game->vm->frame->call->script->is_confined ? 0 : player_quota_get_creator(game, zone);
    Object *object =
        lifecycle_spawn(game, definition, zone, destination, get_max_new_object_count(game, zone), creator);
    int64_t created_count = MAX(world_get_zone_usage(game->world, zone)->object_count - previous_object_count, 0);
    budget_charge(lua, (uint64_t)created_count * COST_CALL);
    if (!object) quota_raise_zone_objects_error(lua);
    if (count && object_exists(object)) {
        stack_set_quantity(lua, object, count);
        stack_merge_siblings(lua, object);
    }
    quota_check_player_usage(lua, zone, PLAYER_RESOURCE_OBJECTS, previous_player_count);
    handle_push_object(lua, object);
    return 1;
}

/** find_player(name: string) -> Object?
 * Returns the character of the player called `name`, whether or not that player is online. */
static int api_find_player(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    const Object *account = account_find_by_name(game_get_from_lua(lua), binding_check_string(lua, 1));
    handle_push_object(lua, account ? account_get_character(game_get_from_lua(lua), account) : nullptr);
    return 1;
}

/** players() -> Object[]
 * Returns the characters of the online players, in the order in which they connected. */
static int api_players(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    lua_newtable(lua);
    lua_Integer count = 0;
    session_for_each (session, game_get_from_lua(lua)) {
        const Object *character = session->character;
        budget_charge(lua, 2);
        if (!character) continue;
        handle_push_object(lua, character);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

const luaL_Reg WORLD_FUNCTIONS[] = {{"find", api_find},
                                    {"find_all", api_find_all},
                                    {"spawn", api_spawn},
                                    {"expand", api_expand},
                                    {"find_player", api_find_player},
                                    {"players", api_players},
                                    {}};
