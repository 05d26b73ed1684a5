/* An Event is one input of a game. Everything that reaches a running game from outside, time included, is an Event,
 * which is why a recording of the events replays exactly. A recording holds every field but `connection_handle`,
 * after engine/redaction.c has removed the secrets.
 *
 * A new kind needs a constant here and a row in engine/event_dispatch.c. Its handler may read only the Event and the
 * game. */
#pragma once

#include "game/session/session.h"

/* These values are stored in recordings. Each comment lists the fields that the kind uses. */
typedef enum : uint8_t {
    EVENT_TIME = 0,     /* numbers[0]: the time, in milliseconds since the Unix epoch */
    EVENT_CONNECT = 1,  /* connection_handle; text: the client's IP address, if any. Creates the session. */
    EVENT_LINE = 2,     /* text: a line as the client sent it, without its line ending */
    EVENT_NOTICE = 3,   /* text: a line that the driver shows, in order with the game's output */
    EVENT_TERMINAL = 4, /* numbers: the width, the height, and the colour depth plus 256 for a screen reader */
    /* numbers[0]: whether verifying or hashing succeeded; text: the new hash, if any; name: in a replay, the account */
    EVENT_PASSWORD_RESULT = 5,
    EVENT_DISCONNECT = 6, /* the connection has closed; text: the cause, unless the client closed it */
    EVENT_KEY = 7,        /* name: a key or gamepad control; numbers[0]: 0 (up) to 1000 (fully down), or KEY_TAP */
    EVENT_GMCP = 8,       /* text: a GMCP message */
    /* The fields of EVENT_CONNECT, for a session from before a @restart; name: from game_serialize_session */
    EVENT_RESUME = 9,
    EVENT_RESUMED = 10,  /* the last EVENT_RESUME has been sent */
    EVENT_SETTING = 11,  /* name: the setting's key; text: its new value */
    EVENT_CONTINUE = 12, /* runs the next command or action of a session that has pending work */
    EVENT_KIND_COUNT
} EventKind;

constexpr int EVENT_NUMBER_COUNT = 3;

/* In EVENT_KEY, a press and a release together, from a client that cannot report releases. */
constexpr int KEY_TAP = -1;

typedef struct {
    EventKind kind;
    Session *session; /* nullptr if the event concerns the whole game, or creates a session */
    Slice name;
    Slice text;
    int64_t numbers[EVENT_NUMBER_COUNT];
    void *connection_handle; /* opaque to the game, which returns it in each SessionOutput */
} Event;
