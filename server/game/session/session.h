/* A Session is the game's state for one connection, from its greeting to its last output. */
#pragma once

#include <sys/queue.h>

#include "base/rate_limiter.h"
#include "core/text/terminal.h"
#include "core/world/object.h"

typedef enum : uint8_t {
    SESSION_AWAITING_NAME, /* at the login screen */
    SESSION_AWAITING_PASSWORD,
    SESSION_AWAITING_NEW_PASSWORD,
    SESSION_AWAITING_CONFIRMATION,
    SESSION_VERIFYING_PASSWORD, /* waiting for an EVENT_PASSWORD_RESULT */
    SESSION_HASHING_PASSWORD,   /* waiting for an EVENT_PASSWORD_RESULT with a new hash */
    SESSION_PLAYING,
    SESSION_CLOSED, /* freed when the turn is taken */
} SessionState;

typedef struct Session Session;
typedef struct KeyInputState KeyInputState;             /* game/session/key_state.h */
typedef struct BuilderSessionState BuilderSessionState; /* game/session/builder_state.h */
typedef struct Subscriber Subscriber;                   /* game/gmcp/subscription.h */
typedef struct Prompt Prompt;                           /* game/command/prompt.c */
typedef struct PendingActions PendingActions;           /* game/command/command.c */
typedef struct PendingCommands PendingCommands;         /* engine/pending_commands.h */

/* The fields that every line reads come first, to share cache lines. */
struct Session {
    Buffer output;            /* held until the turn is taken */
    Terminal terminal;        /* `client_terminal`, adjusted by the player's preferences */
    Terminal client_terminal; /* as the client reports it */
    SessionState state;
    uint8_t failed_login_count;         /* on this connection */
    bool is_output_pending;             /* the session has a SessionOutput in this turn */
    bool has_control_codes;             /* `output` may contain control codes */
    bool has_ignored_players;           /* the player's set of ignored players is not empty */
    bool is_quitting;                   /* the player has quit, so the session closes after the current line */
    bool may_be_muted;                  /* the stored restriction decides, since a mute can expire */
    bool has_addressed_player;          /* the current command has shown the player's message to its addressee */
    Object *character;                  /* nullptr unless the player is logged in */
    void *connection_handle;            /* the driver's opaque pointer */
    Prompt *prompt;                     /* nullptr unless a prompt is open */
    Subscriber *subscriber;             /* nullptr unless the client has asked for GMCP packages */
    KeyInputState *key_state;           /* nullptr until it is needed */
    BuilderSessionState *builder_state; /* nullptr until it is needed */
    RateLimiter directed_limiter;       /* for directed_rate.h, in microseconds of game time */
    PendingActions *pending_actions;    /* the rest of a command that names several objects, or nullptr */
    PendingCommands *pending_commands;  /* the rest of an alias, a key's binding or a speedwalk, or nullptr */
    Buffer last_line;                   /* the line that `again` repeats */
    ObjectId pronoun_object_id;         /* the object that "it" refers to, or 0 */
    ObjectId pronoun_person_id;         /* the being that "him" and "her" refer to, or 0 */
    ObjectIds *pronoun_group_ids;       /* the objects that "them" refers to; nullptr until it has referred to any */
    Object *account;                    /* nullptr unless the player is logged in */
    TAILQ_ENTRY(Session) registry_entry;
    char *address;                      /* the client's IP address; empty if it has none */
    SharedString *pending_account_name; /* the account that is being logged in to, created or given a password */
    SharedString *pending_password;     /* the first entry of a new password, until it is confirmed */
    SharedString *last_refusal;         /* what refused the player's last refused action, for @why */
    Milliseconds next_timer_refusal_at; /* until then, a quota's refusal of one of the player's timers is not shown */
    uint32_t recording_number;          /* the session's number in a recording; 0 until it has one */
    uint32_t unrecorded_output_length;  /* the length of the prefix of `output` that a recording's digest excludes */
};

typedef struct {
    TAILQ_HEAD(, Session) list; /* in the order that they connected */
    uint32_t count;
} SessionRegistry;

#define session_for_each(each, game) \
    for (Session *each = TAILQ_FIRST(&(game)->sessions.list); each; each = TAILQ_NEXT(each, registry_entry))

/* Returns the session that controls `character`, or nullptr if `character` is nullptr, is offline or is not a
 * player's. */
static inline Session *session_find_by_character(const Object *character) {
    return character && character->extension ? character->extension->session : nullptr;
}

void session_registry_init(SessionRegistry *registry);

/* Returns a new session, which `registry` lists until session_free. Copies `address`. */
[[nodiscard]] Session *session_new(SessionRegistry *registry, void *connection_handle, Slice address);

/* Frees `session`. Its prompt, pending work, key state, builder state and GMCP subscription must have been freed. */
void session_free(SessionRegistry *registry, Session *session);

/* Returns false while a password is being verified or hashed. The driver must pass in no line until it is true. */
bool session_is_ready_for_input(const Session *session);

bool session_is_playing(const Session *session);

/* Returns whether the last input of `session` has commands or actions left to run. Until it has none, the driver must
 * pass in EVENT_CONTINUE instead of the session's next line, key or GMCP message. */
static inline bool session_has_pending_work(const Session *session) {
    return (session->pending_actions || session->pending_commands) && session->state != SESSION_CLOSED;
}
