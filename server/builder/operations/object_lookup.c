#include "builder/operations/object_lookup.h"

#include "core/catalog/catalog.h"
#include "core/catalog/overrides.h"
#include "core/parser/noun_list.h"
#include "core/text/object_names.h"
#include "core/text/words.h"
#include "core/world/exits.h"
#include "game/session/session.h"

Slice lookup_get_head_noun(Slice brief) {
    static const char *const NOUN_TERMINATORS[] = {"of", "with", "in", "on", "from", "that", "who", nullptr};
    Slice noun = brief;
    for (Slice word; (word = words_consume_word(&brief)).length && !words_is_one_of(word, NOUN_TERMINATORS);)
        noun = word;
    return noun;
}

static Object *find_object_by_id(BuilderRequest *request, Slice digits) {
    int64_t id = 0;
    Object *object = slice_parse_integer(digits, &id) && id >= VARIABLES_OBJECT_ID
                         ? world_get_object(request->game->world, (ObjectId)id)
                         : nullptr;
    if (object_exists(object) && !(object->flags & OBJECT_ACCOUNT) && !definition_is_removed(object)) return object;
    request_refuse(request, "No object has that number.");
    return nullptr;
}

/* Returns the object with the name or path `name`, or nullptr. A placed object is preferred to a spawned object, and
 * a definition is the last resort. */
static Object *find_object_by_name(const BuilderRequest *request, Slice name) {
    const Catalog *catalog = request->game->catalog;
    Objects definitions = catalog_find_definitions(catalog, request_get_current_zone(request), name);
    Object *found = nullptr;
    array_each (definition, &definitions)
        if (!found) found = definition_get_placed_instance(catalog->world, *definition);
    if (!found && !memchr(name.data, '/', name.length))
        found = catalog_find_oldest_instance(catalog, request_get_current_zone(request), name);
    array_each (definition, &definitions)
        if (!found && !definition_is_removed(*definition)) found = *definition;
    return found;
}

/* Chooses between an object in view that matches `object_phrase` and the object that has it as its name. The name
 * normally wins ("vault" is the vault, not the vault door), but a crate in view wins over an object named "crate" in
 * another room. */
static bool is_nearby_match_preferred(Object *nearby_match, Object *name_match, Slice object_phrase) {
    if (name_match->flags & (OBJECT_DEFINITION | OBJECT_EXIT) ||
        slice_equals_ignore_case(object_get_text(nearby_match, NAME_name), object_phrase))
        return true;
    return !(name_match->flags & OBJECT_ROOM) && object_get_room(name_match) != object_get_room(nearby_match) &&
           slice_equals_ignore_case(lookup_get_head_noun(object_names_get_brief(nearby_match)), object_phrase);
}

Object *lookup_find_object(BuilderRequest *request, Slice object_phrase) {
    Game *game = request->game;
    if (slice_starts_with(object_phrase, SLICE("#"))) return find_object_by_id(request, slice_skip(object_phrase, 1));
    Object *name_match = find_object_by_name(request, object_phrase);
    Object *character = request_get_character(request);
    g_auto(Buffer) lowercase_phrase = {};
    words_append_folded(&lowercase_phrase, object_phrase);
    const Session *session = session_find_by_character(character);
    g_auto(Parser) parser = {.world = game->world,
                             .verbs = &game->catalog->verbs,
                             .actor = character,
                             .it_referent = session ? session->pronoun_object_id : 0,
                             .previous_choices = &(ObjectIds){}};
    Objects matches = {};
    ParseStatus status = noun_list_resolve(&parser, buffer_get_slice(&lowercase_phrase), &(Role){}, nullptr, &matches);
    Object *nearby_match = status == PARSE_SUCCEEDED ? matches.items[0] : nullptr;
    array_free(&matches);
    if (!nearby_match && character->location)
        nearby_match =
            room_find_exit(request->game->world, object_get_room(character), buffer_get_slice(&lowercase_phrase));
    if (nearby_match && (!name_match || is_nearby_match_preferred(nearby_match, name_match, object_phrase)))
        return nearby_match;
    if (name_match && !direction_find(buffer_get_slice(&lowercase_phrase))) return name_match;
    request_refuse(request,
                   status == PARSE_AMBIGUOUS ? "That could be:" : "Nothing nearby or in this zone has that name.");
    array_each (choice, &parser.choices)
        buffer_printf(&request->message, "\n  %s", request_format_label(request, *choice));
    if (status != PARSE_AMBIGUOUS && !name_match)
        catalog_suggest_name(game->catalog, request_get_current_zone(request), object_phrase, &request->message);
    return nullptr;
}

Object *lookup_find_editable_object(BuilderRequest *request, Slice object_phrase) {
    Object *object = lookup_find_object(request, object_phrase);
    return object && request_check_editable(request, object) ? object_get_state_holder(object) : nullptr;
}
