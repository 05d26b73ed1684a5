/* Text output and processing: the bindings for text output, GMCP, markup and English. */
#include "game/api/text.h"

#include "core/script/budget.h"
#include "core/script/error.h"
#include "core/script/handle.h"
#include "core/script/value_converter.h"
#include "core/script/vm_state.h"
#include "core/text/english.h"
#include "core/text/markup.h"
#include "core/text/render.h"
#include "core/text/words.h"
#include "core/world/visibility.h"
#include "game/api/arguments.h"
#include "game/api/authority.h"
#include "game/api/binding.h"
#include "game/gmcp/subscription.h"
#include "game/session/game_state.h"
#include "game/session/output.h"
#include "game/session/preferences.h"
#include "game/session/session.h"
#include "protocol/json.h"

/* Returns the context for rendering markup. Its roles come from the table at `index`, or from the running call if
 * that argument is nil or absent. */
static RenderContext make_render_context(lua_State *lua, int index) {
    const Call *call = vm_get_from_lua(lua)->frame->call;
    RenderContext context = {
        .world = vm_get_from_lua(lua)->world, .roles = call->args, .actor = call->actor, .self = call->self};
    if (lua_isnoneornil(lua, index)) return context;
    context.roles = arguments_check_named_args(lua, index, false);
    const Object *actor = args_get_object(context.roles, context.world, NAME_actor);
    const Object *self = args_get_object(context.roles, context.world, NAME_self);
    if (actor) context.actor = actor;
    if (self) context.self = self;
    context.speaker = args_get_object(context.roles, context.world, NAME_speaker);
    return context;
}

/** obj:tell(text: string, roles: Args?)
 * Shows `text` to a player; an offline player receives it at their next login. Markup takes its roles from `roles`, or
 * else from the running action. */
static int api_object_tell(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    Object *being = binding_check_object_handle(lua, 1);
    Slice text = binding_check_string(lua, 2);
    RenderContext context = make_render_context(lua, 3);
    if (being) budget_charge(lua, output_render_to_being(game_get_from_lua(lua), being, text, context));
    return 0;
}

static bool is_zone_or_world(const Object *target) {
    return target->flags & OBJECT_ZONE || target->id == VARIABLES_OBJECT_ID;
}

/* Returns the room that `target` is or is in, or `target` itself if it is a zone, is `world` or is in no room. */
static Object *get_audience_scope(Object *target) {
    return is_zone_or_world(target) || !object_get_room(target) ? target : object_get_room(target);
}

/* Appends to `audience` each online player in `target`, which is a room, a zone or `world`, except those for whom
 * `excluding_property` is true. */
static void collect_audience(const Game *game, const Object *target, Name excluding_property, Objects *audience) {
    session_for_each (session, game) {
        Object *character = session->character;
        const Object *room = object_get_room(character);
        bool is_in_range = target->id == VARIABLES_OBJECT_ID ||
                           (room && (target->flags & OBJECT_ZONE ? room->zone == target->zone : room == target));
        if (character && is_in_range && !object_is_property_true(character, excluding_property))
            array_push(audience, character);
    }
}

/** obj:emit(text: string, roles: Args?, unless: string?)
 * Shows `text` to every player in the object's room, or in the object itself if it is a room, a zone or `world`.
 * Excludes the players who have the property `unless`, and those who ignore `roles.speaker`. */
static int api_object_emit(lua_State *lua) {
    const Call *call = binding_begin_call(lua, COST_WRITE);
    Game *game = game_get_from_lua(lua);
    Object *target = binding_check_live_object(lua, 1);
    /* `self:emit` and `actor:emit` reach these rooms too. */
    bool is_nearby_room = target == object_get_room(call->self) || target == object_get_room(call->actor);
    if (!is_nearby_room || target->flags & OBJECT_DEFINITION) authority_check_writable_object(lua, 1);
    Slice text = binding_check_string(lua, 2);
    Name excluding_property =
        lua_isnoneornil(lua, 4) ? NAME_NONE : name_table_find(game->world->names, binding_check_string(lua, 4));
    RenderContext context = make_render_context(lua, 3);
    bool is_wide_target = is_zone_or_world(target);
    if (!is_wide_target) target = object_get_room(target);
    if (!target || (!is_wide_target && !excluding_property)) {
        budget_charge(lua, output_render_to_room(game, target, text, context, nullptr));
        return 0;
    }
    Objects audience = {};
    collect_audience(game, target, excluding_property, &audience);
    size_t work_steps = output_render_to_players(game, &audience, text, context, nullptr);
    array_free(&audience);
    budget_charge(lua, work_steps + game->sessions.count);
    return 0;
}

/** obj:is_dark() -> boolean
 * Returns whether the object's room, or the object itself if it is a room, is `dark` with no `lit` object in view. */
static int api_object_is_dark(lua_State *lua) {
    binding_begin_call(lua, COST_READ);
    const Object *room = object_get_room(binding_check_object_handle(lua, 1));
    for (const Object *item = object_is_property_true(room, NAME_dark) ? room : nullptr; item;
         item = object_get_next_within(item, room))
        budget_charge(lua, 2);
    lua_pushboolean(lua, room_is_dark(room));
    return 1;
}

/** obj:render(text: string, roles: Args?) -> string
 * Returns `text` with its markup rendered for the object, as `tell` would show it. */
static int api_object_render(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    const Object *viewer = binding_check_object_handle(lua, 1);
    Slice text = binding_check_string(lua, 2);
    RenderContext context = make_render_context(lua, 3);
    context.viewer = viewer;
    Buffer *output = binding_reset_scratch_buffer(lua);
    size_t work_steps = render_markup(output, text, &context);
    budget_charge(lua, work_steps + output->length / 4);
    binding_push_slice(lua, buffer_get_slice(output));
    return 1;
}

/** obj:send_gmcp(package: string, data: any, speaker: Object?, unless: string?)
 * Sends a GMCP message to a player, or to every player whom `emit` would reach, if their client subscribes to
 * `package`. Excludes the players who ignore `speaker`, and those who have the property `unless`. */
static int api_object_send_gmcp(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    Game *game = game_get_from_lua(lua);
    Object *target = binding_check_live_object(lua, 1);
    if (!(target->flags & OBJECT_BEING)) authority_check_writable_object(lua, 1);
    Slice package = binding_check_string(lua, 2);
    if (!gmcp_is_valid_package_name(package) || !g_ascii_strncasecmp(package.data, "Belfry.", strlen("Belfry.")))
        script_raise_error(lua,
                           "a package has a name such as \"Char.Status\", and those under \"Belfry\" are the server's");
    const Object *speaker = lua_isnoneornil(lua, 4) ? nullptr : binding_check_object_handle(lua, 4);
    Name excluding_property =
        lua_isnoneornil(lua, 5) ? NAME_NONE : name_table_find(game->world->names, binding_check_string(lua, 5));
    /* `data` is converted even if there is no recipient, so that an invalid value always raises an error. */
    Value data = lua_isnoneornil(lua, 3) ? NIL : value_from_lua(lua, 3);
    size_t work_steps = value_get_size(data) / 4;
    Objects audience = {};
    if (target->flags & OBJECT_BEING)
        array_push(&audience, target);
    else if (game->subscriber_count)
        collect_audience(game, get_audience_scope(target), excluding_property, &audience);
    Buffer *message = binding_reset_scratch_buffer(lua);
    array_each (recipient, &audience) {
        Session *session = session_find_by_character(*recipient);
        if (!session || !gmcp_is_subscribed(session, package) || preferences_is_ignoring(game, *recipient, speaker))
            continue;
        /* The message is built once, for the first recipient. */
        g_auto(Buffer) json = {};
        if (!message->length && data.type != VALUE_NIL) json_append(&json, json_from_value(data, json_from_text));
        if (!message->length) gmcp_format_message(message, package, buffer_get_slice(&json));
        output_write_raw(game, session, buffer_get_slice(message));
        work_steps += COST_READ + message->length / BYTES_PER_STEP;
    }
    work_steps += audience.count;
    array_free(&audience);
    value_release(data);
    budget_charge(lua, work_steps);
    return 0;
}

/** obj:client() -> { width: integer, height: integer, colours: integer, screen_reader: boolean }?
 * Returns the properties of a player's display, as adjusted by their preferences. A size of 0 means unknown. Returns
 * nil if the player is offline. */
static int api_object_client(lua_State *lua) {
    static const int COLOUR_COUNTS[] = {[COLOUR_16] = 16, [COLOUR_256] = 256, [COLOUR_TRUE] = 1 << 24};
    binding_begin_call(lua, COST_WRITE);
    const Session *session = session_find_by_character(binding_check_object_handle(lua, 1));
    if (!session) return 0;
    lua_createtable(lua, 0, 4);
    lua_pushinteger(lua, session->terminal.width);
    lua_setfield(lua, -2, "width");
    lua_pushinteger(lua, session->terminal.height);
    lua_setfield(lua, -2, "height");
    lua_pushinteger(lua, COLOUR_COUNTS[session->terminal.colour_depth]);
    lua_setfield(lua, -2, "colours");
    lua_pushboolean(lua, session->terminal.uses_screen_reader);
    lua_setfield(lua, -2, "screen_reader");
    return 1;
}

const luaL_Reg TEXT_METHODS[] = {{"tell", api_object_tell},
                                 {"emit", api_object_emit},
                                 {"render", api_object_render},
                                 {"is_dark", api_object_is_dark},
                                 {"send_gmcp", api_object_send_gmcp},
                                 {"client", api_object_client},
                                 {}};

/** markup(text: string) -> string
 * Compiles the markup in `text`. This is the only way to turn a script's string into markup. */
static int api_markup(lua_State *lua) {
    Slice source = binding_check_string(lua, 1);
    budget_charge(lua, COST_WRITE + source.length);
    Buffer error = {};
    Buffer *output = binding_reset_scratch_buffer(lua);
    bool is_compiled = markup_compile(source, output, &error);
    if (!is_compiled) buffer_append(binding_reset_scratch_buffer(lua), buffer_get_slice(&error));
    buffer_free(&error);
    if (!is_compiled) script_raise_error(lua, "%s", buffer_get_string(output));
    binding_push_slice(lua, buffer_get_slice(output));
    return 1;
}

/** mentions(text: string?, ...: string) -> string?
 * Returns the first of the phrases that occurs in `text` as whole words, case-insensitively: "Othello" does not
 * mention "hello". */
static int api_mentions(lua_State *lua) {
    if (lua_isnil(lua, 1)) return 0;
    Slice text = binding_check_string(lua, 1);
    luaL_checkany(lua, 2);
    budget_charge(lua, COST_WRITE + 4 * text.length);
    Buffer *folded = binding_reset_scratch_buffer(lua);
    words_append_folded(folded, text);
    size_t text_length = folded->length;
    for (int i = 2; i <= lua_gettop(lua); i++) {
        Slice phrase = binding_check_string(lua, i);
        budget_charge(lua, 4 * phrase.length + (1 + phrase.length / 16) * text_length);
        folded->length = text_length;
        words_append_folded(folded, phrase);
        Slice folded_text = {buffer_get_slice(folded).data, text_length};
        Slice folded_phrase = slice_skip(buffer_get_slice(folded), text_length);
        if (!words_contains_phrase(folded_text, folded_phrase)) continue;
        lua_pushvalue(lua, i);
        return 1;
    }
    return 0;
}

/** indefinite(phrase: string) -> string
 * Returns `phrase` with its indefinite article: "an apple", "a unicorn". */
static int api_indefinite(lua_State *lua) {
    lua_pushfstring(lua, "%s ", english_get_indefinite_article(binding_check_string(lua, 1)));
    lua_pushvalue(lua, 1);
    lua_concat(lua, 2);
    return 1;
}

/** plural(phrase: string) -> string
 * Returns the plural of `phrase`: "loaves of bread" for "loaf of bread". */
static int api_plural(lua_State *lua) {
    Slice phrase = binding_check_string(lua, 1);
    budget_charge(lua, COST_WRITE + phrase.length);
    Buffer *output = binding_reset_scratch_buffer(lua);
    english_append_plural(output, english_strip_article(phrase));
    binding_push_slice(lua, buffer_get_slice(output));
    return 1;
}

/** listing(items: string[]) -> string
 * Joins `items` into an English list: "red, green and blue". */
static int api_listing(lua_State *lua) {
    luaL_argexpected(lua, handle_is_table(lua, 1), 1, "table");
    size_t count = (size_t)luaL_len(lua, 1);
    luaL_Buffer output;
    luaL_buffinit(lua, &output);
    for (size_t i = 0; i < count; i++) {
        luaL_addstring(&output, english_get_list_separator(i, count));
        lua_geti(lua, 1, (lua_Integer)i + 1);
        if (!lua_isstring(lua, -1))
            script_raise_error(lua, "listing takes a list of strings, and not a %s", handle_get_type_name(lua, -1));
        budget_charge(lua, COST_WRITE + handle_to_slice(lua, -1).length / BYTES_PER_STEP);
        luaL_addvalue(&output);
    }
    luaL_pushresult(&output);
    return 1;
}

const luaL_Reg TEXT_FUNCTIONS[] = {{"markup", api_markup}, {"mentions", api_mentions}, {"indefinite", api_indefinite},
                                   {"plural", api_plural}, {"listing", api_listing},   {}};
