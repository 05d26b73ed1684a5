#include "engine/line_route.h"

#include <assert.h>

#include "core/input/alias_expansion.h"
#include "game/controller/transition_selection.h"
#include "game/session/builder_state.h"
#include "game/session/credential_filter.h"
#include "game/session/key_state.h"

static bool has_input_state(Object *character) {
    return object_get_own_property(character, ENGINE_input) || states_has_candidate_machines(character);
}

LineRoute classify_input_line(const Session *session, Slice line, LineRoute first_route) {
    if (first_route <= ROUTE_LOGIN && !session_is_playing(session)) return ROUTE_LOGIN;
    assert(session->character);
    if (first_route <= ROUTE_DUPLICATE_LOGIN && credential_filter_is_own_login(session, line))
        return ROUTE_DUPLICATE_LOGIN;
    if (first_route <= ROUTE_EDITOR && builder_state_is_editor_open(session)) return ROUTE_EDITOR;
    if (first_route <= ROUTE_REPEAT && is_repeat_line(line)) return ROUTE_REPEAT;
    if (first_route <= ROUTE_ALIAS && session->key_state && alias_starts_line(key_state_get_aliases(session), line))
        return ROUTE_ALIAS;
    if (first_route <= ROUTE_PROMPT && session->prompt) return ROUTE_PROMPT;
    if (first_route <= ROUTE_STATES && has_input_state(session->character)) return ROUTE_STATES;
    if (!line.length) return ROUTE_EMPTY;
    if (speedwalk_count_steps(line)) return ROUTE_SPEEDWALK;
    return *line.data == '@' ? ROUTE_BUILDER : ROUTE_PARSER;
}
