/* Parses the input as a command, and checks that the result is consistent with its status. Parsing does not change
 * the world, so one game serves every input. */
#include <assert.h>

#include "core/parser/command_parser.h"
#include "core/text/sanitize.h"
#include "core/world/dirty_tracking.h"
#include "engine/event_dispatch.h"
#include "fuzz.h"

void fuzz_one_input(Slice input) {
    static Game *game;
    static Session *session;
    if (!game) {
        game = fuzz_create_game();
        session = fuzz_create_player(game, "Ann");
        fuzz_create_player(game, "Bob");
        game_handle_line(game, session, SLICE("get axe, box and 3 coins"));
        fuzz_finish_turn(game);
    }
    g_auto(Buffer) sanitized = {};
    sanitize_input(&sanitized, input);
    fuzz_assert_displayable(buffer_get_slice(&sanitized));
    Slice line = slice_trim(buffer_get_slice(&sanitized));
    if (!line.length) return;
    g_auto(Parser) parser = {.world = game->world,
                             .verbs = &game->catalog->verbs,
                             .actor = session->character,
                             .it_referent = session->pronoun_object_id,
                             .previous_choices = &(ObjectIds){},
                             .person_referent = session->pronoun_person_id,
                             .them_referents = session->pronoun_group_ids};
    ParsedCommand command;
    ParseStatus status = parser_parse_command(&parser, line, &command);
    assert(status != PARSE_SUCCEEDED || command.verb);
    assert(status != PARSE_FAILED || parser.error.length);
    assert(status != PARSE_AMBIGUOUS || parser.choices.count > 1);
    assert(!world_has_changes(game->world));
    parsed_command_clear(&command);
}
