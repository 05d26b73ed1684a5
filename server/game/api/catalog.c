/* World declarations: the bindings that read the catalog's verbs, adverbs and start room. */
#include "game/api/catalog.h"

#include "core/script/budget.h"
#include "core/script/handle.h"
#include "game/api/binding.h"
#include "game/session/game_state.h"

/* Sets `field` of the table on top of the stack to `text`, or to nil if `text` is nullptr. */
static void set_text_field(lua_State *lua, const char *field, SharedString *text) {
    handle_push_value(lua, text ? value_from_shared_string(text) : NIL);
    lua_setfield(lua, -2, field);
}

/** ---@class VerbSummary
 * ---@field name string
 * ---@field words string[]
 * ---@field group string?
 * ---@field usage string?
 * ---@field help string? */

/* Returns the string `field` of the options table at index 1, or nullptr if the table is nil or lacks that field.
 * The field stays on the stack, which keeps the result valid. */
static const char *push_string_option(lua_State *lua, const char *field) {
    if (lua_isnil(lua, 1)) return nullptr;
    lua_getfield(lua, 1, field);
    return lua_tostring(lua, -1);
}

/* Pushes the VerbSummary table of `verb`. */
static void push_verb_summary(lua_State *lua, const Verb *verb) {
    budget_charge(lua, 4 * (uint64_t)COST_WRITE);
    lua_createtable(lua, 0, 5);
    set_text_field(lua, "name", verb->name);
    set_text_field(lua, "group", verb->group);
    set_text_field(lua, "usage", verb->usage);
    set_text_field(lua, "help", verb->help);
    lua_createtable(lua, (int)g_strv_length(verb->words), 0);
    for (lua_Integer i = 0; verb->words[i]; i++) {
        lua_pushstring(lua, verb->words[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_setfield(lua, -2, "words");
}

/** verbs(which: { word: string?, group: string?, except_group: string? }?) -> VerbSummary[]
 * Returns the verbs that can be typed anywhere. `which` limits the list to the verbs that have `word`, are in `group`,
 * or are not in `except_group`. */
static int api_verbs(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    lua_settop(lua, 1);
    const char *word = push_string_option(lua, "word");
    const char *group = push_string_option(lua, "group");
    const char *except_group = push_string_option(lua, "except_group");
    const VerbTable *verbs = &game_get_from_lua(lua)->catalog->verbs;
    budget_charge(lua, verbs->all.count);
    lua_newtable(lua);
    lua_Integer count = 0;
    array_each (entry, &verbs->all) {
        const Verb *verb = *entry;
        const char *verb_group = verb->group ? verb->group->bytes : "";
        if (!verb->words || verb->nearby_definition) continue;
        if (word && !g_strv_contains((const char *const *)verb->words, word)) continue;
        if (group && strcmp(group, verb_group) != 0) continue;
        if (except_group && strcmp(except_group, verb_group) == 0) continue;
        push_verb_summary(lua, verb);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

/** adverbs() -> table<string, true>
 * Returns the set of words that the parser accepts as adverbs. */
static int api_adverbs(lua_State *lua) {
    binding_begin_call(lua, COST_WRITE);
    GHashTable *adverbs = game_get_from_lua(lua)->catalog->verbs.adverbs;
    lua_newtable(lua);
    if (!adverbs) return 1;
    GHashTableIter iterator;
    gpointer word;
    for (g_hash_table_iter_init(&iterator, adverbs); g_hash_table_iter_next(&iterator, &word, nullptr);) {
        budget_charge(lua, COST_WRITE);
        lua_pushboolean(lua, true);
        lua_setfield(lua, -2, word);
    }
    return 1;
}

/** start_room() -> Object
 * Returns the room in which new players start. */
static int api_start_room(lua_State *lua) {
    binding_begin_call(lua, COST_READ);
    handle_push(lua, HANDLE_OBJECT, game_get_from_lua(lua)->catalog->start_room);
    return 1;
}

const luaL_Reg CATALOG_FUNCTIONS[] = {
    {"verbs", api_verbs}, {"adverbs", api_adverbs}, {"start_room", api_start_room}, {}};
