/* Runs a recording again, with no sockets and no clock, and checks each turn against the recorded digests. */
#pragma once

#include "game/session/event.h"
#include "game/session/game_state.h"

/* Indexes the games of a replay. The edited game exists only when the replay has an edited world. */
typedef enum : uint8_t { RECORDED_GAME, EDITED_GAME, REPLAY_GAME_COUNT } ReplayGameIndex;

/* One recorded connection. It is the connection handle of its session in each game. */
typedef struct {
    Session *sessions[REPLAY_GAME_COUNT]; /* nullptr once the session has closed */
    char *player_name;                    /* nullptr until the connection has an account */
    size_t compared_bytes;                /* how much of this turn's output has been compared between the games */
} ReplayConnection;

/* Callbacks that observe the recorded game. Any of them may be nullptr. */
typedef struct {
    void *context; /* passed to each callback */
    void (*on_boot)(void *context, Game *game);
    void (*on_before_event)(void *context, Game *game, const Event *event);
    void (*on_after_event)(void *context, Game *game, const Event *event);
    void (*on_output)(void *context, const ReplayConnection *connection,
                      Slice bytes); /* one turn's output to `connection` */
} ReplayObserver;

typedef struct {
    int64_t run_count; /* server starts */
    int64_t event_count;
    int64_t command_count; /* events that are lines or key presses */
    int64_t turn_count;
    int64_t abort_count; /* scripts stopped by the time or memory limit */
    bool is_truncated;   /* the last run has no end record */
} ReplayCounts;

/* Replays `recording`, adding to `counts`. If `edited_files` is not nullptr, a second game runs the same events on that
 * world, and must produce the same output and changes as the first. Returns true if everything matches. Otherwise
 * appends to `report` the first difference, or the reason why the recording cannot be replayed. */
[[nodiscard]] bool replay_recording(Slice recording, const SourceFiles *edited_files, ReplayObserver observer,
                                    ReplayCounts *counts, Buffer *report);
