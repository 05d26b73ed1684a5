/* Player connections and preferences: the bindings for disconnection, preferences and the mute status. */
#include "game/api/players.h"

#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/vm_state.h"
#include "core/signal/verb.h"
#include "core/world/property.h"
#include "game/api/binding.h"
#include "game/session/game_state.h"
#include "game/session/preferences.h"
#include "game/session/restriction.h"
#include "game/session/session.h"

/* Returns whether `call` is a script of a typed `Personal` verb whose actor is `player`. */
static bool is_personal_verb_of_player(lua_State *lua, const Call *call, const Object *player) {
    const Game *game = game_get_from_lua(lua);
    const Verb *verb =
        call->signature == CALL_VERB
            ? verb_table_find_by_name(&game->catalog->verbs, world_get_name_string(game->world, call->property))
            : nullptr;
    return verb && verb->is_personal && verb->words && player == call->actor;
}

/* The undo handler of obj:disconnect: restores Session.is_quitting. */
static void revert_is_quitting(const UndoEntry *undo) { ((Session *)undo->subject)->is_quitting = undo->number; }

/** obj:disconnect()
 * Disconnects the player. Only a `Personal` verb, such as quit, may call it, and only on the player who typed that
 * verb. */
static int api_object_disconnect(lua_State *lua) {
    const Call *call = binding_begin_call(lua, COST_WRITE);
    Session *session = session_find_by_character(binding_check_live_object(lua, 1));
    if (!session || !is_personal_verb_of_player(lua, call, session->character))
        script_raise_error(lua, "only a Personal verb can disconnect, and only the player who typed it");
    undo_log_record(&vm_get_from_lua(lua)->world->undo,
                    (UndoEntry){.revert = revert_is_quitting, .subject = session, .number = session->is_quitting});
    session->is_quitting = true;
    return 0;
}

/** obj:preferences() -> table
 * Returns the player's preferences. Only built-in verbs may call it, or a `Personal` verb on its own actor. */
static int api_object_preferences(lua_State *lua) {
    const Call *call = binding_begin_call(lua, COST_WRITE);
    World *world = vm_get_from_lua(lua)->world;
    Object *player = binding_check_live_object(lua, 1);
    bool is_built_in_verb = call->script->is_trusted && call->signature == CALL_VERB;
    if (!(player->flags & OBJECT_PLAYER) || !(is_built_in_verb || is_personal_verb_of_player(lua, call, player)))
        script_raise_error(lua, "only a Personal verb can see preferences, and only those of the player who typed it");
    Name name = name_table_intern(world->names, SLICE(PREFERENCES_PROPERTY));
    if (!object_get_own_property(player, name))
        world_set_property(world, player, name, value_from_table(table_new()), ZONE_NONE);
    handle_push_value(lua, object_get_property(player, name));
    return 1;
}

/** obj:is_muted() -> boolean
 * Returns whether an admin has muted the player. The engine refuses a muted player's commands that have an `evoke`
 * role; any other verb that relays a player's text should check this. */
static int api_object_is_muted(lua_State *lua) {
    binding_begin_call(lua, COST_CALL);
    const Object *player = binding_check_live_object(lua, 1);
    lua_pushboolean(
        lua,
        player->flags & OBJECT_PLAYER &&
            restriction_find(game_get_from_lua(lua), RESTRICTION_MUTE, object_get_text(player, NAME_name)).expires_at);
    return 1;
}

const luaL_Reg PLAYER_METHODS[] = {{"is_muted", api_object_is_muted},
                                   {"disconnect", api_object_disconnect},
                                   {"preferences", api_object_preferences},
                                   {}};
