/* The types that a driver (the daemon, the scenario runner or the replayer) exchanges with a game. */
#pragma once

#include "base/duration.h"
#include "config/log.h"
#include "format/source_files.h"

/* The prefix of every report of a failed script, wire or physics step. */
#define SCRIPT_ERROR_PREFIX "Script error"

/* What an admin's command can ask of the daemon. */
typedef enum : uint8_t {
    ADMIN_REQUEST_STATUS,
    ADMIN_REQUEST_BACKUP,
    ADMIN_REQUEST_RESTART,
    ADMIN_REQUEST_SHUTDOWN
} AdminRequestKind;

/* The driver's callbacks. None may call into the game: a result arrives later, as an Event. */
typedef struct {
    void *context; /* the first argument of each callback */
    /* Verifies `password` against `hash`, or hashes it if `hash` is nullptr. The result is an EVENT_PASSWORD_RESULT. */
    void (*check_password)(void *context, void *connection_handle, const char *password, const char *hash);
    /* Reads the world files for @reload. On failure, returns false and appends to `error`. */
    bool (*read_files)(void *context, SourceFiles *files, Buffer *error);
    /* Optional. Receives script errors, and the lines that scripts pass to Trace. */
    void (*log_script_message)(void *context, const char *text);
    /* Optional. Receives logins and the audit trail. */
    void (*log_session_event)(void *context, LogLevel level, const char *text);
    /* Optional. The daemon answers with an EVENT_NOTICE for the session of `connection_handle`. */
    void (*handle_admin_request)(void *context, void *connection_handle, AdminRequestKind request);
} DriverCallbacks;

typedef struct {
    /* The world files. If nullptr, a game that is new or has always run the starter world uses the starter world, and
     * any other game uses the copy in its database. */
    const SourceFiles *files;
    Milliseconds now;       /* the initial game time */
    uint64_t seed;          /* the seed of a new world's random number generator */
    const char *claim_code; /* letters and digits; used only if no account is an admin's */
    bool is_resuming;       /* no script runs until the driver has sent each EVENT_RESUME, and then EVENT_RESUMED */
} BootOptions;

typedef enum : uint8_t {
    BOOT_DONE,
    BOOT_ON_STORED_COPY, /* the world files have errors, so the copy in the database is running */
    BOOT_FAILED,
} BootStatus;

/* One session's output in one turn. */
typedef struct {
    void *connection_handle; /* the value that the driver gave in EVENT_CONNECT or EVENT_RESUME */
    Buffer bytes;
    bool has_control_codes; /* `bytes` may contain the codes of core/text/control_codes.h */
    bool is_final;          /* this is the session's last output, and the Session has been freed */
} SessionOutput;

/* A turn is one commit batch. The driver must commit `changes` before it sends any of `outputs`. */
typedef struct {
    Buffer changes; /* packed rows; see format/row.h */
    Array(SessionOutput) outputs;
} Turn;
