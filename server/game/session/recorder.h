/* Writes a recording of a game's inputs, with a digest of each turn's results. Passwords and their hashes are
 * redacted. */
#pragma once

#include "format/recording_format.h"
#include "game/session/event.h"
#include "game/session/game_state.h"

/* Receives each record. An event is written before it is handled, so an event that crashes the server is the last in
 * its recording. */
typedef void RecordWriter(void *context, Slice bytes);

/* Starts recording. Call it on a new game, before any row is restored. If `write` is nullptr, only the digests of
 * the turns are computed. */
void recorder_start(Game *game, RecordWriter *write, void *context);

/* Returns the RECORD_TURN of the last turn that was taken. */
const Record *recorder_get_last_turn(const Game *game);

/* The byte that overwrites a password hash. */
constexpr char REDACTION_BYTE = '*';

/* Returns a copy of `event` with no secret in it. Its text may be in `scratch`. `serial` differs for each event. */
typedef Event EventRedactor(Game *game, const Event *event, uint64_t serial, Buffer *scratch);

/* The claim code of a replayed game, which replaces the real code in a recording. */
#define RECORDED_CLAIM_CODE "RECORDED"

/* Records a restored row. This and the following functions are for the engine, and need Game.recorder to be set. */
void recorder_write_row(Game *game, const Row *row);
void recorder_write_boot(Game *game, const BootOptions *boot);

/* Records `event` as `redact` returns it. Call it before the event is handled. */
void recorder_begin_event(Game *game, const Event *event, EventRedactor *redact);

/* Records the script aborts that `event` caused. Call it after the event is handled. */
void recorder_finish_event(Game *game, const Event *event);

/* Records the result of reading the world files for @reload. */
void recorder_write_files(Game *game, bool was_read, const SourceFiles *files, Slice error);

/* Records the digests of `changes` and of the held output. Call it before the output moves to the turn. */
void recorder_write_turn(Game *game, Slice changes);

/* Writes the RECORD_END, and frees `recorder`. */
void recorder_free(Recorder *recorder);
