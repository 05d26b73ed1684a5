/* The state of a running game, shared by game/, builder/ and engine/. Any of them may read a field, but only the
 * module that is named beside the field changes it. */
#pragma once

#include "core/catalog/catalog.h"
#include "core/script/vm_state.h"
#include "core/signal/dispatch.h"
#include "core/world/timer_queue.h"
#include "game/session/driver.h"
#include "game/session/session.h"

/* Each of these parts is private to the one module that changes it. */
typedef struct ChainState ChainState;   /* game/runtime/chain.c */
typedef struct OutputState OutputState; /* game/session/output.c */
typedef struct Tracer Tracer;           /* game/session/trace.c */
typedef struct Recorder Recorder;       /* game/session/recorder.c */

typedef struct Game Game;

struct Game {
    /* Set by engine/. */
    Settings settings;
    DriverCallbacks driver;
    World *world;
    TimerQueue *timers;
    Vm *vm;
    Dispatcher dispatcher;
    Milliseconds now;       /* game time, which only an EVENT_TIME advances */
    bool is_handling_event; /* true during game_handle_event */
    Buffer line_buffer;     /* scratch buffer for the sanitised input line */
    /* Called after each successful action. It is a callback because its target, wire_dispatch.c, causes actions. */
    void (*handle_action_success)(Game *game, Action *action);

    ChainState *chain;
    OutputState *output;
    Tracer *tracer;
    Recorder *recorder; /* nullptr unless the game is being recorded or replayed */

    /* Changed only by game/session/session.c. */
    SessionRegistry sessions;

    /* Changed only by game/session/account.c. */
    GHashTable *accounts; /* the account objects, keyed by name, case-insensitively */
    char *claim_code;     /* the code that @claim accepts; nullptr once the game has an admin */

    /* Changed only by game/gmcp/subscription.c. */
    uint32_t subscriber_count; /* the number of sessions that have a GMCP subscription */

    /* Changed only by game/runtime/object_lifecycle.c. */
    Objects stopping_objects; /* the objects whose `stop` signal is being raised, outermost first */

    /* Changed only by builder/operations/reload.c. */
    Catalog *catalog;
    SourceFiles files;   /* the stored copy of the world files */
    Buffer file_changes; /* rows that bring the database's copy of `files` up to date, for the next turn */
};

/* Returns the object that holds the engine's own stored state. */
static inline Object *game_get_root(const Game *game) { return world_get_object(game->world, ROOT_OBJECT_ID); }
static inline Game *game_get_from_lua(lua_State *lua) { return vm_get_from_lua(lua)->game; }
