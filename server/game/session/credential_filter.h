/* Recognising input that may hold a password, so that no script, alias or recording receives it. */
#pragma once

#include "game/session/game_state.h"

/* The grammar of a line at the login screen's name prompt. */
typedef enum : uint8_t { LOGIN_NAME, LOGIN_CREATE, LOGIN_CONNECT, LOGIN_QUIT, LOGIN_HELP } LoginKind;

typedef struct {
    LoginKind kind;
    Slice name;     /* the whole line, unless `kind` is LOGIN_CREATE or LOGIN_CONNECT */
    Slice password; /* empty unless it follows the name on the same line */
} LoginLine;

/* Parses the trimmed `line`. The result's slices point into `line`. */
LoginLine login_line_parse(Slice line);

/* Returns whether the GMCP `message` is in the Char.Login package. The driver must drop such a message. */
bool credential_filter_is_login_message(Slice message);

/* Returns whether `line`, typed during play, looks like a login or a password change ("login x", "passwd x") and is
 * not a verb of the world. A client that logs in automatically may send such a line again. */
bool credential_filter_is_credential_line(const Game *game, Slice line);

/* Returns whether `line` is "connect NAME PASSWORD" or "create NAME PASSWORD" with the name of the player of
 * `session`, who must be logged in. No alias, verb or editor receives such a line. */
bool credential_filter_is_own_login(const Session *session, Slice line);

/* Call after answering a `line` that has no verb. The line may be a password, which a recording holds only as a
 * placeholder, so this excludes the answer from the recording's digest and stops `again` from repeating the line. */
void credential_filter_discard_unknown_line(Session *session, Slice line);
