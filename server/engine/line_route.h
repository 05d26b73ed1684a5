/* Decides which handler receives a session's line. Both line_dispatch.c, which runs the handler, and redaction.c, which
 * must know beforehand whether the line is a password, call it, so they cannot disagree. */
#pragma once

#include "game/session/session.h"

/* The handlers of a line, in order of precedence. */
typedef enum : uint8_t {
    ROUTE_LOGIN,           /* the login screen, or a password prompt during play */
    ROUTE_DUPLICATE_LOGIN, /* "connect NAME PASSWORD" from the player who is logged in as NAME */
    ROUTE_EDITOR,          /* the line editor or paste mode */
    ROUTE_REPEAT,          /* "again" or "!" */
    ROUTE_ALIAS,           /* the first word is one of the player's aliases */
    ROUTE_PROMPT,          /* an open prompt, which may decline the line */
    ROUTE_STATES,          /* the character's state machines and typed inputs, which may decline the line */
    ROUTE_EMPTY,           /* an empty line, which is ignored */
    ROUTE_SPEEDWALK,       /* a sequence of moves, such as "3n2e" */
    ROUTE_BUILDER,         /* an @ command */
    ROUTE_PARSER,          /* an ordinary command */
} LineRoute;

/* Returns the first route, from `first_route` on, that applies to the sanitised and trimmed `line`. Changes nothing. */
LineRoute classify_input_line(const Session *session, Slice line, LineRoute first_route);

static inline bool is_repeat_line(Slice line) {
    return slice_equals_string(line, "!") || slice_equals_ignore_case(line, SLICE("again"));
}
