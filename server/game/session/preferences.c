#include "game/session/preferences.h"

#include "core/world/table.h"

static Value get_preference(const Game *game, const Object *character, const char *key) {
    Name property = name_table_find(game->world->names, SLICE(PREFERENCES_PROPERTY));
    return character ? table_get_field(object_get_own_table(character, property), key) : NIL;
}

/* Returns the preference `key` as a number from 0 to UINT16_MAX, or -1 if it is not set. */
static int get_number_preference(const Game *game, const Session *session, const char *key) {
    Value value = get_preference(game, session->character, key);
    return value.type == VALUE_INTEGER || value.type == VALUE_BOOLEAN ? (int)CLAMP(value.as.integer, 0, UINT16_MAX)
                                                                      : -1;
}

/* `preference` is 0 (off), 1 (on) or a number of colours. */
static ColourDepth get_colour_depth(int preference, ColourDepth client_depth) {
    if (preference <= 1) return preference ? MAX(client_depth, COLOUR_16) : COLOUR_NONE;
    return preference <= 16 ? COLOUR_16 : preference <= 256 ? COLOUR_256 : COLOUR_TRUE;
}

void preferences_apply(Game *game, Session *session) {
    int width = get_number_preference(game, session, "width");
    int page_height = get_number_preference(game, session, "page");
    int colour = get_number_preference(game, session, "colour");
    int screen_reader = get_number_preference(game, session, "screenreader");
    session->has_ignored_players =
        table_get_count(value_as_table(get_preference(game, session->character, "ignoring")));
    session->terminal = session->client_terminal;
    if (screen_reader >= 0) session->terminal.uses_screen_reader = screen_reader;
    /* A screen reader pauses at each line ending and has its own paging, so wrapping and paging are off. */
    if (session->terminal.uses_screen_reader) session->terminal.width = session->terminal.height = 0;
    if (width >= 0) session->terminal.width = (uint16_t)width;
    if (page_height >= 0) session->terminal.height = (uint16_t)page_height;
    if (colour >= 0) session->terminal.colour_depth = get_colour_depth(colour, session->client_terminal.colour_depth);
}

bool preferences_is_ignoring(const Game *game, const Object *player, const Object *speaker) {
    return speaker && value_is_true(table_get(value_as_table(get_preference(game, player, "ignoring")),
                                              table_key_from_value(value_from_object(speaker))));
}
