#include "game/gmcp/status_packages.h"

#include <assert.h>

#include "core/catalog/tuning.h"
#include "core/text/object_names.h"
#include "core/text/render.h"
#include "core/world/exits.h"
#include "core/world/table.h"
#include "core/world/visibility.h"
#include "game/session/account.h"
#include "protocol/json.h"

/* The limit on the entries in a list of contents. */
constexpr int MAX_LISTED_OBJECT_COUNT = 40;

void gmcp_write_char_name(Game *, const Session *session, Buffer *output) {
    Slice name = object_get_text(session->account, NAME_name);
    json_append(output, json_pack("{so so}", "name", json_from_text(name), "fullname", json_from_text(name)));
}

void gmcp_write_account(Game *, const Session *session, Buffer *output) {
    json_append(output, json_pack("{sI sb}", "id", (json_int_t)session->character->id, "builder",
                                  account_role_includes(account_get_role(session->account), ACCOUNT_ROLE_BUILDER)));
}

/* The character's `vitals` table maps each JSON key to a space-separated list of property names. The first of those
 * properties that is set gives the value. */
void gmcp_write_char_vitals(Game *game, const Session *session, Buffer *output) {
    const NameTable *names = game->world->names;
    const Table *fields =
        value_as_table(object_get_property(session->character, name_table_find(names, SLICE("vitals"))));
    json_t *vitals = json_object();
    for (uint32_t i = 0; i < table_get_count(fields); i++) {
        const TableEntry *field = &fields->entries.items[i];
        Value value = NIL;
        for (Slice remaining = value_as_slice(field->value); remaining.length && value.type == VALUE_NIL;) {
            Slice name = slice_pop_word(&remaining);
            /* A name that contains a colon is private to the engine. */
            if (!memchr(name.data, ':', name.length))
                value = object_get_property(session->character, name_table_find(names, name));
        }
        if (value.type != VALUE_NIL)
            json_object_set_new(vitals, value_as_slice(field->key).data, json_from_value(value, json_from_text));
    }
    json_append(output, vitals);
}

void gmcp_format_room_title(const Game *game, const Object *room, Buffer *title) {
    if (room_is_dark(room))
        buffer_append(title, value_as_slice(tuning_get_value(game->catalog, SLICE("Light"), SLICE("DarkTitle"))));
    else
        render_markup(title, object_get_text(room, NAME_title), &(RenderContext){.world = game->world, .self = room});
}

void gmcp_write_room_info(Game *game, const Session *session, Buffer *output) {
    const Object *room = object_get_room(session->character);
    assert(room);
    json_t *exits = json_object();
    uint32_t cursor = 0;
    for (const Object *exit = room_get_next_visible_exit(room, &cursor); exit;
         exit = room_get_next_visible_exit(room, &cursor)) {
        Slice direction_name = exit_get_direction(exit);
        const Direction *direction = direction_find(direction_name);
        const Object *destination = exit_get_destination(game->world, exit);
        if (destination)
            json_object_set_new(exits, direction ? direction->abbreviation : direction_name.data,
                                json_integer((json_int_t)destination->id));
    }
    g_auto(Buffer) title = {};
    gmcp_format_room_title(game, room, &title);
    Slice zone_name = object_get_text(world_get_zone_usage(game->world, room->zone)->zone_object, NAME_name);
    json_append(output,
                json_pack("{sI so so so}", "num", (json_int_t)room->id, "name",
                          json_from_text(buffer_get_slice(&title)), "area", json_from_text(zone_name), "exits", exits));
}

/* Returns a new JSON array of the visible contents of `container`. In each entry, `name` is the name as a list shows
 * it, and `noun` is what a player types to refer to the object. */
static json_t *make_contents_json(const Object *container) {
    json_t *entries = json_array();
    g_auto(Buffer) name = {};
    g_auto(Buffer) noun = {};
    int scanned_count = 0;
    contents_each (item, container) {
        if (json_array_size(entries) == MAX_LISTED_OBJECT_COUNT || scanned_count++ == MAX_SCANNED_OBJECT_COUNT) break;
        if (item->flags & OBJECT_PART || !object_is_listed(item)) continue;
        name.length = noun.length = 0;
        object_names_append_indefinite(&name, item);
        object_names_append_without_article(&noun, item);
        json_array_append_new(entries,
                              json_pack("{sI so so sb}", "id", (json_int_t)item->id, "name",
                                        json_from_text(buffer_get_slice(&name)), "noun",
                                        json_from_text(buffer_get_slice(&noun)), "being", item->flags & OBJECT_BEING));
    }
    return entries;
}

void gmcp_write_scene(Game *, const Session *session, Buffer *output) {
    const Object *room = object_get_room(session->character);
    assert(room);
    json_t *exits = json_array();
    uint32_t cursor = 0;
    for (const Object *exit = room_get_next_visible_exit(room, &cursor); exit;
         exit = room_get_next_visible_exit(room, &cursor))
        json_array_append_new(exits, json_pack("{so sb}", "direction", json_from_text(exit_get_direction(exit)),
                                               "closed", object_is_property_true(exit, NAME_closed)));
    json_append(output, json_pack("{so so}", "exits", exits, "things",
                                  room_is_dark(room) ? json_array() : make_contents_json(room)));
}

void gmcp_write_carried(Game *, const Session *session, Buffer *output) {
    json_append(output, make_contents_json(session->character));
}

/* Verbs that work only near an object are omitted, so that players discover them in the game. */
void gmcp_write_words(Game *game, const Session *, Buffer *output) {
    json_t *words = json_array();
    array_each (verb, &game->catalog->verbs.all)
        for (char **word = (*verb)->nearby_definition ? nullptr : (*verb)->words; word && *word; word++)
            json_array_append_new(words, json_from_text(slice_from_string(*word)));
    json_append(output, words);
}
